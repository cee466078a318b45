"""Erasing from uploaded files. One is named by the hash of its content, so a cleaned one is another upload.

It is stored first, then the logs follow it, and only then does the old one go: every log always cites one that exists.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct, structs

from dshkeep.dsh.edit.erase import Content, Eraser, Terms
from dshkeep.dsh.edit.needle import Needle
from dshkeep.engine.disk import TEMP_SUFFIX, read_blocks
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Subject
from dshkeep.operations.erase.files import Held, erased_file
from dshkeep.operations.inventory.places import UPLOAD, Place


class Upload(Struct, frozen=True):
    """One that holds the string, in its content or in a name."""

    sha256: str
    files: dict[Place, str | None]
    """Its object and its names, in the home or in the trash. The object has no name."""
    matches: int
    cleaned: Content | None
    is_binary: bool
    """Whether the string is in content that is not text."""

    @property
    def place(self) -> Place:
        """The file whose name a person would recognise."""
        return min(self.files, key=lambda place: (self.files[place] is None, place.path))


def stored_as(store: Store, place: Place) -> tuple[str, str | None] | None:
    """The hash and the name of an upload's file."""
    found = UPLOAD.fullmatch(place.origin or store.home.portable(place.path)) if place.kind == "upload" else None
    return (found["sha256"], found["name"]) if found and not place.path.endswith(TEMP_SUFFIX) else None


def uploads_holding(store: Store, needle: Needle, places: Iterable[Place], seen: Mapping[str, Held]) -> list[Upload]:
    grouped: dict[str, dict[Place, str | None]] = defaultdict(dict)
    for place in places:
        if (stored := stored_as(store, place)) and not seen[place.path].cause:
            grouped[stored[0]][place] = stored[1]
    found = []
    for sha256, files in sorted(grouped.items()):
        held = max((seen[place.path] for place in files), key=lambda held: held.matches)
        if matches := held.matches + sum(len(needle.spans(name)) for name in files.values() if name):
            is_binary = held.is_binary and held.matches > 0
            found.append(Upload(sha256, files, matches, None if is_binary else held.cleaned, is_binary))
    return found


def store_cleaned(store: Store, terms: Terms, upload: Upload) -> None:
    written: Path | None = None
    for place, target in _targets(store, terms.needle, upload).items():
        store.disk.make_folder(target.parent)
        # An upload and its names are one file, as DSH stores them.
        if not os.path.lexists(target) and not (written and store.disk.link(written, target)):
            # Through the eraser only if that changes it: a binary file may have the string in its name alone.
            content = erased_file(Eraser(terms), place) if upload.cleaned else read_blocks(Path(place.path))
            store.disk.publish(store.disk.stage(target, content, like=Path(place.path)), target)
        written = target
    store.disk.sync()


def remove_old(store: Store, needle: Needle, upload: Upload) -> None:
    if upload.cleaned:
        for item in store.trash.find(sorted({place.item for place in upload.files if place.item})):
            store.trash.strike((), remains=[_renamed_item(item, upload.sha256, upload.cleaned)])
        store.disk.sync()
    for place, target in _targets(store, needle, upload).items():
        if _is_lone_name(store, upload, place):
            _follow_name(store, needle, upload, place, target)
        store.disk.remove(path := Path(place.path))
        if upload.files[place]:
            store.disk.remove_if_empty(path.parent)
    store.disk.sync()


def _targets(store: Store, needle: Needle, upload: Upload) -> dict[Place, Path]:
    """Where each file that changes is to be."""
    old, new = upload.sha256, upload.cleaned.sha256 if upload.cleaned else upload.sha256
    targets = {}
    for place, name in upload.files.items():
        base = Path(place.path).parent if name else Path(place.path)
        base = base.with_name(_renamed_slot(base.name, old, new)) if place.item else base.parents[1] / new[:2] / new
        target = base / needle.erase(name)[0] if name else base
        if name and _is_lone_name(store, upload, place):
            slot = Path(place.path)
            is_same = new == old and target.name == name
            target = slot if is_same else slot.with_name(f"{slot.name.partition('-')[0]}-{new[:12]}-{target.name[:40]}")
        if target != Path(place.path):
            targets[place] = target
    return targets


def _is_lone_name(store: Store, upload: Upload, place: Place) -> bool:
    """An upload's name that went to the trash alone, and so lies directly in the operation's folder."""
    return upload.files[place] is not None and Path(place.path).parents[1] == store.trash.folder


def _follow_name(store: Store, needle: Needle, upload: Upload, place: Place, slot: Path) -> None:
    sha256, name = (
        upload.cleaned.sha256 if upload.cleaned else upload.sha256,
        needle.erase(upload.files[place] or "")[0],
    )
    for item in store.trash.find([place.item or ""]):
        part = structs.replace(item.parts[0], path=f"attachments/v1/files/{sha256[:2]}/{sha256}/{name}", slot=slot.name)
        store.trash.strike((), remains=[structs.replace(item, parts=(part,))])
    store.disk.sync()


def _renamed_slot(slot: str, old: str, new: str) -> str:
    """A file's name in the trash ends with the start of its real name, which may hold the string."""
    number, _, start = slot.partition("-")
    return f"{number}-{new[: len(start)]}" if old.startswith(start) else slot


def _renamed_item(item: Item, old: str, new: Content) -> Item:
    parts = tuple(
        structs.replace(
            part,
            path=part.path.replace(f"{old[:2]}/{old}", f"{new.sha256[:2]}/{new.sha256}"),
            slot=_renamed_slot(part.slot, old, new.sha256),
            size=part.size and new.size,
        )
        if part.path.endswith(old)
        else part
        for part in item.parts
    )
    is_named_after_it = f"sha256:{old}".startswith(item.subject.id)
    subject = Subject.data(f"sha256:{new.sha256}"[: len(item.subject.id)]) if is_named_after_it else item.subject
    return structs.replace(item, parts=parts, subject=subject)
