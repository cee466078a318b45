"""`image ls`: a session's images, oldest first, and their totals."""

from __future__ import annotations

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from msgspec import Struct

from dshkeep.dsh import attachments
from dshkeep.dsh.home import EDITABLE_FORMATS
from dshkeep.dsh.log.images import ImageLog, Shown, State, read_images
from dshkeep.dsh.session import Session
from dshkeep.dsh.times import moment
from dshkeep.engine.editing import unloadable
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.common.survey import Survey


class Image(Struct):
    number: int
    attachment: str
    name: str | None
    source: Literal["upload", "tool"]
    path: str | None
    turn: int | None
    time: datetime
    width: int
    height: int
    bytes: int
    tokens: int
    state: State
    stored: bool


class Totals(Struct):
    count: int
    bytes: int
    in_context: int
    context_bytes: int
    context_tokens: int


def fresh(store: Store, typed: str) -> Session:
    store.refresh(session := Survey(store).find(typed))
    return store.catalog.by_id[session.id]


def image_log(session: Session) -> ImageLog:
    named = {"id": session.id, "title": session.title}
    if refusal := session.refusal:
        raise refusal
    if session.format is not None and session.format not in EDITABLE_FORMATS:
        raise Problem("old-format", **named, found=session.format)
    try:
        with unloadable(session):
            return read_images(session.log_path) if session.log_path else ImageLog()
    except OSError as error:
        raise Problem("log-invalid", **named, cause=cause_of(error)) from None


def numbered(session: Session, log: ImageLog, numbers: Collection[int]) -> dict[int, Shown]:
    count = len(log.images)
    if unknown := sorted(number for number in numbers if not 1 <= number <= count):
        raise Problem("unknown-image", id=session.id, title=session.title, number=unknown[0], count=count)
    return {number: log.images[number - 1] for number in sorted(numbers)}


def list_images(store: Store, typed: str) -> list[Image]:
    return images_in(store, image_log(fresh(store, typed)))


def images_in(store: Store, log: ImageLog) -> list[Image]:
    return [
        Image(
            number,
            each.attachment,
            each.name,
            each.source,
            each.path,
            each.turn,
            moment(each.time),
            each.width,
            each.height,
            each.bytes,
            each.tokens,
            each.state,
            attachments.stored(store.home, each.attachment) is not None,
        )
        for number, each in enumerate(log.images, 1)
    ]


def totals_of(images: list[Image]) -> Totals:
    sent = [image for image in images if image.state == "in-context"]
    return Totals(
        count=len(images),
        bytes=sum(image.bytes for image in images),
        in_context=len(sent),
        context_bytes=sum(image.bytes for image in sent),
        context_tokens=sum(image.tokens for image in sent),
    )
