"""Everything that is private to a session, gathered into a trash item."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from dshkeep.dsh import legacy, spill
from dshkeep.dsh.session import Session
from dshkeep.engine.disk import measure
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.operations.survey import Survey


class Belongings:
    """Finds the parts of many sessions at once, reading each shared file one time."""

    def __init__(
        self, survey: Survey, leaving: Sequence[Session], gone: Sequence[Subject] = (), *, keep_cache: bool = False
    ) -> None:
        self._survey = survey
        self._home = survey.store.home
        ids = {session.id for session in leaving} | {subject.id for subject in gone}
        self._marks = survey.stores.marks(ids, survey.store.absent_marks())
        self._parts: dict[str, list[Part]] = defaultdict(list)
        if not keep_cache:
            self._add_caches({each.id: each.created for each in (*leaving, *gone)})  # type: ignore[attr-defined]
            self._add_legacy_entries(ids)
        self._add_spills(leaving, ids)

    def of_session(self, session: Session) -> Item:
        folder = Part("folder", self._home.portable(session.folder), session.size, session.files)
        # With one id in two folders, the first takes what they share.
        parts, marks = self._parts.pop(session.id, ()), self._marks.pop(session.id, None)
        return Item("session", self._survey.subject(session), (folder, *parts), marks)

    def residue(self, subject: Subject) -> Item | None:
        """What is still outside the trash of a session whose folder has gone."""
        parts, marks = self._parts.pop(subject.id, ()), self._marks.pop(subject.id, None)
        return (
            Item("files", subject, tuple(parts), marks) if parts or (marks and (marks.lists or marks.tasks)) else None
        )

    def _add_file(self, id: str, role: str, path: Path) -> None:
        self._parts[id].append(Part(role, self._home.portable(path), *measure(path)))

    def _add_caches(self, created: dict[str, int]) -> None:
        caches = self._survey.caches
        unfinished = caches.unfinished_by_creation()
        if unfinished:
            for session in self._survey.catalog.sessions:
                if session.id not in created:
                    unfinished.pop(session.created, None)
        for id, time in created.items():
            paths = set(map(Path, caches.by_id.get(id, ())))
            if id in self._survey.residents and (last := self._home.caches / f"{id}.json").parent == self._home.caches:
                paths.add(last)  # DSH writes it as it lets go.
            for path in (*sorted(paths), *unfinished.pop(time, ())):
                self._add_file(id, "cache", path)

    def _add_legacy_entries(self, ids: Collection[str]) -> None:
        for path in (self._home.storages / name for name in legacy.FILE_NAMES):
            table = legacy.read_table(path) if ids else None
            for index, entry in enumerate(table.entries if table else ()):
                if entry.key in ids:
                    self._parts[entry.key].append(
                        Part("legacy", self._home.portable(path), entry.end - entry.start, files=0, entry=index)
                    )

    def _add_spills(self, leaving: Sequence[Session], ids: Collection[str]) -> None:
        survey = self._survey
        if not survey.spills:
            return
        folders = {spill.folder_name(id): id for id in ids}
        owners = {file: folders[file.folder] for file in survey.spills if file.folder in folders}
        # A fork also cites its source's files; they are the fork's once the source has gone.
        produced = {file for id in survey.catalog.by_id for file in survey.own_spills(id) if id not in ids}
        loose = {file.path.name: file for file in survey.spills if file not in produced and file not in owners}
        for session in leaving if loose else ():
            for name in (spill.cited_names(session) or set()) & loose.keys():
                owners.setdefault(loose[name], session.id)
        for survivor in self._relatives(leaving, ids) if owners else ():
            cited = spill.cited_names(survivor)
            owners = {file: id for file, id in owners.items() if cited is not None and file.path.name not in cited}
        for file, id in sorted(owners.items()):
            self._add_file(id, "spill", file.path)

    def _relatives(self, leaving: Sequence[Session], ids: Collection[str]) -> list[Session]:
        """Survivors that may share rows with those leaving: all that were seeded, and all that seeded another."""
        sessions = self._survey.catalog.sessions
        sources = {each.parent for each in sessions if each.seeded} | {each.parent for each in leaving}
        return [each for each in sessions if each.id not in ids and (each.seeded or each.id in sources)]
