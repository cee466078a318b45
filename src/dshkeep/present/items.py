"""Words for items and plans that are not whole sessions."""

from __future__ import annotations

import os
from collections.abc import Callable

from msgspec import Struct

from dshkeep.engine.edits.offload import OffloadImages
from dshkeep.engine.edits.place_files import PlaceFiles
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.edits.turns import DeleteTurns
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Plan
from dshkeep.engine.trash import Item
from dshkeep.present import words
from dshkeep.present.language import N_, _, ngettext


class PlanWords(Struct):
    title: str
    lead: str
    confirm: str
    done: str


def _turns(item: Item) -> str:
    turns = DeleteTurns.of(item).turns
    if len(turns) > 8:
        return ngettext("{count} turn", "{count} turns", len(turns))
    return ngettext("turn {numbers}", "turns {numbers}", len(turns)).format(numbers=", ".join(map(str, turns)))


def _deleting_turns(plan: Plan, what: str) -> PlanWords:
    lead = _("Move to the trash: {amount}").format(amount=what)
    if prompt := " ".join(DeleteTurns.of(plan.items[0]).prompt.split()):
        lead = _('{lead}, starting "{prompt}"').format(lead=lead, prompt=prompt[:60])
    return PlanWords(_("Delete turn"), lead, _("Move to trash"), _("Moved to the trash: {what}.").format(what=what))


def _offloaded(item: Item) -> str:
    return ngettext("{count} offloaded image", "{count} offloaded images", len(OffloadImages.of(item).images))


def _offloading(plan: Plan, what: str) -> PlanWords:
    count = sum(len(OffloadImages.of(item).images) for item in plan.items if item.edit)
    files = sum(item.edit is None for item in plan.items)
    images, moved = ngettext("{count} image", "{count} images", count), ngettext("{count} file", "{count} files", files)
    said = [(_("Offload {images}"), _("Offloaded {images}."))] if count else []
    said += [(_("Move to the trash: {amount}"), _("Moved to the trash: {amount}."))] if files else []
    lead, done = _("; ").join(each[0] for each in said), " ".join(each[1] for each in said)
    lead, done = (text.format(images=images, amount=moved) for text in (lead, done))
    return PlanWords(_("Offload images"), lead, _("Offload") if count else _("Move to trash"), done)


def _placed(item: Item) -> str:
    copies = [file for file in PlaceFiles.of(item).files if file.source]
    return ngettext("{count} kept file", "{count} kept files", len(copies)) if copies else _("the isolation switch")


def _switching(plan: Plan, what: str) -> PlanWords:
    on = plan.verb == "isolate"
    title, done = (_("Isolate"), _("{path} is isolated.")) if on else (_("End isolation"), _("{path} is not isolated."))
    lead = (
        _("Let each session in {path} write only in its own folder")
        if on
        else _("Let sessions write anywhere in {path}")
    )
    path = plan.items[0].subject.workspace
    return PlanWords(title, lead.format(path=path), title, done.format(path=path))


def _keeping(plan: Plan, what: str) -> PlanWords:
    item = plan.items[0]

    def named(paths: list[str]) -> str:
        more = " …" if len(paths) > 20 else ""
        return ", ".join(os.path.relpath(path, item.subject.workspace) for path in paths[:20]) + more

    lead = _("Copy into the project: {files}").format(files=named([file.path for file in PlaceFiles.of(item).files]))
    if item.parts:
        lead = _("{lead}. This replaces: {files}").format(lead=lead, files=named([part.path for part in item.parts]))
    return PlanWords(_("Keep files"), lead, _("Copy"), _("Copied into the project: {what}.").format(what=what))


def _clearing(plan: Plan, what: str) -> PlanWords:
    lead, done = _("Clear away: {what}"), _("Cleared away: {what}.")
    return PlanWords(_("Clear away"), lead.format(what=what), _("Move to trash"), done.format(what=what))


def _repairing(plan: Plan, what: str) -> PlanWords:
    count = ngettext("{count} item", "{count} items", len(plan.items))
    lead, done = _("Repair {amount}. The originals go to the trash."), _("Repaired {amount}.")
    return PlanWords(_("Repair"), lead.format(amount=count), _("Repair"), done.format(amount=count))


