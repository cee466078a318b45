"""`status` as text."""

from __future__ import annotations

from dshkeep.operations.status import HostStatus, Status
from dshkeep.present.language import _
from dshkeep.present.text.scratch import fence_lines
from dshkeep.present.text.style import safe, styled
from dshkeep.present.text.table import Column, table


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
        ),
    ]
    for host in status.hosts:
        lines += ["", *_host_lines(host)]
    if status.unfenced:
        lines += ["", _("Isolated sessions that need attention"), *fence_lines(status.unfenced)]
    return lines if status.hosts else [*lines, "", _("No DSH is running on this home.")]


def _host_lines(host: HostStatus) -> list[str]:
    if not host.plugin:
        return [_("DSH is running without the plugin, as process {pid}.").format(pid=host.pid)]
    heading = _("DSH {version}, process {pid}").format(version=host.dsh_version or "?", pid=host.pid)
    return [
        styled(safe(heading), "bold"),
        *facts(
            (_("Profile"), host.profile),
            (_("Plugin"), host.plugin_version),
            (_("Components"), ", ".join(host.components)),
            (_("Open sessions"), str(host.open_sessions)),
            (_("Internals found"), ", ".join(name for name, found in host.internals.items() if found)),
            (_("Internals missing"), ", ".join(name for name, found in host.internals.items() if not found)),
        ),
    ]
