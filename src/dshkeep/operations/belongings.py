"""Everything that is private to a session, gathered into a trash item."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from dshkeep.dsh import legacy, spill
from dshkeep.dsh.home import LOCK_NAME, Home
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.engine.disk import measure
from dshkeep.engine.lineage import of_lost_sources
from dshkeep.engine.scratch import scratches
from dshkeep.engine.shared_spills import trashed_logs
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.collect_scratch import scratch_parts, unkept_remarks
from dshkeep.operations.survey import Survey


class Belongings:
    """Finds the parts of many sessions at once, reading each shared file one time."""

    def __init__(
        self,
        survey: Survey,
        leaving: Sequence[Session],
        gone: Sequence[Subject] = (),
        trashed: Sequence[Item] = (),
        *,
        keep_cache: bool = False,
        for_good: bool = False,
    ) -> None:
        """`trashed` holds the logs of the `gone`, as far as we have them."""
        self._survey = survey
        self._home = survey.store.home
        ids = {session.id for session in leaving} | {subject.id for subject in gone}
        self._marks = survey.stores.marks(ids, survey.store.absent_marks())
        self._parts: dict[str, list[Part]] = defaultdict(list)
        if not keep_cache:
            self._add_caches({each.id: each.created for each in (*leaving, *gone)})  # type: ignore[attr-defined]
            for id, part in _legacy_entries(self._home, ids):
                self._parts[id].append(part)
        self.remarks: list[Problem] = []
        self._add_spills(chain(leaving, trashed_logs(survey.store, trashed)), ids, for_good=for_good)
        for id in ids if (self._home.root / "office-kit").is_dir() else ():
            if (converted := spill.converted_documents(self._home, id)).is_dir():
                self._add_file(id, "converted", converted)
        titles = {each.id: each.title for each in leaving}
        for id, record in scratches(self._home).items():
            if id in ids:
                self._parts[id] += scratch_parts(survey.store, record)
                self.remarks += unkept_remarks(survey.store, record, titles.get(id))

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
        self._parts[id].append(_file(self._home, role, path))

    def _add_caches(self, created: dict[str, int]) -> None:
        caches = self._survey.caches
        unfinished = caches.unfinished_by_creation()
        if unfinished:
            for session in self._survey.catalog.sessions:
                if session.id not in created:
                    unfinished.pop(session.created, None)
        for id, time in created.items():
            paths = set(map(Path, caches.by_id.get(id, ())))
            if id in self._survey.residents and (last := self._home.cache_of(id)):
                paths.add(last)  # DSH writes it as it lets go.
            for path in (*sorted(paths), *unfinished.pop(time, ())):
                self._add_file(id, "cache", path)

    def _add_spills(self, logs: Iterable[Session], ids: Collection[str], *, for_good: bool) -> None:
        survey = self._survey
        if not survey.spills:
            return
        leaving = list(logs)
        folders = {spill.folder_name(id): id for id in ids}
        owners = {file: folders[file.folder] for file in survey.spills if file.folder in folders}
        # A fork also cites its source's files; they are the fork's once the source has gone.
        produced = {file for id in survey.catalog.by_id for file in survey.own_spills(id) if id not in ids}
        loose = {file.path.name: file for file in survey.spills if file not in produced and file not in owners}
        for session in leaving if loose else ():
            for name in (spill.cited_names(session) or set()) & loose.keys():
                owners.setdefault(loose[name], session.id)
        if owners and _may_have_unread_forks(survey):
            self.remarks.append(Problem("sqlite-keeps-spills", count=len(owners)))
        for file in _cited_by_no_survivor(survey, owners, leaving, ids, trashed_too=for_good):
            self._add_file(owners[file], "spill", file.path)


def _file(home: Home, role: str, path: Path) -> Part:
    return Part(role, home.portable(path), *measure(path))


def _legacy_entries(home: Home, ids: Collection[str]) -> Iterator[tuple[str, Part]]:
    for path in (home.storages / name for name in legacy.FILE_NAMES):
        table = legacy.read_table(path) if ids else None
        for index, entry in enumerate(table.entries if table else ()):
            if entry.key in ids:
                yield entry.key, Part("legacy", home.portable(path), entry.end - entry.start, files=0, entry=index)


def _may_have_unread_forks(survey: Survey) -> bool:
    """A session that was born in the SQLite store has no log that would tell what it has inherited."""
    return any(each.problem == SQLITE and not each.log for each in survey.catalog.sessions)


def _cited_by_no_survivor(
    survey: Survey,
    files: Collection[spill.SpillFile],
    leaving: Sequence[Session],
    ids: Collection[str],
    *,
    trashed_too: bool,
) -> list[spill.SpillFile]:
    """Only a session that was seeded, or that seeded another, can share rows with those leaving."""
    if _may_have_unread_forks(survey):
        return []
    trashed = (item for item in survey.store.trash.items([]) if item.subject.id not in ids) if trashed_too else ()
    sessions, uncited = [*survey.catalog.sessions, *trashed_logs(survey.store, trashed if files else ())], sorted(files)
    sources = {each.parent for each in sessions if each.seeded} | {each.parent for each in leaving}
    lineage = of_lost_sources([*sessions, *leaving] if files else [])
    sources |= {relative.id for each in leaving for relative in lineage.relatives(each)}
    for each in sessions:
        if uncited and each.id not in ids and (each.seeded or each.id in sources):
            cited = spill.cited_names(each)
            uncited = [file for file in uncited if cited is not None and file.path.name not in cited]
    return uncited


def spills_only_of(survey: Survey, session: Session, names: Collection[str]) -> list[Part]:
    """The spilled output called `names`, unless another session needs it."""
    files = [file for file in survey.spills if file.path.name in names] if names else []
    uncited = _cited_by_no_survivor(survey, files, [session], {session.id}, trashed_too=True)
    return [_file(survey.store.home, "spill", file.path) for file in uncited]


def older_copies(survey: Survey, session: Session) -> tuple[Part, ...]:
    """What repeats the session's text, but is not what DSH goes by: old logs, unfinished writes, cache backups."""
    home, caches = survey.store.home, survey.caches
    logs = [path for path in Path(session.folder).iterdir() if path.name.startswith("session.")]
    backups = [Path(entry) for entry in caches.by_id.get(session.id, ()) if not entry.name.endswith(".json")]
    return (
        *(_file(home, "generation", path) for path in sorted(logs) if path.name not in (session.log, LOCK_NAME)),
        *(_file(home, "cache", path) for path in (*backups, *caches.unfinished_by_creation().get(session.created, ()))),
        *(part for _, part in _legacy_entries(home, {session.id})),
    )
