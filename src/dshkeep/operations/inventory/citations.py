"""Who cites which attachments and sessions: every generation of every log, spilled results, and the trash."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from msgspec import Struct

from dshkeep.dsh import spill
from dshkeep.dsh.log.cited import IN_RESULT
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.operations.inventory.mentions import Citer, Mentions, log_slots, mentions, mentions_at
from dshkeep.operations.inventory.temp import TempFiles

__all__ = ["Citations", "Citer", "citations", "cited_by", "cited_in", "cited_in_results", "referrers"]

_IN_RESULT = re.compile(IN_RESULT)


class Citations(Struct):
    users: dict[str, list[Citer]]
    """By attachment id, for images and uploaded files alike."""
    unreadable: list[Citer]
    """These may cite anything."""
    names: dict[str, list[Citer]]
    """By the entries of `Mentions.names`."""


def citations(store: Store, only: Collection[str] | None = None) -> Citations:
    """Of all attachments, or of `only` these."""
    store.refresh(thoroughly=True)
    users, names, unreadable = defaultdict(list), defaultdict(list), []
    logs = mentions(store)
    results = _results(store, logs)
    spilled = _readings.of({path: path for paths in results.values() for path in paths}, store.progress)
    for citer, read in logs:
        more = [spilled[path] for path in results.get(citer, ())]
        for id in {*read.attachments, *(id for ids in more for id in ids or ())}:
            if only is None or id in only:
                users[id].append(citer)
        for name in {*read.names, *(id for ids in more for id in ids or ())}:
            names[name].append(citer)
        if not read.whole or None in more:
            unreadable.append(citer)
    return Citations(dict(users), unreadable, dict(names))


def _results(store: Store, logs: list[tuple[Citer, Mentions]]) -> dict[Citer, set[str]]:
    """The spilled results that each log may need: in the temp folders, and in the trash."""
    found: dict[str, set[str]] = defaultdict(set)
    for file in TempFiles(store, logs).results():
        for name in (file.key, file.folder or ""):
            found[name].add(str(file.path))
    for item in store.trash.items([]):
        for key, slot in _trashed_results(store, item):
            for name in (key, item.key):
                found[name].add(slot)

    def names(citer: Citer, read: Mentions) -> list[str]:
        return [citer.item or spill.folder_name(citer.id), *map(spill.key_of, read.notices)]

    return {each[0]: {path for name in names(*each) for path in found.get(name, ())} for each in logs if found}


def _trashed_results(store: Store, item: Item) -> Iterator[tuple[str, str]]:
    for part in item.parts:
        if part.role == "spill" and spill.is_result(part.path):
            yield spill.key_of(part.path), str(store.trash.slot(item, part))


def _read_result(path: str) -> list[str] | None:
    try:
        with open(path, "rb") as file:
            return [f"sha256:{digest.decode()}" for digest in set(_IN_RESULT.findall(file.read()))]
    except FileNotFoundError:
        return []
    except OSError:
        return None


_shape: Any = list[str] | None
_readings = Readings(_read_result, _shape, lasts=lambda ids: ids is not None)


def referrers(store: Store, ids: Collection[str]) -> list[Citer]:
    """The sessions, present or trashed, and the deleted turns, that mention any of `ids` with `@`."""
    return [citer for citer, read in mentions(store) if any(id in ids for id in read.sessions)] if ids else []


def cited_by(store: Store, item: Item) -> set[str] | None:
    """What one trashed item cites, or None if it cannot all be read."""
    read = mentions_at(log_slots(store, item))
    spilled = (id for _, slot in _trashed_results(store, item) for id in _read_result(slot) or ())
    return {*read.attachments, *spilled} if read.whole else None


def cited_in_results(store: Store, items: Iterable[Item]) -> set[str]:
    """What the spilled results of items that are yet to be taken cite."""
    paths = (part.path for item in items for part in item.parts if part.role == "spill" and spill.is_result(part.path))
    return {id for path in paths for id in _read_result(str(store.home.locate(path))) or ()}


def cited_in(folders: Iterable[str]) -> set[str]:
    """What the readable logs in these session folders cite."""
    return set(mentions_at(folders).attachments)
