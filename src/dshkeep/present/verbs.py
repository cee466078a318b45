"""The words of each verb: in the history, and for its plan in the terminal and in the page's dialog."""

from __future__ import annotations

import os
from collections.abc import Callable

from msgspec import Struct

from dshkeep.engine.edits.offload import OffloadImages
from dshkeep.engine.edits.place_files import PlaceFiles
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.edits.restore_images import RestoreImages
from dshkeep.engine.edits.turns import DeleteTurns
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Plan
from dshkeep.engine.trash import Item, attachment_of
from dshkeep.present import words
from dshkeep.present.items import held_words, item_words
from dshkeep.present.language import N_, _, ngettext


class PlanWords(Struct):
    title: str
    lead: str
    confirm: str
    done: str


def _deleting_turns(plan: Plan, what: str) -> PlanWords:
    lead = _("Move to the trash: {amount}").format(amount=item_words(plan.items[0]))
    if prompt := " ".join(DeleteTurns.of(plan.items[0]).prompt.split()):
        lead = _('{lead}, starting "{prompt}"').format(lead=lead, prompt=prompt[:60])
    if along := _listed(plan.items[1:], item_words):
        lead = _("; ").join([lead, along])
    lead = _sized(plan, lead)
    return PlanWords(_("Delete turn"), lead, _("Move to trash"), _("Moved to the trash: {what}.").format(what=what))


def _offloading(plan: Plan, what: str) -> PlanWords:
    count = sum(len(OffloadImages.of(item).images) for item in plan.items if item.edit)
    files = sum(item.edit is None for item in plan.items)
    images, moved = ngettext("{count} image", "{count} images", count), ngettext("{count} file", "{count} files", files)
    said = [(_("Offload {images}"), _("Offloaded {images}."))] if count else []
    said += [(_("Move to the trash: {amount}"), _("Moved to the trash: {amount}."))] if files else []
    lead, done = _("; ").join(each[0] for each in said), " ".join(each[1] for each in said)
    lead, done = (text.format(images=images, amount=moved) for text in (lead, done))
    return PlanWords(_("Offload images"), lead, _("Offload") if count else _("Move to trash"), done)


def _putting_back(plan: Plan, what: str) -> PlanWords:
    images = ngettext("{count} image", "{count} images", len(RestoreImages.of(plan.items[0]).images))
    lead, done = _("Put back in the context: {images}"), _("Put back in the context: {images}.")
    return PlanWords(_("Put images back"), lead.format(images=images), _("Put back"), done.format(images=images))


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
        names = ", ".join(os.path.relpath(path, item.subject.workspace) for path in paths[:20])
        return f"{names} …" if len(paths) > 20 else names

    lead = _("Copy into the project: {files}").format(files=named([file.path for file in PlaceFiles.of(item).files]))
    if item.parts:
        lead = _("{lead}. This replaces: {files}").format(lead=lead, files=named([part.path for part in item.parts]))
    return PlanWords(_("Keep files"), lead, _("Copy"), _("Copied into the project: {what}.").format(what=what))


def _clearing(plan: Plan, what: str) -> PlanWords:
    lead, done = _("Clear away: {what}"), _("Cleared away: {what}.")
    return PlanWords(_("Clear away"), lead.format(what=what), _("Move to trash"), done.format(what=what))


def _deleting_uploads(plan: Plan, what: str) -> PlanWords:
    lead, done = _("Move to the trash: {amount}"), _("Moved to the trash: {what}.")
    return PlanWords(_("Delete upload"), lead.format(amount=what), _("Move to trash"), done.format(what=what))


def _repairing(plan: Plan, what: str) -> PlanWords:
    count = ngettext("{count} item", "{count} items", len(plan.items))
    lead, done = _("Repair {amount}. The originals go to the trash."), _("Repaired {amount}.")
    return PlanWords(_("Repair"), lead.format(amount=count), _("Repair"), done.format(amount=count))


def _moving(plan: Plan, what: str) -> PlanWords:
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


def _importing(plan: Plan, what: str) -> PlanWords:
    sessions = words.family([item.subject.kind for item in plan.items])
    lead, done = _("Import {sessions}"), _("Imported {sessions}.")
    return PlanWords(_("Import sessions"), lead.format(sessions=sessions), _("Import"), done.format(sessions=sessions))


