"""The `images` component's methods."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from dshkeep.engine.plan import Plan
from dshkeep.operations.images.ls import list_images, totals_of
from dshkeep.operations.images.offload import Offload, plan_offload
from dshkeep.operations.images.pictures import picture
from dshkeep.server.call import Call
from dshkeep.server.changes import Request, Undo, change_methods


class OffloadImages(Request, tag="offload"):
    session: str
    images: tuple[int, ...]
    delete_stored: bool = False
    even_if_shared: bool = False
    delete_source: bool = False

    def plan(self, call: Call) -> Plan:
        request = Offload(
            self.session,
            self.images,
            delete_stored=self.delete_stored,
            even_if_shared=self.even_if_shared,
            delete_source=self.delete_source,
        )
        return plan_offload(call.store, request)


class _Session(Struct):
    session: str


class _Picture(Struct):
    attachment: str
    size: Literal["thumb", "full"]


def _list(call: Call) -> object:
    id = call.params(_Session).session
    images = list_images(call.store, id) if id in call.store.catalog.by_id else []  # A new session is not on disk yet.
    return {"images": images, "totals": totals_of(images)}


def _picture(call: Call) -> object:
    wanted = call.params(_Picture)
    return picture(call.store.home, wanted.attachment, thumbnail=wanted.size == "thumb")


METHODS: dict[str, Callable[[Call], object]] = {
    "images.list": _list,
    "images.picture": _picture,
    **change_methods("images", OffloadImages, Undo),
}
