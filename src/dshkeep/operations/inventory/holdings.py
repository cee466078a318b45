"""The files outside the session folders that hold conversation text, and whose each one is."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh import legacy, spill
from dshkeep.dsh.content import Claim, claim_of, holds_many_caches
from dshkeep.dsh.home import id_of_folder
from dshkeep.dsh.stores import STORE_NAMES
from dshkeep.engine.cache_sizes import cache_sizes
from dshkeep.engine.disk import measure
from dshkeep.engine.scratch import record_path, scratches
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Part, Subject
from dshkeep.operations.carry.carried import EXTRAS
from dshkeep.operations.inventory.temp import TempFiles

# DSH's own name for a cache is `<id>.json`. Backups and sync tools add to the id, or to the whole name.
_CACHE_NAME = re.compile(r"([^.\s(]+).*\.json.*")


class Holding(Struct, gc=False):
    """A file or folder, or with `entry`, that entry of a file that sessions share."""

    role: str
    path: str
    owners: tuple[str, ...] = ()
    """Several, if its content fits them all. None, if it fits no session that we know."""
    entry: int | None = None
    size: int = 0
    """Given for an entry only."""


Holdings = dict[str | None, list[Holding]]
"""By first owner."""


class Inventory:
    """Each kind of place is read when first needed, and once."""

    def __init__(self, store: Store, gone: Sequence[Subject] = ()) -> None:
        """`gone` are sessions that have left the store, but whose files are to be recognised too."""
        self.store = store
        self._home = store.home
        self._sessions = store.catalog.sessions
        self._gone = gone

    def of(self, id: str, *, caches: bool = True) -> list[Holding]:
        """A session's files, other than its folder and its temp files. Relatives may share the latter."""
        kinds = (
            *((self.caches, self.legacy) if caches else ()),
            self.strays,
            self.converted,
            self.scratch,
            self.carried,
        )
        return [holding for kind in kinds for holding in kind.get(id, ())]

    def files(self) -> Iterator[Holding]:
        """Every session's, and those that are nobody's."""
        for kind in (self.caches, self.strays, self.converted, self.scratch, self.carried):
            for holdings in kind.values():
                yield from holdings

    def part(self, holding: Holding) -> Part:
        path = self._home.portable(holding.path)
        if holding.entry is not None:
            return Part(holding.role, path, holding.size, files=0, entry=holding.entry)
        return Part(holding.role, path, *measure(Path(holding.path)))

    def cache_size(self, id: str) -> int:
        with suppress(FileNotFoundError):
            return sum([os.lstat(holding.path).st_size for holding in self.caches.get(id, ())])
        return 0

    @cached_property
    def cache_totals(self) -> tuple[dict[str, int], dict[str, int]]:
        """The bytes and the number of each session's `caches`, found quickly enough to list a large home."""
        measured, known = cache_sizes(self.store), self.store.catalog.by_id
        sizes = {id: size for id in known if (size := measured.get(f"{id}.json")) is not None}
        counts = dict.fromkeys(sizes, 1)
        if len(sizes) == len(measured):
            return sizes, counts
        for name in measured.keys() - {f"{id}.json" for id in sizes}:
            path = f"{self._home.caches}{os.sep}{name}"
            if os.path.isfile(path) and not os.path.islink(path) and (owners := self._owners_of_cache(path, name)):
                id = owners[0]
                sizes[id], counts[id] = sizes.get(id, 0) + measured[name], counts.get(id, 0) + 1
        return sizes, counts

    @cached_property
    def temp(self) -> TempFiles:
        return TempFiles(self.store)

    @cached_property
    def _created(self) -> dict[str, int]:
        return {each.id: each.created for each in self._gone} | {each.id: each.created for each in self._sessions}

    @cached_property
    def _by_creation(self) -> dict[int, list[str]]:
        ids = defaultdict(list)
        for id, created in self._created.items():
            ids[created].append(id)
        return ids

    def _owners(self, claim: Claim | None, name: str) -> tuple[str, ...]:
        """A log says whose it is. A cache gives only a creation time, which sessions can share."""
        if claim is None:
            return ()
        if claim.id is not None:
            return (claim.id,) if self._created.get(claim.id) in (claim.created, 0) else ()
        fitting = self._by_creation.get(claim.created, [])
        return tuple([id for id in fitting if id in name] or fitting)

    @cached_property
    def caches(self) -> Holdings:
        """With their backups, their conflict copies and the writes that a crash cut short."""
        found = []
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._home.caches) as entries:
            for entry in entries:
                if (id := entry.name.removesuffix(".json")) in self._created:
                    found.append(Holding("cache", entry.path, (id,)))
                elif entry.is_file(follow_symlinks=False):
                    found.append(Holding("cache", entry.path, self._owners_of_cache(entry.path, entry.name)))
        return _by_owner(found)

    def _owners_of_cache(self, path: str, name: str) -> tuple[str, ...]:
        named = match[1] if (match := _CACHE_NAME.fullmatch(name)) else None
        if named and named in self._created:
            return (named,)
        if holds_many_caches(path):
            return ()
        owners = self._owners(claim_of(path), name)
        # The cache of a session that is gone may share its creation time with a sibling that stays.
        is_anothers = named and name.startswith(f"{named}.json") and not any(id in name for id in owners)
        return (named,) if named and (is_anothers or not owners) else owners

    @cached_property
    def strays(self) -> Holdings:
        """Files among the logs and the stores that DSH did not put there. Copies of a log or a cache have an owner."""
        paths = list(self.store.catalog.loose)
        for folder, subfolders, names in os.walk(self._home.storages):
            subfolders[:] = [name for name in subfolders if Path(folder, name) != self._home.caches]
            shared = (*STORE_NAMES, *legacy.FILE_NAMES) if Path(folder) == self._home.storages else ()
            paths += [os.path.join(folder, name) for name in names if name not in shared]
        plain = (path for path in sorted(paths) if os.path.isfile(path) and not os.path.islink(path))
        return _by_owner(Holding("stray", path, self._owners(claim_of(path), os.path.basename(path))) for path in plain)

    @cached_property
    def legacy(self) -> Holdings:
        found = []
        for path in (self._home.storages / name for name in legacy.FILE_NAMES):
            if table := legacy.read_table(path):
                entries = enumerate(table.entries)
                found += [Holding("legacy", str(path), (it.key,), at, it.end - it.start) for at, it in entries]
        return _by_owner(found)

    @cached_property
    def converted(self) -> Holdings:
        folders = sorted(spill.converted_documents(self._home, "").parent.glob("session-*"))
        ids = {spill.converted_documents(self._home, id): (id,) for id in self._created} if folders else {}
        return _by_owner(Holding("converted", str(folder), ids.get(folder, ())) for folder in folders)

    @cached_property
    def carried(self) -> Holdings:
        """In a backup or an unpacked export, each session's spilled output and scratch files."""
        folders = sorted(self._home.root.glob(f"{EXTRAS}/*"))
        return _by_owner(Holding("carried", str(folder), (id_of_folder(folder.name),)) for folder in folders)

    @cached_property
    def scratch(self) -> Holdings:
        """A folder that cannot be seen keeps its record, so that it is found when its project is back."""
        found = []
        for id, record in scratches(self._home).items():
            found += [Holding("scratch", record.folder, (id,))] if record.is_there else []
            found += [] if record.is_unseen else [Holding("record", str(record_path(self._home, record)), (id,))]
        return _by_owner(found)


def _by_owner(holdings: Iterable[Holding]) -> Holdings:
    found: Holdings = {}
    for holding in holdings:
        found.setdefault(holding.owners[0] if holding.owners else None, []).append(holding)
    return found