def _marking(plan: Plan, what: str) -> PlanWords:
    title, lead, done = {
        "archive": (_("Archive"), _("Archive {sessions}"), _("Archived {sessions}.")),
        "unarchive": (_("Unarchive"), _("Unarchive {sessions}"), _("Unarchived {sessions}.")),
        "pin": (_("Pin"), _("Pin {sessions}"), _("Pinned {sessions}.")),
        "unpin": (_("Unpin"), _("Unpin {sessions}"), _("Unpinned {sessions}.")),
    }[plan.verb]
    sessions = words.sessions(len(plan.items))
    return PlanWords(title, lead.format(sessions=sessions), title, done.format(sessions=sessions))


_VERBS: dict[str, tuple[str, Callable[[Plan, str], PlanWords] | None]] = {
    "rm": (N_("Deleted"), None),
    "undo": (N_("Undid a change to"), None),
    "restore": (N_("Restored"), None),
    "erase": (N_("Erased a string from"), None),
    "gc": (N_("Reclaimed space"), _clearing),
    "retention": (N_("Retention deleted"), None),
    "repair": (N_("Repaired"), _repairing),
    "mv": (N_("Moved"), _moving),
    "import": (N_("Imported"), _importing),
    "archive": (N_("Archived"), _marking),
    "unarchive": (N_("Unarchived"), _marking),
    "pin": (N_("Pinned"), _marking),
    "unpin": (N_("Unpinned"), _marking),
    "isolate": (N_("Isolated"), _switching),
    "unisolate": (N_("Ended the isolation of"), _switching),
    "keep": (N_("Kept files of"), _keeping),
    "scratch-gc": (N_("Collected the scratch folder of"), _clearing),
    "turn-rm": (N_("Deleted turns of"), _deleting_turns),
    "offload": (N_("Offloaded images of"), _offloading),
    "image-restore": (N_("Put back images of"), _putting_back),
    "upload-rm": (N_("Deleted uploads of"), _deleting_uploads),
    "purge": (N_("Deleted for good"), None),
}
"""How the history names each verb, and what words its plan, given the items in words. None is the usual wording."""
_MAKING_ROOM = ("gc", "scratch-gc", "turn-rm", "upload-rm")


def deed(verb: str, *, has_object: bool) -> str:
    if verb == "undo" and not has_object:
        return _("Undid a change")
    return _(_VERBS[verb][0]) if verb in _VERBS else verb  # The history may hold a newer dshkeep's verb.


def _listed(items: list[Item], name_of: Callable[[Item], str]) -> str:
    # A conflict copy of a session's folder is a second item.
    sessions = {item.subject.id: item.subject.kind for item in items if item.kind is Kind.SESSION}
    names = list(dict.fromkeys(name_of(item) for item in items if item.kind is not Kind.SESSION))
    if len(names) > 4:
        return ngettext("{count} item", "{count} items", len(items))
    return _("; ").join([*names, words.family(sessions.values())] if sessions else names)


def _sized(plan: Plan, what: str) -> str:
    size = sum(item.size for item in plan.counted) + sum(plan.attached.values())
    return _("{what} ({size})").format(what=what, size=words.size(size)) if size else what


def _is_of_sessions(plan: Plan) -> bool:
    """Whether its other items only come along with its sessions. In a purge, the user may have chosen them too."""
    ids = {item.subject.id for item in plan.items if item.kind is Kind.SESSION}
    others = [item for item in plan.destroy if item.subject.id not in ids]
    # An attachment goes with the last session that cites it.
    others = [item for item in others if not any(part.role == "object" for part in item.parts)]
    first = next((item for item in plan.items if item.key or not attachment_of(item)), plan.items[0])
    return first.kind is Kind.SESSION and not (plan.verb == "purge" and others)


def plan_words(plan: Plan) -> PlanWords | None:
    wording = _VERBS[plan.verb][1]
    if plan.take and plan.restore:
        lead, done = _("Move to the trash: {amount}"), _("Moved to the trash: {what}.")
        what = _listed(plan.taken, item_words)
        return PlanWords(_("Take back an import"), lead.format(amount=what), _("Move to trash"), done.format(what=what))
    if not plan.items or (not wording and _is_of_sessions(plan)):
        return None
    what = _listed(plan.counted, held_words if plan.permanent else item_words)
    if plan.permanent or plan.verb in _MAKING_ROOM:
        what = _sized(plan, what)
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
    return wording(plan, what) if wording else None
