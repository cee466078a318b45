"""The plans and results of `install` and `uninstall`."""

from __future__ import annotations

from collections.abc import Iterator

from dshkeep.present.install import ChangeDocument, ProfilePlanDocument
from dshkeep.present.language import N_, _
from dshkeep.present.text.style import remark_lines, safe, styled

_ISOLATION = {
    "marked": N_("{path} is isolated by its .dsh-isolate file."),
    "default": N_("New sessions in DSH's default workspace will be isolated: {path}"),
    "default-if-empty": N_("New sessions in DSH's default workspace will be isolated, unless it already holds files."),
    "default-holds-files": N_("DSH's default workspace holds your files, so it stays as it is: {path}"),
    "default-off": N_("Isolation stays off in DSH's default workspace."),
}
_STAYS = {
    "scratch": N_("Scratch folders stay, with the files that sessions wrote ({count}): {path}"),
    "trash": N_("The trash stays, with its items ({count}): {path}"),
}


def plan_lines(plan: ProfilePlanDocument, every_path: bool) -> Iterator[str]:
    for change in plan.profiles:
        yield styled(_fill(_heading(change), change), "bold")
        for label, paths in ((_("write {path}"), change.writes), (_("remove {path}"), change.removes)):
            shown = paths if every_path else dict.fromkeys("/".join(path.split("/")[:2]) for path in paths)
            yield from ("  " + label.format(path=safe(path)) for path in shown)
        for remark in change.remarks:
            yield from remark_lines(remark, "kept")
    if plan.engine and any(change.action != "none" for change in plan.profiles):
        yield _("The plugin will run its engine with {python}.").format(python=safe(plan.engine[0]))
    yield from _isolation_lines(plan)
    yield from (safe(_(_STAYS[each.kind]).format(count=each.count, path=each.path)) for each in plan.stays)
    if plan.stays:
        yield styled(_("`dshkeep scratch keep` and `dshkeep trash` work without the plugin."), "dim")
    for remark in plan.skipped:
        yield from remark_lines(remark, "skipped")


def result_lines(result: None, plan: ProfilePlanDocument) -> Iterator[str]:
    return (styled(_fill(_outcome(change), change), "green") for change in plan.profiles if change.action != "none")


def _isolation_lines(plan: ProfilePlanDocument) -> Iterator[str]:
    yield from (safe(_(_ISOLATION[each.state]).format(path=each.workspace)) for each in plan.isolation)
    if any(each.state in {"marked", "default", "default-if-empty"} for each in plan.isolation):
        yield _("An isolated session writes in its own folder under .dsh-scratch, until you keep its files.")
        yield styled(_("To end that in a workspace: dshkeep scratch disable --workspace PATH"), "dim")
    elif plan.isolation:
        yield _("No workspace will be isolated until you turn that on.")


def _heading(change: ChangeDocument) -> str:
    match change.action:
        case "install":
            return _("Install dshkeep {after} in the {name} profile ({path}):")
        case "upgrade":
            return _("Replace dshkeep {before} with {after} in the {name} profile ({path}):")
        case "uninstall":
            return _("Remove dshkeep and its settings from the {name} profile ({path}):")
    if change.after:
        return _("The {name} profile already has dshkeep {after}.")
    return _("dshkeep is not installed in the {name} profile ({path}).")


def _outcome(change: ChangeDocument) -> str:
    if change.action == "uninstall":
        return _("Removed from {name}. Sessions and the trash are as they were.")
    if change.needs_restart:
        return _("Installed in {name}. Restart DSH: until then it runs the plugin that it has loaded.")
    if change.running:
        return _("Installed in {name}. The running DSH loads it within a few seconds.")
    return _("Installed in {name}. It will be there when DSH starts.")


def _fill(sentence: str, change: ChangeDocument) -> str:
    return safe(sentence.format(name=change.name, path=change.path, before=change.before, after=change.after))
