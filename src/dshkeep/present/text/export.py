"""`export` as text."""

from __future__ import annotations

from collections.abc import Iterator

from dshkeep.present import words
from dshkeep.present.export import ExportDocument
from dshkeep.present.language import _, ngettext
from dshkeep.present.text.secrets import lines_of_finding
from dshkeep.present.text.style import remark_lines, safe
from dshkeep.present.text.table import Column, short_ids, table


def export_lines(done: ExportDocument, *, redact: bool) -> Iterator[str]:
    if done.scratch:
        yield _("Scratch files that went in:")
        rows = [(file.id, words.size(file.bytes), file.path) for file in done.scratch]
        yield from table([Column(style="dim", brief=short_ids), Column(), Column(elastic=True)], rows, "  ")
    if done.secrets:
        hint = None if redact else _("Before you pass it on, export again with --redact.")
        yield from remark_lines({"message": _("The copy holds likely secrets."), "hint": hint}, "warning")
        yield from (line for finding in done.secrets for line in lines_of_finding(finding))
    yield from (line for remark in done.remarks for line in remark_lines(remark, "note"))
    yield from (line for remark in (*done.incomplete, *done.uncleaned) for line in remark_lines(remark, "unreached"))
    if done.path is None:
        yield _("Nothing was exported.")
        return
    if redact:
        yield ngettext("Took {count} match out of the copy.", "Took {count} matches out of the copy.", done.redacted)
    details = {"sessions": words.sessions(len(done.sessions)), "path": safe(done.path), "size": words.size(done.bytes)}
    yield _("Exported {sessions} to {path} ({size}).").format_map(details)
