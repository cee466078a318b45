"""A damaged format 4 log, made loadable: its rows salvaged, renumbered, refitted, and then validated."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import pairwise

from msgspec import Struct

from dshkeep.dsh.edit.draft import Draft
from dshkeep.dsh.edit.references import compaction_id, fill_compactions, mend
from dshkeep.dsh.log.outline import Outline
from dshkeep.dsh.log.rewrite import filler
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.rules import MESSAGE_ROLES, Broken
from dshkeep.dsh.log.surface import Inbox
from dshkeep.dsh.log.validation import Replay, unknown_members
from dshkeep.dsh.repair.renumber import Restaged, is_closer
from dshkeep.dsh.repair.salvage import Salvage
from dshkeep.jsonio import as_node_writes

_MOST_PASSES = 100
_INBOX = "agent/inbox/spliced"
_DELIVERY = "session-log-deepseek/delivery-accepted"
_CONTENT = (*MESSAGE_ROLES, "compaction/summary", "goal/change")


class Loss(Struct):
    unreadable_bytes: int
    missing_seqs: list[str]
    dropped: dict[str, int]
    """By type, the rows with content that could be read, but not kept."""
    unanswered_calls: int


def repaired(header: Json, found: Salvage, also_known: Collection[str] = ()) -> tuple[list[bytes], Loss]:
    """The lines of the new log, its header first. Raises ValueError if no valid log can be made."""
    rows, gaps, is_disturbed = _in_order(found.rows)
    staged = Restaged(rows, also_known)
    cut = max((row["seq"] for row in staged.rows if row["type"] == "session/end-seed" and row["data"]), default=-1)
    strays = {name.removeprefix("header.") for name in unknown_members(header)}
    header = {key: value for key, value in header.items() if key not in strays} | {"isSeeded": cut >= 0}
    unfit = _unfit(staged.rows, header["id"], cut, is_disturbed=is_disturbed or bool(gaps))
    lines = [_filler(row) if row["seq"] in unfit else as_node_writes(row) for row in staged.rows]
    for _ in range(_MOST_PASSES):
        draft = Draft(Outline(lines))
        fill_compactions(draft, _unfinished_compactions(draft))
        mend(draft)
        lines = [draft.edit(seq, line) for seq, line in enumerate(lines)]
        unfit |= draft.filled
        if not (refused := _refused(header, lines)):
            lost = Counter(row["type"] for row in (*staged.dropped, *(staged.rows[seq] for seq in unfit)))
            dropped = {kind: lost[kind] for kind in _CONTENT if lost[kind]}
            dropped |= _unsent_prompts(staged.rows, unfit)
            return [as_node_writes(header), *lines], Loss(found.unreadable_bytes, gaps, dropped, staged.unanswered)
        unfit |= refused
        lines = [_filler(staged.rows[seq]) if seq in refused else line for seq, line in enumerate(lines)]
    raise Broken("too many of its rows are invalid")


def _filler(row: Json) -> bytes:
    return filler("removed", row["seq"], row["time"])


def _in_order(rows: list[Json]) -> tuple[list[Json], list[str], bool]:
    """Where the seq steps back, both runs stay, unless the overtaken rows only closed a turn."""
    kept: list[Json] = []
    stepped_back = False
    for row in rows:
        if kept and row["seq"] <= kept[-1]["seq"]:
            stepped_back, start = True, len(kept)
            while start and kept[start - 1]["seq"] >= row["seq"] and is_closer(kept[start - 1]):
                start -= 1
            if not start or kept[start - 1]["seq"] < row["seq"]:
                del kept[start:]
        kept.append(row)
    seqs = sorted({-1, *(row["seq"] for row in rows)})
    gaps = [(low + 1, high - 1) for low, high in pairwise(seqs) if high > low + 1]
    return kept, [str(first) if first == last else f"{first}-{last}" for first, last in gaps], stepped_back


def _unfit(rows: list[Json], id: str, cut: int, *, is_disturbed: bool) -> set[int]:
    """Rows that only make sense as an unbroken series, and those that DSH would refuse after a fork's copied part."""
    unfit, children, inbox = set(), set(), Inbox()
    splices = [row for row in rows if row["type"] == _INBOX]
    try:
        for row in splices:
            inbox.splice(row["data"])
        is_broken = is_disturbed and any(inbox.queues.values())
    except (Broken, KeyError, TypeError):
        is_broken = True
    unfit |= {row["seq"] for row in splices if is_broken}
    for row in rows:
        kind, data = row["type"], row["data"]
        if kind == "goal/change" and is_disturbed:
            unfit.add(row["seq"])
        elif kind == "user/message" and is_disturbed and data.get("source", {}).get("kind") == "goal":
            data["source"] = {"kind": "plugin:dshkeep"}
        elif row["seq"] > cut and kind == _DELIVERY and data.get("sessionId") != id:
            unfit.add(row["seq"])
        elif row["seq"] > cut and kind == "subagent/catalog":
            unfit |= {row["seq"]} if data.get("childId") in children else set()
            children.add(data.get("childId"))
    return unfit


def _unsent_prompts(rows: list[Json], unfit: set[int]) -> dict[str, int]:
    queued = (row["data"].get("inserted", ()) for row in rows if row["type"] == _INBOX and row["seq"] in unfit)
    sent = {row["data"].get("id") for row in rows if row["type"] == "user/message"}
    unsent = {message.get("id") for messages in queued for message in messages} - sent
    return {_INBOX: len(unsent)} if unsent else {}


def _unfinished_compactions(draft: Draft) -> set[str | None]:
    parts: dict[str | None, list[str]] = defaultdict(list)
    open_one = None
    for node in draft.nodes:
        if id := compaction_id(node):
            parts[id].append(node.type)
            open_one = None if node.type == "compaction/end" else id
        elif open_one and node.type.startswith("turn/"):
            parts[open_one].append(node.type)
    whole = (["start", "summary", "message", "end"], ["start", "end"])
    return {id for id, types in parts.items() if [kind.partition("/")[2] for kind in types] not in whole}


def _refused(header: Json, lines: list[bytes]) -> set[int]:
    replay, refused = Replay(header), set()
    for line in lines:
        try:
            replay.accept(row := read_json(line))
        except Broken:
            refused.add(row["seq"])
            if row["type"] in MESSAGE_ROLES:
                break  # The refused row may have half changed the replay, so that starts again.
            replay.accept(read_json(_filler(row)))
    if not refused:
        replay.finish()
    return refused
