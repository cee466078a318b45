"""`image offload`: stop sending images to the model, and if asked, move their files to the trash."""

from __future__ import annotations

from collections import defaultdict

from dshkeep.dsh import attachments
from dshkeep.dsh.log.images import ImageLog, Shown, targets_of
from dshkeep.dsh.session import Session
from dshkeep.engine.edits import offload
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import BadUsage, Mention, Problem
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.images.ls import fresh, image_log, numbered
from dshkeep.operations.images.readers import file_key, other_readers
from dshkeep.operations.images.source_files import source_part
from dshkeep.operations.inventory.citations import Citer, citations


class Offload(Request, frozen=True, tag="offload"):
    session: str
    images: tuple[int, ...]
    oldest: int | None = None
    keep_newest: int | None = None
    everything: bool = False
    delete_stored: bool = False
    even_if_shared: bool = False
    delete_source: bool = False

    def plan(self, store: Store) -> Plan:
        if sum((bool(self.images), self.oldest is not None, self.keep_newest is not None, self.everything)) != 1:
            raise BadUsage("offload-what")
        if self.even_if_shared and not self.delete_stored:
            raise BadUsage("shared-needs-stored")
        session = fresh(store, self.session)
        log = image_log(session)
        chosen = _chosen(session, log, self)
        plan, subject = Plan("offload"), Survey(store).subject(session)
        leaving = {session.id: [image for image in chosen.values() if image.state == "in-context"]}
        if idle := [number for number, image in chosen.items() if image.state != "in-context" and self.images]:
            plan.remarks.append(Problem("not-in-context", numbers=idle))
        files = []
        if self.delete_stored:
            ids = _deletable(store, plan, session, log, chosen, leaving, force=self.even_if_shared)
            files += _objects(store, subject, ids)
            # The plugin offloads them in such a fork by itself.
            if ids and not any("images" in host.hello.components for host in store.hosts.managed):
                plan.remarks.append(Problem("fork-wants-image"))
        if self.delete_source:
            files += _sources(store, plan, subject, log, chosen)
        survey = Survey(store)
        for id, images in leaving.items():
            if images:
                plan.take.append(_offloading(survey, store.catalog.by_id[id], images))
        if leaving[session.id]:
            plan.remarks[:0] = _estimates(log, leaving[session.id])
        if files:
            # Last, so that they move only once every offload is durable.
            plan.take.append(Family(files))
        return plan


def _chosen(session: Session, log: ImageLog, request: Offload) -> dict[int, Shown]:
    """The chosen images by number. `oldest` and `newest` count only those that the model still sees."""
    every = range(1, len(log.images) + 1)
    sent = [number for number in every if log.images[number - 1].state == "in-context"]
    if request.oldest is not None:
        return numbered(session, log, sent[: request.oldest])
    if request.keep_newest is not None:
        return numbered(session, log, sent[: max(0, len(sent) - request.keep_newest)])
    return numbered(session, log, request.images or every)


def _offloading(survey: Survey, session: Session, images: list[Shown]) -> Family:
    if refusal := offload.refusal(survey.store, session):
        raise refusal
    edit = offload.OffloadImages(targets_of(images), [(each.seq, each.index, each.attachment) for each in images])
    part = Part("rows", survey.store.home.portable(session.log_path or ""), 0)
    return Family([Item(Kind.OFFLOAD, survey.subject(session), (part,), edit=edit.stored())], [session])


def _estimates(log: ImageLog, images: list[Shown]) -> list[Problem]:
    saved, staying = sum(image.tokens for image in images), len(log.in_context) - len(images)
    size = sum(image.bytes for image in log.in_context) - sum(image.bytes for image in images)
    remarks = [Problem("images-afterwards", count=staying, bytes=size, saved=saved)]
    if (before := log.request_tokens) is None:
        return remarks
    after = max(0, before - saved)
    # The provider's cache holds up to the last reply before the first message that changes.
    first = min(image.seq for image in images)
    cached = next((tokens for seq, tokens in reversed(log.usage) if seq < first), 0)
    uncached = max(0, after - cached)
    return [*remarks, Problem("tokens-afterwards", before=before, tokens=after), Problem("cache-cost", tokens=uncached)]


