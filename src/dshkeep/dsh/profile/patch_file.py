"""A profile's `cordis.patch.yml`. People write in it too, so rows are cut out of its text, which is never re-dumped."""

from __future__ import annotations

import re
import warnings
from collections.abc import Container
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode
from ruamel.yaml.tokens import BlockEndToken, BlockEntryToken, FlowEntryToken

from dshkeep.dsh.profile.expression import Expression

_BOM = "\ufeff"


def read_rows(raw: bytes) -> Any:
    """As lists, dicts, strings, booleans and expressions. Raises ValueError if it is no list of rows."""
    try:
        return _plain(_rows(raw.decode("utf-8-sig")))
    except (YAMLError, RecursionError) as error:
        raise ValueError(str(error)) from None


def _plain(node: Any) -> Any:
    if isinstance(node, SequenceNode):
        return [_plain(part) for part in node.value]
    if isinstance(node, MappingNode):
        fields = {str(key.value): _plain(value) for key, value in node.value}
        merged = fields.pop("<<", [])
        for shared in merged if isinstance(merged, list) else [merged]:
            fields = shared | fields if isinstance(shared, dict) else fields
        return fields
    kind = str(node.tag).rpartition(":")[2]
    return {"js": Expression(node.value), "bool": node.value.lower() == "true", "null": None}.get(kind, node.value)


def without_rows(raw: bytes, ids: Container[str]) -> bytes:
    """`raw` without the overrides of these rows. Raises ValueError if the rest would not mean what it did."""
    text = raw.decode("utf-8")
    bom, text = (_BOM, text[1:]) if text.startswith(_BOM) else ("", text)
    try:
        rows = _rows(text)
        wanted = [_shape(row) for row in rows.value if _target(row) not in ids]
        while found := [row for row in rows.value if _target(row) in ids]:
            text = (_cut_from_flow if rows.flow_style else _cut_from_block)(text, rows, found[-1])
            before, rows = len(rows.value), _rows(text)
            if len(rows.value) != before - 1:
                raise ValueError("a row could not be cut out")
        if [_shape(row) for row in rows.value] != wanted:
            raise ValueError("other rows would change")
    except (YAMLError, RecursionError) as error:
        raise ValueError(getattr(error, "problem", None) or str(error)) from None
    return (bom + text).encode()


def _rows(text: str) -> Any:
    # Composing builds no objects, so `!!js` needs no constructor.
    with warnings.catch_warnings(action="ignore"):
        rows = YAML(typ="safe", pure=True).compose(text)
    if not isinstance(rows, SequenceNode):
        raise ValueError("not a list of rows")
    return rows


def _shape(node: Any) -> object:
    if isinstance(node, tuple):
        return tuple(map(_shape, node))
    return str(node.tag), node.value if isinstance(node, ScalarNode) else [_shape(part) for part in node.value]


def _target(row: Any) -> str:
    """The id of the row that this one overrides."""
    pairs = row.value if isinstance(row, MappingNode) else []
    fields = {key.value: value for key, value in pairs if isinstance(key, ScalarNode)}
    return str(fields["id"].value) if "id" in fields and "insert" not in fields else ""


def _tokens(text: str) -> list[Any]:
    return [token for token in YAML(typ="safe", pure=True).scan(text) if not isinstance(token, BlockEndToken)]


def _cut_from_block(text: str, rows: Any, row: Any) -> str:
    tokens = _tokens(text)
    dash = [each for each in tokens if isinstance(each, BlockEntryToken) and _start(each) < _start(row)][-1]
    # A block's own end lies after the comments that follow it, and those belong to the next row.
    last = max(each.end_mark.index for each in tokens if _start(each) < row.end_mark.index)
    start = text.rfind("\n", 0, _start(dash)) + 1
    end = text.find("\n", last - 1) + 1 or len(text)
    # DSH refuses a file that holds only comments.
    empty = "[]" + ("\r\n" if "\r\n" in text else "\n") if len(rows.value) == 1 else ""
    return text[:start] + empty + text[end:]


def _cut_from_flow(text: str, rows: Any, row: Any) -> str:
    tokens = _tokens(text)
    start, end = _start(row), row.end_mark.index
    before = [each for each in tokens if each.end_mark.index <= start and _start(each) < start][-1]
    after = next(each for each in tokens if _start(each) >= end)
    if isinstance(after, FlowEntryToken):
        head, tail = text[:start], text[end : _start(after)] + text[after.end_mark.index :]
    elif isinstance(before, FlowEntryToken):
        head, tail = text[: _start(before)] + text[before.end_mark.index : start], text[end:]
    else:
        head, tail = text[:start], text[end:]
    if len(rows.value) == 1 and re.fullmatch(r"\[\s*", head[_start(rows) :]) and tail.lstrip().startswith("]"):
        return head.rstrip() + tail.lstrip()
    return head.rstrip(" ") + tail


def _start(part: Any) -> int:
    return int(part.start_mark.index)
