"""A restart or shutdown as text."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.operations.host.restart import Busy, Power
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.problems import work_words
from dshkeep.present.text.style import styled
from dshkeep.present.text.table import Column, table


def running_lines(running: Sequence[Busy]) -> list[str]:
    rows = [(each.id, words.title_of(each.title), work_words(each.work)) for each in running]
    return table([Column(style="cyan"), Column(elastic=True), Column(elastic=True)], rows, "  ")


def restart_lines(power: Power, *, now: bool) -> list[str]:
    lines = [styled(_("Restart DSH, process {pid}.").format(pid=power.pid), "bold")]
    if not power.same_process:
        lines.append(_("On this system the process id changes."))
    if not power.running:
        return [*lines, _("Nothing is running.")]
    waits = _("It waits up to {minutes:g} min for this to end:").format(minutes=power.wait_minutes)
    return [
        *lines,
        _("This is interrupted, and continues afterwards:") if now else waits,
        *running_lines(power.running),
    ]


def shutdown_lines(power: Power) -> list[str]:
    heading = styled(_("Shut down DSH, process {pid}.").format(pid=power.pid), "bold")
    return [
        heading,
        _("This is stopped:") if power.running else _("Nothing is running."),
        *running_lines(power.running),
    ]
