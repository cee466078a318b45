"""Words for items and plans that are not whole sessions."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from dshkeep.engine.plan import Plan
from dshkeep.engine.trash import Item
from dshkeep.present import words
from dshkeep.present.language import _, ngettext


class PlanWords(Struct):
    title: str
    lead: str
    confirm: str
    done: str


def _turns(item: Item) -> str:
    turns = (item.edit or {})["turns"]
    if len(turns) > 8:
        return ngettext("{count} turn", "{count} turns", len(turns))
    return ngettext("turn {numbers}", "turns {numbers}", len(turns)).format(numbers=", ".join(map(str, turns)))


def _deleting_turns(plan: Plan, what: str) -> PlanWords:
    lead = _("Move to the trash: {amount}").format(amount=what)
    if prompt := " ".join((plan.items[0].edit or {})["prompt"].split()):
        lead = _('{lead}, starting "{prompt}"').format(lead=lead, prompt=prompt[:60])
    return PlanWords(_("Delete turn"), lead, _("Move to trash"), _("Moved to the trash: {what}.").format(what=what))


def _offloaded(item: Item) -> str:
    return ngettext("{count} offloaded image", "{count} offloaded images", len((item.edit or {})["images"]))


def _offloading(plan: Plan, what: str) -> PlanWords:
    count = sum(len(item.edit["images"]) for item in plan.items if item.edit)
    files = sum(item.edit is None for item in plan.items)
    images, moved = ngettext("{count} image", "{count} images", count), ngettext("{count} file", "{count} files", files)
    said = [(_("Offload {images}"), _("Offloaded {images}."))] if count else []
    said += [(_("Move to the trash: {amount}"), _("Moved to the trash: {amount}."))] if files else []
    lead, done = _("; ").join(each[0] for each in said), " ".join(each[1] for each in said)
    lead, done = (text.format(images=images, amount=moved) for text in (lead, done))
    return PlanWords(_("Offload images"), lead, _("Offload") if count else _("Move to trash"), done)


# By kind of item; any other kind has a plain name.
_ITEMS: dict[str, Callable[[Item], str]] = {
    "turns": _turns,
    "offload": _offloaded,
}
# By verb, for plans that take something. Each is given the plan's items in words.
_PLANS: dict[str, Callable[[Plan, str], PlanWords]] = {
    "turn-rm": _deleting_turns,
    "offload": _offloading,
}


def item_words(item: Item) -> str:
    return _ITEMS[item.kind](item) if item.kind in _ITEMS else words.name_of(item.kind)


def _listed(items: list[Item]) -> str:
    sessions = sum(item.kind == "session" for item in items)
    names = list(dict.fromkeys(item_words(item) for item in items if item.kind != "session"))
    if len(names) > 4:
        names = [ngettext("{count} item", "{count} items", len(items) - sessions)]
    return _("; ").join([*names, words.sessions(sessions)] if sessions else names)


def plan_words(plan: Plan) -> PlanWords | None:
    if all(item.kind == "session" for item in plan.items) or (
        plan.verb not in _PLANS and plan.items[0].kind == "session"
    ):
        return None
    what = _listed(plan.items)
    if plan.permanent:
        lead, done = _("Delete for good: {amount}"), _("Deleted for good: {amount}.")
        return PlanWords(
            _("Delete permanently"), lead.format(amount=what), _("Delete permanently"), done.format(amount=what)
        )
    if plan.restore:
        lead, done = _("Restore: {amount}"), _("Restored: {amount}.")
        return PlanWords(_("Restore"), lead.format(amount=what), _("Restore"), done.format(amount=what))
    return _PLANS[plan.verb](plan, what)