def _deletable(
    store: Store,
    plan: Plan,
    session: Session,
    log: ImageLog,
    chosen: dict[int, Shown],
    leaving: dict[str, list[Shown]],
    *,
    force: bool,
) -> list[str]:
    """The objects that can go. With `force`, their other appearances are added to `leaving`."""
    numbers: dict[str, list[int]] = {}
    for number, image in chosen.items():
        numbers.setdefault(image.attachment, []).append(number)
    for id in [id for id in numbers if not attachments.stored(store.home, id)]:
        plan.spared.append(Problem("object-missing", numbers=numbers.pop(id)))
    if not numbers:
        return []
    cited = citations(store, numbers)
    if cited.unreadable:
        unsure = Problem("citations-unknown", users=list(map(_name, cited.unreadable)))
        if force:
            raise unsure
        plan.spared.append(unsure)
        return []
    elsewhere = {image.attachment for number, image in enumerate(log.images, 1) if number not in chosen} | log.queued
    itself, shared = Citer(session.id, session.title), {}
    for id in numbers:
        users = [user for user in cited.users.get(id, ()) if user.item or user.id != session.id]
        if users := [itself, *users] if id in elsewhere else users:
            shared[id] = users
    for id, users in shared.items():
        named = {"numbers": numbers[id], "users": list(map(_name, users)), "ids": [user.id for user in users]}
        if force:
            plan.remarks.append(Problem("object-forced", **named))
        else:
            plan.spared.append(Problem("object-shared", **named))
    if not force:
        return [id for id in numbers if id not in shared]
    # What is in the trash needs no offload: its return brings the object back.
    for id in dict.fromkeys(user.id for users in shared.values() for user in users if not user.item):
        unstored = [image for image in leaving.get(id, ()) if image.attachment not in numbers]
        leaving[id] = [*unstored, *_appearances(store, store.catalog.by_id[id], set(numbers))]
    return list(numbers)


def _appearances(store: Store, session: Session, ids: set[str]) -> list[Shown]:
    try:
        log = image_log(session)
        images = [image for image in log.in_context if image.attachment in ids]
        if not ids.isdisjoint(log.queued):
            raise Problem("image-queued", id=session.id, title=session.title)
        if images and (refusal := offload.refusal(store, session)):
            raise refusal
    except Problem as problem:
        raise Problem("cannot-offload-there", id=session.id, cause=problem) from None
    return images


def _name(user: Citer) -> Mention:
    return Mention(user.item or user.id, user.title)


def _objects(store: Store, subject: Subject, ids: list[str]) -> list[Item]:
    home, items = store.home, []
    for id, copies in attachments.resized_copies(home, ids).items():
        paths = [("object", attachments.object_path(home, id)), *(("resized", path) for path in sorted(copies))]
        parts = tuple(Part(role, home.portable(path), path.lstat().st_size) for role, path in paths if path)
        items.append(Item(Kind.ATTACHMENT, subject, parts))
    return items


def _sources(store: Store, plan: Plan, subject: Subject, log: ImageLog, chosen: dict[int, Shown]) -> list[Item]:
    if unread := [number for number, image in chosen.items() if not image.path]:
        plan.spared.append(Problem("no-source", numbers=unread))
    parts = {}
    # Of several readings of one file, the newest decides whether it has changed.
    for image in {image.path: image for image in chosen.values() if image.path}.values():
        try:
            part = source_part(store.home, image)
            parts[part.path] = part
        except Problem as reason:
            plan.spared.append(reason)
    if not parts:
        return []
    kept = defaultdict(list)
    for number, image in enumerate(log.images, 1):
        if image.path and number not in chosen and image.state != "offloaded":
            kept[file_key(image.path)].append(number)
    readers, unreadable = other_readers(store, but=subject.id)
    if unreadable:
        plan.spared.append(Problem("readers-unknown", users=[Mention(each.id, each.title) for each in unreadable]))
        return []
    items = []
    for path, part in parts.items():
        if numbers := kept.get(key := file_key(path)):
            plan.spared.append(Problem("source-of-kept-image", path=path, numbers=numbers))
        elif others := readers.get(key):
            users, ids = [Mention(each.id, each.title) for each in others], [each.id for each in others]
            plan.spared.append(Problem("source-shared", path=path, users=users, ids=ids))
        else:
            items.append(Item(Kind.SOURCE_FILE, subject, (part,)))
    return items