def _rehoming(plan: Plan, what: str) -> PlanWords:
    edits = list(map(ReplaceFiles.of, plan.items))
    if moves := [edit.files for edit in edits if edit.files]:
        folders = [recipe.header["cwd"] for recipes in moves for recipe in recipes if recipe.header]
        lead, done = _("Move {sessions} to {path}"), _("Moved {sessions} to {path}.")
    else:
        folders = [edit.scratch.new for edit in edits if edit.scratch]
        lead = _("Look for scratch folders in {path} from now on")
        done = _("Scratch folders are now looked for in {path}.")
    told = {"sessions": words.sessions(len(moves)), "path": min(folders, key=len)}
    return PlanWords(_("Move sessions"), lead.format_map(told), _("Move"), done.format_map(told))


_NAMES: dict[Kind, str | Callable[[Item], str]] = {
    Kind.SESSION: N_("session"),
    Kind.TURNS: _turns,
    Kind.PLACED: _placed,
    Kind.OFFLOAD: _offloaded,
    Kind.FILES: N_("loose files"),
    Kind.SCRATCH: N_("scratch folders"),
    Kind.VACANT: N_("empty folders"),
    Kind.COPIES: N_("older copies of the log"),
    Kind.ATTACHMENT: N_("stored image"),
    Kind.UNUSED: N_("unused attachments"),
    Kind.FREED: N_("freed attachments"),
    Kind.RESIZED: N_("resized copies"),
    Kind.TEMP: N_("temp files"),
    Kind.SPILLS: N_("spilled output"),
    Kind.GENERATIONS: N_("older copies of the log"),
    Kind.REPAIR: N_("repair"),
    Kind.MOVED: N_("move"),
    Kind.SOURCE_FILE: N_("source file"),
}
_HELD = {
    Kind.PLACED: N_("the project's files as they were before, and the way to undo"),
    Kind.OFFLOAD: N_("the way to undo an offload"),
    Kind.MOVED: N_("logs as they were before a move"),
    Kind.REPAIR: N_("files as they were before a repair"),
}
# By verb, for plans that take something. Each is given the plan's items in words.
_PLANS: dict[str, Callable[[Plan, str], PlanWords]] = {
    "turn-rm": _deleting_turns,
    "isolate": _switching,
    "unisolate": _switching,
    "keep": _keeping,
    "scratch-gc": _clearing,
    "gc": _clearing,
    "repair": _repairing,
    "mv": _rehoming,
    "offload": _offloading,
}


def item_words(item: Item) -> str:
    name = _NAMES.get(item.kind, item.kind.value)  # A newer dshkeep's kind goes by its stored name.
    return name(item) if callable(name) else _(name)


def held_words(item: Item) -> str:
    """What a purge of the item destroys, where that is not what it is named after."""
    return _(_HELD[item.kind]) if item.kind in _HELD else item_words(item)


def _listed(items: list[Item], name_of: Callable[[Item], str]) -> str:
    # A conflict copy of a session's folder is a second item.
    sessions = len({item.subject.id for item in items if item.kind is Kind.SESSION})
    names = list(dict.fromkeys(name_of(item) for item in items if item.kind is not Kind.SESSION))
    if len(names) > 4:
        names = [ngettext("{count} item", "{count} items", sum(item.kind is not Kind.SESSION for item in items))]
    return _("; ").join([*names, words.sessions(sessions)] if sessions else names)


def plan_words(plan: Plan) -> PlanWords | None:
    if not plan.items or (plan.verb not in _PLANS and plan.items[0].kind is Kind.SESSION):
        return None
    items = [item for item in plan.items if item.key or not plan.permanent or plan.destroys(item)]
    what = _listed(items, held_words if plan.permanent else item_words)
    if plan.permanent:
        lead, done = _("Delete for good: {amount}"), _("Deleted for good: {amount}.")
        return PlanWords(
            _("Delete permanently"), lead.format(amount=what), _("Delete permanently"), done.format(amount=what)
        )
    if plan.restore:
        lead, done = _("Restore: {amount}"), _("Restored: {amount}.")
        if all(item.kind is Kind.OFFLOAD or not item.is_deletion for item in plan.items):
            lead, done = _("Take back: {amount}"), _("Taken back: {amount}.")
        return PlanWords(_("Restore"), lead.format(amount=what), _("Restore"), done.format(amount=what))
    return _PLANS[plan.verb](plan, what)
