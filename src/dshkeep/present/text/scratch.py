"""Isolation, and the files that could be kept, as text."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.operations.scratch.isolation import Fencing, Isolation
from dshkeep.operations.scratch.keep import ListedFile
from dshkeep.present import words
from dshkeep.present.language import N_, _
from dshkeep.present.text.style import safe, styled
from dshkeep.present.text.table import Column, short_ids, table
from dshkeep.present.text.wrap import Verbatim

_STATES = {
    "off": N_("not fenced: it began before the install"),
    "fenced": N_("fenced"),
    "full-access": N_("not fenced: it has full access"),
    "earlier-work": N_("not fenced: started earlier, this can still write in the project: {work}"),
    "linked": N_("writes are refused: its folder is a link"),
    "no-seam": N_("writes are refused: this DSH cannot be fenced"),
}
_UNSHOWN = {"binary": N_("No diff: it is not text."), "too-large": N_("No diff: it is too large to show.")}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def fence_lines(states: Sequence[Fencing]) -> list[str]:
    rows = [(each.id, each.title or "", _(_STATES[each.state]).format(work=", ".join(each.earlier))) for each in states]
    return table([Column(style="cyan", brief=short_ids), Column(elastic=True), Column(style="yellow")], rows, "  ")


def isolation_lines(status: Isolation) -> list[str]:
    heading = _("{path} is isolated.") if status.isolated else _("{path} is not isolated.")
    lines = [styled(safe(heading.format(path=status.workspace)), "bold")]
    if status.by_default:
        lines.append(_("It is DSH's default workspace, where that holds for sessions started after install."))
    if status.isolated and status.enforced is False:
        lines.append(
            styled(_("A DSH is running without the scratch component, and its sessions are not fenced."), "yellow")
        )
    if status.sessions:
        lines += [_("Open sessions"), *fence_lines(status.sessions)]
    rows = [
        (words.size(each.bytes), each.path, _("its session is gone") if each.gone else words.title_of(each.title))
        for each in status.folders
    ]
    return (
        [*lines, _("Folders"), *table([Column(right=True), Column(), Column(elastic=True)], rows, "  ")]
        if rows
        else lines
    )


def diff_lines(files: Sequence[ListedFile]) -> list[str]:
    names = {"new": _("new"), "changed": _("changed"), "blocked": _("cannot be copied")}
    lines = []
    for file in files:
        lines.append(styled(safe(f"{file.path} ({names[file.state]}, {words.size(file.bytes)})"), "bold"))
        lines += [Verbatim(styled(safe(line.expandtabs()), _DIFF_STYLES.get(line[:1], "dim"))) for line in file.diff]
        if file.unshown:
            lines.append(styled(_(_UNSHOWN[file.unshown]), "yellow"))
    return lines
