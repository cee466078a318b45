"""`status`, `restart` and `shutdown` as text."""

from __future__ import annotations

from collections.abc import Sequence

from dshkeep.errors import Problem
from dshkeep.operations.host.restart import Busy, Power
from dshkeep.operations.host.status import HostStatus, Status
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.problems import describe, work_words
from dshkeep.present.problems.host import FEATURES
from dshkeep.present.text.backup import standing
from dshkeep.present.text.scratch import fence_lines
from dshkeep.present.text.style import safe, styled
from dshkeep.present.text.table import Column, short_ids, table


def facts(*pairs: tuple[str, str | None]) -> list[str]:
    return table([Column(style="dim"), Column()], [(name, value) for name, value in pairs if value], "  ")


def status_lines(status: Status) -> list[str]:
    installed = ", ".join(f"{each.name} ({each.installed})" for each in status.profiles if each.installed)
    lines = [
        styled(f"dshkeep {status.version}", "bold"),
        *facts(
            ("Python", status.python),
            (_("Home"), status.home),
            (_("Session logs"), status.sessions_root),
            (_("Stores"), status.storages_root),
            (_("Plugin"), installed or _("not installed; run `dshkeep install`")),
            (_("Pending edits"), str(status.pending or "")),
            *((_("Backup"), standing(each)) for each in status.backups),
        ),
    ]
    for profile, path in status.missing_engines.items():
        lines += _warning(Problem("engine-gone", profile=profile, path=path))
    for host in status.hosts:
        lines += ["", *_host_lines(host)]
    if status.unfenced:
        lines += ["", _("Isolated sessions that need attention"), *fence_lines(status.unfenced)]
    if status.sandboxed:
        return [*lines, *_warning(Problem("sandboxed"))]
    return lines if status.hosts else [*lines, "", _("No DSH is running on this home.")]


def _warning(problem: Problem) -> list[str]:
    words = describe(problem)
    return ["", safe(str(words["message"])), safe(str(words["hint"]))]


def _host_lines(host: HostStatus) -> list[str]:
    if not host.plugin:
        return [_("DSH is running without the plugin, as process {pid}.").format(pid=host.pid)]
    heading = _("DSH {version}, process {pid}").format(version=host.dsh_version or "?", pid=host.pid)
    missing = [name for name, found in host.internals.items() if not found]
    found = _("{count} of {total}").format(count=len(host.internals) - len(missing), total=len(host.internals))
    broken = [
        (
            _("Does not work"),
            _("{feature}, for lack of {names}").format(feature=_(FEATURES[id]), names=", ".join(lacks)),
        )
        for id, lacks in host.features.items()
        if lacks
    ]
    working = ", ".join(_(FEATURES[id]) for id, lacks in host.features.items() if not lacks)
    return [
        styled(safe(heading), "bold"),
        *facts(
            (_("Profile"), host.profile),
            (_("Plugin"), host.plugin_version),
            (_("Components"), ", ".join(host.components)),
            (_("Open sessions"), str(host.open_sessions)),
            (_("Internals found"), found),
            (_("Internals missing"), ", ".join(missing)),
            (_("Works"), working if broken or not working else _("every feature")),
            *broken,
        ),
        *(_warning(Problem("plugin-outdated")) if host.plugin_outdated else []),
    ]


def running_lines(running: Sequence[Busy]) -> list[str]:
    rows = [(each.id, words.title_of(each.title), work_words(each.work)) for each in running]
    return table([Column(style="cyan", brief=short_ids), Column(elastic=True), Column(elastic=True)], rows, "  ")


def restart_lines(power: Power, *, now: bool) -> list[str]:
    lines = [styled(_("Restart DSH, process {pid}.").format(pid=power.pid), "bold")]
    if not power.same_process:
        lines.append(_("On this system the process id changes."))
    if power.held:
        lines.append(_("Messages that are queued in a stopped session stay held."))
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
