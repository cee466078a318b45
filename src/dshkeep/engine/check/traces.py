"""The check after a purge: what is left of it anywhere under the roots, going by content and not by the plan."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from dshkeep import jsonio, quickbytes
from dshkeep.dsh import legacy, sqlite_store
from dshkeep.dsh.home import LOCK_NAME, usual_roots
from dshkeep.dsh.log.rows import lines_with
from dshkeep.dsh.session import SQLITE
from dshkeep.dsh.spill import folder_name
from dshkeep.dsh.stores import Stores, owner_of, unknown_version
from dshkeep.engine.absence import are_attachments_unseen
from dshkeep.engine.check import archives
from dshkeep.engine.check.clues import SPILLED, Clues, likeness
from dshkeep.engine.check.sweep import DATABASE, files_in, files_under_roots, plain_blocks
from dshkeep.engine.kinds import Kind
from dshkeep.engine.lineage import connected
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.plan import Copy, Relation
from dshkeep.engine.scratch import scratches
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, MANIFEST, Item, Subject
from dshkeep.errors import Problem, cause_of

_OBJECT = re.compile(r"(?:attachments|request-images)[\\/].*?([0-9a-f]{64})")
_CHANGES = re.compile(r".*[\\/]dsh-workspace-changes-[A-Za-z0-9]{6}")
_SPILL_FOLDER = re.compile(r"session-[0-9a-f]{12}")
# An id follows a key that ends in `id` or `Id`.
_ANY_ID = re.compile(rb'd": ?("[^"]{1,200}")')
# Each needle is one more pass over every log. Past this many, one pattern picks out all the ids instead.
_MOST_NEEDLES = 10
_BYTES_WORTH_COMPARING = 2 << 30
_FILES_PER_PROCESS = 200
_WRITE_SECONDS = 0.5


class _Needles(NamedTuple):
    ids: frozenset[bytes]
    texts: list[bytes]
    inputs: list[bytes]

    def found_in(self, path: str, *, thoroughly: bool) -> set[bytes]:
        """Unrelated sessions are many, and a hit there is only reported, so they are searched for few needles."""
        most = _BYTES_WORTH_COMPARING // (os.path.getsize(path) + 1) if thoroughly else 0
        most, found = max(most, _MOST_NEEDLES), set[bytes]()
        needles = [*(self.ids if len(self.ids) <= most else ()), *self.texts, *self.inputs * thoroughly][:most]
        # In JSON, the quotes keep a short id from matching by chance. A database packs it against its neighbours.
        spellings = {each: each.strip(b'"') for each in needles} if DATABASE.fullmatch(path) else {}
        for block in plain_blocks(path):
            found.update(each for each in needles if quickbytes.contains(block, spellings.get(each, each)))
            if len(self.ids) > most:
                quoted = _ANY_ID.findall(block)
                names = (name for line in lines_with(block + b"\n", b"dsh-s") for name in SPILLED.findall(line))
                found |= self.ids.intersection([*quoted, *(each[1:-1] for each in quoted), *names])
        return found


def _look(needles: _Needles, job: tuple[str, bool]) -> tuple[str, list[str], str | None]:
    try:
        return job[0], [each.hex() for each in needles.found_in(job[0], thoroughly=job[1])], None
    except FileNotFoundError:
        return job[0], [], None
    except OSError as error:
        return job[0], [], cause_of(error)


def look_for(store: Store, clues: Clues) -> tuple[list[Problem], list[Copy]]:
    """What is left that should have gone, and the other sessions that hold a copy."""
    store.refresh()
    left = [Problem("still-there", path=str(slot)) for slot in clues.slots if os.path.lexists(slot)]
    search = _Search(store, clues, store.trash.items(unreadable=left))
    if clues.sessions or clues.edited:
        left += [*search.run(), *store.catalog.out_of_sight]
    if any(str(each.details.get("path")).endswith(".tmp") for each in left):
        time.sleep(_WRITE_SECONDS)  # It may be a file that DSH is writing, and is about to give its name.
        left = [
            each
            for each in left
            if not (path := str(each.details.get("path"))).endswith(".tmp") or os.path.lexists(path)
        ]
    # An upload's files are one attachment. The longest path is the one with its name.
    left.sort(key=lambda each: len(str(each.details["path"])) if each.code == "attachment-waits" else 0)
    once = {each.details["item"] if each.code == "attachment-waits" else repr(each): each for each in left}
    return list(once.values()), list(search.copies.values())


class _Search:
    def __init__(self, store: Store, clues: Clues, trashed: list[Item]) -> None:
        self._store, self._home, self._clues = store, store.home, clues
        self._present, self._in_trash = store.catalog.by_id, trashed
        self._items = {str(store.trash.slot(item, part)): item for item in trashed for part in item.parts}
        self._trashed = {item.subject.id: item.subject for item in trashed if item.kind is Kind.SESSION}
        # A new session may have taken the id of one that is purged.
        self._gone = clues.sessions.keys() - self._present.keys() - self._trashed.keys()
        self._folders = {session.folder: session.id for session in store.catalog.sessions}
        self._spill_folders = {folder_name(id): id for id in (*self._present, *self._trashed, *self._gone)}
        self._snapshots: dict[str, str | None] = {}
        self._names = {jsonio.encode(id): id for id in self._gone}
        self._about = clues.inputs | clues.passages | clues.cited | clues.messages | self._names
        self._cited = {claim.id.encode() for claim in store.hosts.unlogged()[0]} if clues.with_attachments else set()
        """The attachments and spilled output that a session which stays has a use for."""
        self._written: dict[str, str] = {}
        """The files in the scratch folders of the sessions that lose turns."""
        self.copies: dict[str, Copy] = {}

    def run(self) -> Iterator[Problem]:
        clues, errors = self._clues, list[OSError]()
        paths = [path for path in files_under_roots(self._store, errors, clues.temps) if not path.endswith(LOCK_NAME)]
        yield from (Problem("not-checked", path=error.filename, cause=error.strerror) for error in errors)
        owners = {path: self._owner(path) for path in paths}
        # What a deleted turn wrote is the session's work, and stays.
        work = (each for id, each in scratches(self._home).items() if id in clues.edited and each.is_there)
        self._written = {path: each.session for each in work for path in files_in(each.folder, set(), [])}
        owners |= self._written
        near = {None, *self._relatives(clues.edited)}
        jobs = [(path, owner in near) for path, owner in owners.items() if self._is_read(path, owner)]
        needles = _Needles(frozenset({*self._names, *clues.messages, *clues.cited}), [*clues.passages], [*clues.inputs])
        shape: Any = tuple[str, list[str], str | None]
        results = map_in_processes(partial(_look, needles), jobs, shape, _FILES_PER_PROCESS, self._store.progress)
        hits = {path: set(map(bytes.fromhex, found)) for path, found, _ in results if found}
        yield from (Problem("not-checked", path=path, cause=cause) for path, _, cause in results if cause)
        for path, found in hits.items():
            if owner := owners[path]:
                yield from self._in_session(owner, path, found, hits)
        for path in (path for path, owner in owners.items() if owner is None):
            yield from self._in_nobodys(path, hits.get(path, set()))
        for path in (path for path, owner in owners.items() if owner and _is_spilled(path) and not self._item(path)):
            # It lies in the folder of a session that stays, but only what was purged had a use for it.
            if named := self._named_in_path(path):
                yield self._left(path, named)
        yield from self._in_records()

    def _relatives(self, ids: set[str]) -> set[str]:
        """`ids` and their kin. A turn's text passes between parents and subagents, and on into their forks."""
        ties = [{each.id, each.parent} for each in self._present.values() if each.parent]
        ties += [{each.id, each.parent} for each in self._trashed.values() if each.parent]
        return connected(ids, ties)

    def _item(self, path: str) -> Item | None:
        prefix = os.path.join(self._store.trash.folder, "")
        slot = prefix + os.sep.join(path[len(prefix) :].split(os.sep)[:2])
        return self._items.get(slot) if path.startswith(prefix) else None

    def _owner(self, path: str) -> str | None:
        """The session that stays and that the file belongs to, by where it lies."""
        folder, name = os.path.split(path)
        if item := self._item(path):
            owner = None if item.subject.kind == DATA else item.subject.id
        elif folder == str(self._home.caches):
            owner = stem if (stem := name.partition(".")[0]) in self._present or stem in self._trashed else None
        elif changes := _CHANGES.match(path):
            owner = self._tagged(changes[0])
        else:
            owner = self._folders.get(folder) or self._spill_folders.get(os.path.basename(folder))
        return None if owner in self._gone else owner

    def _tagged(self, changes: str) -> str | None:
        """The plugin leaves a file in each snapshot that is named after the session's folder of spilled output."""
        if changes not in self._snapshots:
            tags = _SPILL_FOLDER.findall(" ".join(os.listdir(changes)) if os.path.isdir(changes) else "")
            self._snapshots[changes] = next(filter(None, map(self._spill_folders.get, tags)), None)
        return self._snapshots[changes]

    def _is_read(self, path: str, owner: str | None) -> bool:
        """Not read: attachments and spilled output, judged by name, and schedules and manifests, judged by entry."""
        if _CHANGES.match(path):
            return self._are_snapshots_left_behind
        if owner:
            return True
        is_by_entry = path == str(self._home.storages / "schedule.json") and not unknown_version(Path(path))
        return not (is_by_entry or _OBJECT.search(path) or _is_spilled(path) or self._is_manifest(path))

    @cached_property
    def _are_snapshots_left_behind(self) -> bool:
        """While DSH runs, its snapshots of the project's files are in use, and are no leftovers."""
        return not (self._store.hosts.connected or self._store.hosts.any_unmanaged() or self._is_another_homes())

    def _is_manifest(self, path: str) -> bool:
        return os.path.basename(path) == MANIFEST and Path(path).parents[1] == self._store.trash.folder

    def _in_session(self, id: str, path: str, found: set[bytes], hits: dict[str, set[bytes]]) -> Iterator[Problem]:
        self._cited |= found & self._clues.cited.keys()
        session, found = self._present.get(id), found - self._clues.cited.keys() if id in self._clues.edited else found
        if path in self._written:
            self._name(id, "written")
        elif _CHANGES.match(path) and id in self._clues.edited:
            yield self._left(path, found | {jsonio.encode(id)})
        elif id in self._clues.edited and session and path != session.log_path and not self._item(path):
            # What the log itself still says, in a later turn or a summary, its other files may say too.
            if beyond := found - hits.get(session.log_path or "", set()):
                yield self._left(path, beyond)
        elif id in self._clues.edited and self._item(path) and found & self._clues.messages.keys():
            yield self._left(path, found)
        elif whose := self._is_a_purged_log(path, found):
            yield self._left(path, whose)
        elif found:
            self._name(id, "shared" if found <= self._clues.cited.keys() else "text")

    def _is_a_purged_log(self, path: str, found: set[bytes]) -> set[bytes]:
        """A copy that someone has put into another session's folder."""
        names = found & self._names.keys()
        header = next(plain_blocks(path), b"")[:400].partition(b"\n")[0] if names else b""
        return {name for name in names if header.startswith(b'{"type":"session"') and b'"id":' + name in header}

    def _name(self, id: str, relation: Relation) -> None:
        if session := self._present.get(id):
            copy = Copy(Subject(id, session.title, label=session.label), relation)
        else:
            subjects = (item.subject for item in self._items.values() if item.subject.id == id)
            copy = Copy(self._trashed.get(id) or next(subjects, Subject(id)), relation, True)
        if id not in self.copies or self.copies[id].relation == "shared" or relation == "written":
            self.copies[id] = copy

    def _in_nobodys(self, path: str, found: set[bytes]) -> Iterator[Problem]:
        clues, item, name = self._clues, self._item(path), os.path.basename(path)
        if named := self._named_in_path(item.parts[0].path if item and item.subject.kind == DATA else path):
            yield self._left(path, named)
        elif self._is_read(path, None):
            if os.path.dirname(path) == str(self._home.storages) and name in legacy.FILE_NAMES:
                found &= self._names.keys()  # A fork's entry repeats the text of its source.
            elif self._lists_ids(path):
                found &= clues.passages.keys()
            found -= clues.cited.keys()
            if whose := self._is_a_copied_file(path) or self._is_an_archive_of(path):
                yield self._left(path, {jsonio.encode(whose)})
            elif found:
                yield self._left(path, found)

    def _lists_ids(self, path: str) -> bool:
        """Our own records, and DSH's list of workspaces with any copy of it, may keep a session's id."""
        if os.path.dirname(path) == str(self._home.storages) and os.path.basename(path).startswith("workspace"):
            return not unknown_version(Path(path))
        is_ours = Path(path).is_relative_to(self._home.state) and not self._item(path)
        return is_ours and Path(path).parent.name != "restart"

    def _named_in_path(self, path: str) -> set[bytes]:
        """An attachment or spilled output that nobody uses any more, or a file named after a purged session."""
        encoded = os.fsencode(path)
        if stored := _OBJECT.search(path):
            return {f"sha256:{stored[1]}".encode()} & self._clues.cited.keys() - self._cited
        if _is_spilled(path):
            if {name for name in self._cited if name in encoded} or self._is_another_homes():
                return set()
            id = self._spill_folders.get(os.path.basename(os.path.dirname(path)))
            cited = {name for name in self._clues.cited if name.partition(b".")[0] in encoded}
            return cited | ({jsonio.encode(id)} if id in self._gone else set())
        stem = re.split(r"[. (]", os.path.basename(path))[0]
        return {jsonio.encode(stem)} if stem in self._gone and not self._lists_ids(path) else set()

    def _is_another_homes(self) -> bool:
        """Whether this home is a copy whose original still has the session, and so needs its temp files."""
        folders = (folder for root in usual_roots(self._home) for folder in root.glob("sessions/*/*"))
        return any(folder.name in self._clues.sessions or folder.name in self._clues.edited for folder in folders)

    def _is_a_copied_file(self, path: str) -> str | None:
        """The purged session whose file this is a copy of. A cache has no id, and is known by its creation time."""
        if whose := self._clues.files.get(key := likeness(path) or (0, b"")):
            return whose
        created = re.search(rb'"identity":\s*\{[^{}]*"createdAt":\s*(\d+)', key[1])
        stem = os.path.basename(path).partition(".")[0]
        is_anothers = os.path.dirname(path) == str(self._home.caches) and os.path.basename(path) == f"{stem}.json"
        ids = (id for id in self._gone if created and self._clues.sessions[id] == int(created[1]))
        return None if is_anothers else next(ids, None)

    def _is_an_archive_of(self, path: str) -> str | None:
        names = {part for member in archives.members(path) for part in re.split(r"[\\/.]", member)}
        return min(names & {*self._gone, *self._clues.edited}, default=None)

    def _left(self, path: str, found: set[bytes]) -> Problem:
        needle = min(found)
        id, item = self._about.get(needle) or needle.decode(errors="replace").strip('"'), self._item(path)
        name = (self._clues.attachments.names or {}).get(needle.decode(errors="replace").removeprefix("sha256:"))
        if item and item.subject.kind == DATA and needle in self._clues.cited:
            return Problem("attachment-waits", id=id, path=path, item=item.key, name=name)
        if item:
            return Problem("left-in-trash", id=id, path=path, item=item.key)
        if f"{os.sep}{sqlite_store.FOLDER}{os.sep}" in path:
            return Problem("sqlite-remains", id=id, path=str(self._home.sessions / sqlite_store.FOLDER))
        if changes := _CHANGES.match(path):
            return Problem("snapshot-remains", id=id, path=changes[0])
        if _OBJECT.search(path):
            return Problem("attachment-remains", id=id, path=path, name=name)
        return Problem("database-remains" if DATABASE.fullmatch(path) else "file-mentions", id=id, path=path)

    def _in_records(self) -> Iterator[Problem]:
        clues, home = self._clues, self._home
        for id in (*clues.sessions, *clues.edited):
            if id in self._present and self._present[id].problem == SQLITE:
                yield Problem("sqlite-remains", id=id, path=str(home.sessions / sqlite_store.FOLDER))
        if clues.with_attachments and are_attachments_unseen(home):
            yield Problem("attachments-unseen", id=min(clues.with_attachments), path=str(home.root / "attachments"))
        for temp, id in clues.spills_outside.items():
            if os.path.isabs(temp) and not os.path.isdir(temp):
                yield Problem("temp-unseen", id=id, path=temp)
        for key, task in Stores(home.storages).tasks.items():
            text, owner = jsonio.encode(task), owner_of(task)
            found = [
                clue
                for clue in (*clues.passages, *clues.inputs, *clues.messages)
                if clue in text or clue == key.encode()
            ]
            if owner in self._gone:
                yield Problem("schedule-remains", id=owner, path=str(home.storages / "schedule.json"))
            elif found and owner and owner not in clues.edited and (owner in self._present or owner in self._trashed):
                self._name(owner, "text")
            elif found:
                yield Problem("schedule-has-text", id=self._about[found[0]], schedule=key)
        for item in self._in_trash:
            if item.subject.id in self._gone and (item.subject.title or item.subject.label):
                path = str(self._store.trash.folder / item.operation / MANIFEST)
                yield Problem("left-in-trash", id=item.subject.id, path=path, item=item.key)
        for record in (*clues.scratches, *scratches(home).values()):
            if record.session in self._gone and (record.is_unseen or record.is_there):
                yield Problem("scratch-remains", id=record.session, path=record.folder)


def _is_spilled(path: str) -> bool:
    folder = os.path.basename(os.path.dirname(path))
    return folder.startswith("dsh-subprocess-") or bool(_SPILL_FOLDER.fullmatch(folder))
