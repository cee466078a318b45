"""What DSH leaves in temp folders: which files there are, whose each is, and which may leave with a session."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from dshkeep.dsh import spill
from dshkeep.dsh.home import usual_roots
from dshkeep.dsh.log.notices import Notices, notices_in
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.dsh.spill import Changes, SpillFile
from dshkeep.engine.disk import measure
from dshkeep.engine.kinds import Kind
from dshkeep.engine.lineage import of_lost_sources
from dshkeep.engine.shared_spills import announced_keys, trashed_logs
from dshkeep.engine.store import Store
from dshkeep.engine.temp_folders import TempFolders, announced_temps, is_running, temps_of
from dshkeep.errors import Problem
from dshkeep.operations.inventory.mentions import Citer, Mentions, log_slots, mentions, mentions_at
from dshkeep.operations.inventory.producers import Announced, Producers, by_key, inherits
from dshkeep.operations.inventory.usual_home import needed_by

Owned = dict[SpillFile, str | None]
"""Each with its session, where that is known."""


class TempFiles:
    """`of` and `size` read few logs, the `leaving` methods those of the family, and the rest read all."""

    def __init__(self, store: Store, logs: list[tuple[Citer, Mentions]] | None = None) -> None:
        """`logs` are `mentions(store)`, if the caller has them already."""
        self._given = logs
        self._store = store
        self._catalog = store.catalog
        self._folders = TempFolders(store.home)
        self.remarks: list[Problem] = []
        """Why files that would have left stay."""

    # Where they are

    @cached_property
    def _unmanaged(self) -> set[int]:
        return self._store.hosts.unmanaged_pids()

    @cached_property
    def _in_use(self) -> set[Path]:
        """The temp folders of the running hosts. Those with the plugin have recorded theirs."""
        return temps_of(self._unmanaged)

    @cached_property
    def _logs(self) -> list[tuple[Citer, Mentions]]:
        return self._given or mentions(self._store)

    @cached_property
    def _announced(self) -> set[str]:
        return {spill.key_of(path) for _, read in self._logs for path in read.notices}

    @cached_property
    def temps(self) -> list[Path]:
        """Every temp folder that this home's DSH is known to have used."""
        paths = (path for _, read in self._logs for path in read.notices)
        return self._folders.named(self._in_use | announced_temps(paths))

    def _changes(self, temps: Iterable[Path], ids: Iterable[str]) -> dict[Changes, str]:
        found = self._folders.changes(temps)
        folders = {spill.folder_name(id): id for id in ids} if found else {}
        return {each: folders[each.folder] for each in found if each.folder in folders}

    def _abandoned(self, temps: Iterable[Path], ids: Iterable[str]) -> dict[Changes, str]:
        found = {each: id for each, id in self._changes(temps, ids).items() if not is_running(each.pid, each.tagged_ms)}
        # A DSH in another container has a pid that we cannot see, but it holds the lock.
        held = self._store.hosts.live() - self._store.hosts.residents().keys() if found else ()
        return {each: id for each, id in found.items() if id not in held}

    # Whose they are

    @cached_property
    def by_session(self) -> dict[str, list[SpillFile]]:
        files, produced = self._folders.files(), defaultdict(list)
        ids = Producers(files, self._catalog.sessions).ids
        for file in files:
            if file.key in ids:
                produced[ids[file.key]].append(file)
        return produced

    def of(self, id: str) -> list[SpillFile]:
        """What the session produced."""
        return self.by_session.get(id, [])

    def needed_by(self, sessions: Sequence[Session], *, thorough: bool) -> dict[str, list[SpillFile]]:
        """What each produced or has inherited. `thorough` also looks in the temp folders that their logs name."""
        notices = {each.folder: notices_in(each.log_path)[0] for each in sessions} if thorough else {}
        paths = (path for each in notices.values() for path in each)
        files = self._folders.files(self._in_use | announced_temps(paths) if thorough else ())
        if not files:
            return {}
        read = {folder: by_key(each) for folder, each in notices.items()}
        ids = Producers(files, self._catalog.sessions, read).ids
        keyed, produced = defaultdict(list), defaultdict(list)
        for file in files:
            if not file.is_tag:
                keyed[file.key].append(file)
                produced[ids.get(file.key)].append(file)
        needed = {each.id: list(produced.get(each.id, ())) for each in sessions}
        for fork in (each for each in sessions if each.seeded):
            sources = {None, *(each.id for each in self._catalog.sharing_history(fork))}
            keys = (key for key in by_key(notices_in(fork.log_path)[0]) if ids.get(key) in sources)
            needed[fork.id] += [file for key in keys for file in keyed.get(key, ())]
        return needed

    def size(self) -> int:
        """The bytes that are this home's, also where the session is not known."""
        files = self._folders.files(self._in_use)
        producers = Producers(files, self._catalog.sessions)
        own = producers.own_folders(self._unmanaged)
        changes = self._changes(self._in_use, self._catalog.by_id)
        sizes = (file.size for file in files if file.key in producers.ids or file.path.parent in own)
        return sum(sizes) + sum(measure(each.path)[0] for each in changes)

    @cached_property
    def _all(self) -> tuple[list[SpillFile], Producers]:
        files = self._folders.files(self.temps)
        read = {citer.id: by_key(read.notices) for citer, read in self._logs if not citer.item}
        by_folder = {each.folder: read.get(each.id, {}) for each in self._catalog.sessions}
        return files, Producers(files, self._catalog.sessions, by_folder)

    def results(self) -> list[SpillFile]:
        """The spilled tool results, of any home. Unlike a command's output, they can cite an image."""
        return [file for file in self._folders.files(self.temps) if file.folder and file.pid is None]

    def everything(self) -> Owned:
        """Every file that may hold this home's text, and that no other home is known to need."""
        files, producers = self._all
        known = {citer.id for citer, _ in self._logs}
        folders = set(map(spill.folder_name, known)) if files else set()
        own = producers.own_folders(self._unmanaged)
        # Any log can name a folder. Of one that we know only so, we want just what is tied to this home.
        near = {file.path for file in self._folders.files(self._in_use)}
        found: Owned = {
            file: producers.ids.get(file.key)
            for file in files
            if not file.is_tag
            and (file.path in near or file.folder in folders or file.path.parent in own or file.key in self._announced)
        }
        for changes, id in self._abandoned(self.temps, known).items():
            found |= dict.fromkeys(spill.captures_in(changes, self._folders.owner), id)
        return {file: found[file] for file in self._ours_alone(found)}

    def leftovers(self) -> Owned:
        """What a DSH of this home has left behind, and nothing can reach any more."""
        producers = self._all[1]
        own = producers.own_folders() if all(read.whole for _, read in self._logs) else set()
        found: Owned = {
            file: None
            for file in producers.unclaimed()
            if file.path.parent in own
            and file.key not in self._announced
            and not is_running(file.pid or 0, file.modified_ms)
        }
        found |= {_as_one(each): id for each, id in self._abandoned(self.temps, self._catalog.by_id).items()}
        return {file: found[file] for file in self._ours_alone(found)}

    # Which may leave

    def leaving(self, logs: Iterable[Session], ids: Collection[str], *, for_good: bool) -> dict[SpillFile, str]:
        """The files that go with the sessions `ids`, each with its session. `logs` are theirs, where we have any."""
        if not ids:
            return {}
        leaving = list(logs)
        notices = {each.folder: notices_in(each.log_path)[0] for each in leaving}
        paths = (path for each in notices.values() for path in each)
        temps = self._in_use | announced_temps(paths) if leaving else set(self.temps)
        files = self._folders.files(temps)
        folders = {spill.folder_name(id): id for id in ids} if files else {}
        owners = {file.key: folders[file.folder] for file in files if file.folder in folders}
        if leaving and files:
            read = {folder: by_key(each) for folder, each in notices.items()}
            producers = self._producers(files, leaving, read)
            rights = self._rights(files, producers, leaving, read)
            owners = self._by_time(producers, leaving, for_good) | rights | owners
        found = {file: owners[file.key] for file in files if file.key in owners}
        found = {file: found[file] for file in self._cited_by_no_survivor(found, leaving, ids, trashed_too=for_good)}
        found |= {_as_one(each): id for each, id in self._abandoned(temps, ids).items()}
        return {file: found[file] for file in self._ours_alone(found)}

    def leaving_with_turns(self, session: Session, names: Collection[str]) -> list[SpillFile]:
        """The files at the announced paths `names`, if they are the session's and no other needs them."""
        keys = set(map(spill.key_of, names))
        files = [file for file in self._folders.files(announced_temps(names)) if file.key in keys] if keys else []
        if not files:
            return []
        read = {session.folder: by_key(notices_in(session.log_path)[0])}
        rights = self._rights(files, self._producers(files, [session], read), [session], read)
        files = [file for file in files if file.key in rights]
        files = self._cited_by_no_survivor(files, [session], {session.id}, trashed_too=True)
        return self._ours_alone(dict.fromkeys(files, session.id))

    def freed_by(self, doomed: Collection[str]) -> list[SpillFile]:
        """What has stayed for a relative or a deleted turn, and loses its last use. `doomed` are ids and item keys."""
        notices: dict[str, Notices] = defaultdict(dict)
        needed: set[str] = set()
        for citer, read in self._logs:
            if (citer.item or citer.id) in doomed:
                notices[citer.id] |= read.notices
            elif read.whole:
                needed.update(map(spill.key_of, read.notices))
            else:
                return []
        paths = {path for each in notices.values() for path in each}
        keys = set(map(spill.key_of, paths)) - needed
        files = [file for file in self._folders.files(announced_temps(paths)) if file.key in keys] if keys else []
        if not files:
            return []
        logs = (*self._catalog.sessions, *trashed_logs(self._store, self._store.trash.items([])))
        citers = [each for each in logs if each.id in notices]
        announced = {each.folder: by_key(notices[each.id]) for each in citers}
        # Only sessions that still cite a file count, so a fork owns it once its source has lost that turn.
        rights = self._rights(files, Producers(files, citers, announced), citers, announced)
        return self._ours_alone({file: rights[file.key] for file in files if file.key in rights})

    def _producers(self, files: list[SpillFile], leaving: list[Session], read: Mapping[str, Announced]) -> Producers:
        sessions = {each.folder: each for each in (*self._catalog.sessions, *leaving)}
        return Producers(files, list(sessions.values()), read)

    def _rights(
        self, files: list[SpillFile], producers: Producers, leaving: list[Session], read: Mapping[str, Announced]
    ) -> dict[str, str]:
        """By key, what the sessions produced, and what a fork has inherited from a source that is gone."""
        ids = {each.id for each in leaving}
        rights = {key: id for key, id in producers.ids.items() if id in ids}
        marked = {file.key: file for file in files if file.folder and file.key not in producers.ids}
        for session in leaving:
            for key, time in read[session.folder].items():
                if key in marked and inherits(session, marked[key], time):
                    rights.setdefault(key, session.id)
        return rights

    def _by_time(self, producers: Producers, leaving: list[Session], for_good: bool) -> dict[str, str]:
        """By key, output that only the leaving sessions can have caused. What they merely may have is named."""
        suspects = producers.at_work(leaving)
        own = producers.own_folders(self._unmanaged) if suspects else set()
        ids = {each.id for each in leaving}
        sure = {file.key: by[0] for file, by in suspects.items() if file.path.parent in own and ids.issuperset(by)}
        if for_good:
            self.remarks += [Problem("temp-untied", path=str(file.path)) for file in suspects if file.key not in sure]
        return sure

    def _ours_alone(self, files: Mapping[SpillFile, str | None]) -> list[SpillFile]:
        home, left = self._store.home, list(files)
        if not files:
            return []
        for root in usual_roots(home):
            outside = [(file, files[file]) for file in left if not file.path.is_relative_to(home.root)]
            if needed := needed_by(root, outside, lambda: self._announced):
                count = sum(not file.is_tag for file in needed)
                self.remarks.append(Problem("temp-of-usual-home", count=count, path=str(root)))
                left = [file for file in left if file not in needed]
        return left

    def _cited_by_no_survivor(
        self, files: Collection[SpillFile], leaving: Sequence[Session], ids: Collection[str], *, trashed_too: bool
    ) -> list[SpillFile]:
        """Only a session that was seeded, or that seeded another, can share rows with those leaving."""
        if not files:
            return []
        # A session that was born in the SQLite store has no log that would tell what it has inherited.
        if any(each.problem == SQLITE and not each.log for each in self._catalog.sessions):
            self.remarks.append(Problem("sqlite-keeps-spills", count=sum(not file.is_tag for file in files)))
            return []
        trashed = (item for item in self._store.trash.items([]) if item.subject.id not in ids) if trashed_too else ()
        sessions, uncited = [*self._catalog.sessions, *trashed_logs(self._store, trashed)], sorted(files)
        sources = {each.parent for each in sessions if each.seeded} | {each.parent for each in leaving}
        lineage = of_lost_sources([*sessions, *leaving])
        sources |= {relative.id for each in leaving for relative in lineage.relatives(each)}
        for each in sessions:
            if uncited and each.id not in ids and (each.seeded or each.id in sources):
                cited = announced_keys(each)
                uncited = [file for file in uncited if cited is not None and file.key not in cited]
        turns = (item for item in self._store.trash.items([]) if item.kind is Kind.TURNS and item.subject.id not in ids)
        saved = mentions_at(slot for item in turns for slot in log_slots(self._store, item))
        returning = set(map(spill.key_of, saved.notices))
        return [file for file in uncited if file.key not in returning]


def _as_one(changes: Changes) -> SpillFile:
    """The whole folder, which leaves and returns like a file."""
    return SpillFile(changes.path, measure(changes.path)[0], changes.tagged_ms, changes.folder, changes.path.name)
