"""`image restore`: send offloaded images to the model again, whoever offloaded them and whenever."""

from __future__ import annotations

from collections import defaultdict

from dshkeep.dsh import attachments
from dshkeep.dsh.log.images import ImageLog, Shown
from dshkeep.engine.edits.restore_images import RestoreImages, Returning, objects_in
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.images.ls import fresh, image_log, numbered


class PutBack(Request, frozen=True, tag="image-restore"):
    session: str
    images: tuple[int, ...]
    everything: bool = False

    def plan(self, store: Store) -> Plan:
        if bool(self.images) == self.everything:
            raise BadUsage("restore-which-images")
        session = fresh(store, self.session)
        log = image_log(session)
        offloaded = [number for number, image in enumerate(log.images, 1) if image.state == "offloaded"]
        chosen = numbered(session, log, self.images or offloaded)
        missing = {
            each.attachment for each in chosen.values() if not attachments.is_intact(store.home, each.attachment)
        }
        held = _in_trash(store, missing)
        staying = defaultdict(list)
        for number, image in list(chosen.items()):
            if code := _why_not(log, image, lost=missing - held.keys()):
                staying[code].append(number)
                del chosen[number]
        plan = Plan("image-restore")
        for code, numbers in staying.items():
            is_harmless = code == "already-in-context" or self.everything
            (plan.remarks if is_harmless else plan.skipped).append(Problem(code, numbers=numbers))
        if not chosen:
            return plan
        if refusal := store.hosts.edit_refusal(session):
            raise refusal
        images = chosen.values()
        edit = RestoreImages(
            [Returning(it.attachment, it.time, it.index, it.offloaded_at, it.offloaded_time) for it in images],
            {image.attachment: held[image.attachment] for image in images if image.attachment in held},
        )
        plan.take.append(
            Family([Item(Kind.IMAGES_BACK, Survey(store).subject(session), edit=edit.stored())], [session])
        )
        if (before := log.request_tokens) is not None:
            after = before + sum(image.tokens for image in images)
            plan.remarks.insert(0, Problem("tokens-afterwards", before=before, tokens=after))
        return plan


def _why_not(log: ImageLog, image: Shown, lost: set[str]) -> str | None:
    if image.state == "in-context":
        return "already-in-context"
    if image.seq not in log.surface:
        return "image-summarised"
    return "image-copy-lost" if image.attachment in lost else None


def _in_trash(store: Store, ids: set[str]) -> dict[str, str]:
    """The key of an item with a sound copy of each object. One that is altered on disk is never overwritten."""
    absent = {id for id in ids if not attachments.stored(store.home, id)}
    return {
        id: item.key
        for item in (store.trashed() if absent else ())
        for id, slot in objects_in(store, item).items()
        if id in absent and slot.is_file() and attachments.id_of_file(slot) == id
    }
