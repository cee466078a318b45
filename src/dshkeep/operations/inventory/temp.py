"""What DSH leaves in the temp folder: whose each file is, and which may leave with a session."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from dshkeep.dsh import spill
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.dsh.spill import SpillFile
from dshkeep.engine.lineage import of_lost_sources
from dshkeep.engine.shared_spills import trashed_logs
from dshkeep.engine.store import Store
from dshkeep.errors import Problem


class TempFiles:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._catalog = store.catalog
        self.remarks: list[Problem] = []
        """Why files that would have left stay."""

    @cached_property
    def files(self) -> list[SpillFile]:
        """Those that can be found without reading every log."""
        return spill.spill_files(self._store.home.temp)

    def everything(self) -> dict[SpillFile, str | None]:
        """Every file that may hold this home's text, with its session where that is known."""
        owners = {file: id for id, files in self._by_session.items() for file in files}
        return {file: owners.get(file) for file in self.files}

    @cached_property
    def _by_session(self) -> dict[str, list[SpillFile]]:
        return spill.by_session(self.files, self._catalog.sessions)

    def of(self, id: str) -> list[SpillFile]:
        """What the session produced."""
        return self._by_session.get(id, [])

    def leaving(self, logs: Iterable[Session], ids: Collection[str], *, for_good: bool) -> dict[SpillFile, str]:
        """The files that go with the sessions `ids`, each with its session. `logs` are theirs, where we have any."""
        if not self.files:
            return {}
        leaving = list(logs)
        folders = {spill.folder_name(id): id for id in ids}
        owners = {file: folders[file.folder] for file in self.files if file.folder in folders}
        # A fork also cites its source's files; they are the fork's once the source has gone.
        produced = {file for id, files in self._by_session.items() if id not in ids for file in files}
        loose = {file.path.name: file for file in self.files if file not in produced and file not in owners}
        for session in leaving if loose else ():
            for name in (spill.cited_names(session) or set()) & loose.keys():
                owners.setdefault(loose[name], session.id)
        return {file: owners[file] for file in self._cited_by_no_survivor(owners, leaving, ids, trashed_too=for_good)}

    def leaving_with_turns(self, session: Session, names: Collection[str]) -> list[SpillFile]:
        """The spilled output called `names`, unless another session needs it."""
        files = [file for file in self.files if file.path.name in names] if names else []
        return self._cited_by_no_survivor(files, [session], {session.id}, trashed_too=True)

    def _cited_by_no_survivor(
        self, files: Collection[SpillFile], leaving: Sequence[Session], ids: Collection[str], *, trashed_too: bool
    ) -> list[SpillFile]:
        """Only a session that was seeded, or that seeded another, can share rows with those leaving."""
        if not files:
            return []
        # A session that was born in the SQLite store has no log that would tell what it has inherited.
        if any(each.problem == SQLITE and not each.log for each in self._catalog.sessions):
            self.remarks.append(Problem("sqlite-keeps-spills", count=len(files)))
            return []
        trashed = (item for item in self._store.trash.items([]) if item.subject.id not in ids) if trashed_too else ()
        sessions, uncited = [*self._catalog.sessions, *trashed_logs(self._store, trashed)], sorted(files)
        sources = {each.parent for each in sessions if each.seeded} | {each.parent for each in leaving}
        lineage = of_lost_sources([*sessions, *leaving])
        sources |= {relative.id for each in leaving for relative in lineage.relatives(each)}
        for each in sessions:
            if uncited and each.id not in ids and (each.seeded or each.id in sources):
                cited = spill.cited_names(each)
                uncited = [file for file in uncited if cited is not None and file.path.name not in cited]
        return uncited
