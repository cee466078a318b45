"""`import`: which sessions of another home come here, and as what."""

from __future__ import annotations

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec import Struct, structs

from dshkeep.dsh.log.course import Course, read_course
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import ARCHIVED, PINNED, WORKSPACE, Marks, Position
from dshkeep.engine import scratch
from dshkeep.engine.edits.bring_in import BringIn
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Memory, Store
from dshkeep.engine.trash import Item, Part
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.carry.arrival import Arrival, Fit, default_mode, examine, is_compressing
from dshkeep.operations.carry.cargo import Cargo, cargo_of, with_subagents
from dshkeep.operations.carry.delivery import Delivery
from dshkeep.operations.carry.mapping import PathMap, absolute_here, suggestion
from dshkeep.operations.carry.skimming import read_only_these
from dshkeep.operations.carry.sources import opened
from dshkeep.operations.carry.versions import Past, Verdict, Version, judge, stem_of
from dshkeep.operations.common.filters import Filters, select, understood
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.generations import logs_replaced_by

_ARRIVING = ("new", "forward", "beside")


class Import(Request, frozen=True, tag="import"):
    source: str
    ids: tuple[str, ...] = ()
    filters: Filters = Filters()
    map: tuple[str, ...] = ()
    """Each is OLD=NEW."""
    schedules: bool = False
    piped: bool = False
    """Another program chose the ids, so they bring back nothing that was deleted here, and none selects nothing."""
    also: tuple[str, ...] = ()
    """Like `ids`, these come although they were deleted or erased here. They do not narrow the choice."""

    def plan(self, store: Store) -> Plan:
        paths = PathMap.parse(self.map)
        if self.piped and not self.ids:
            return Plan("import")
        # A home that has lost its sessions is just what a backup is for.
        if doubt := next((each for each in store.catalog.doubts if not each.details.get("waivable")), None):
            raise doubt
        with opened(store, self.source) as source:
            if os.path.realpath(source.home.sessions) == os.path.realpath(store.home.sessions):
                raise Problem("import-from-itself", lasting=True)
            source.memory = _scans.setdefault(store, {}).setdefault(source.home.sessions, Memory())
            if self.ids and not self.filters:
                read_only_these(source, self.ids)
            else:
                source.citing = not self.filters
                source.refresh(thoroughly=True)
            return _Planner(self, Survey(store), Survey(source), paths).plan()


class _Read(Struct, array_like=True):
    course: Course
    fault: str | None = None


def _read(log: str) -> _Read:
    try:
        return _Read(read_course(log))
    except (OSError, ValueError) as error:
        return _Read([], cause_of(error))


# A plan is made again before it is applied.
_scans: WeakKeyDictionary[Store, dict[Path, Memory]] = WeakKeyDictionary()
_courses = Readings(_read, _Read, lasts=lambda read: not read.fault)
_examinations = Readings(examine, Arrival, lasts=lambda each: not each.fault)


class _Coming(NamedTuple):
    session: Session
    verdict: Verdict


def _about(session: Session, code: str, **details: object) -> Problem:
    return Problem(code, id=session.id, title=session.label or session.title, **details)


class _Planner:
    def __init__(self, request: Import, here: Survey, there: Survey, paths: PathMap) -> None:
        self._request, self._here, self._there, self._paths = request, here, there, paths
        self._plan, self._store = Plan("import"), here.store
        self._mode = default_mode(here.store.home)
        self._ids: dict[str, str] = {}
        """By a session's id in the source, its id here, if that differs."""
        self._absent: set[str] = set()
        """The sessions of the source that stay out, and so keep their subagents out."""
        self._places: dict[str, str] = {}

    def plan(self) -> Plan:
        request, there = self._request, self._there
        named = list(map(there.find, request.ids))
        chosen = select(there, understood(there, request.filters, reading=True), named or None)
        sessions = with_subagents(there, chosen)
        sessions.sort(key=lambda each: (sum(1 for _ in there.catalog.owners(each)), -each.last_active, each.id))
        wanted = set() if request.piped else {each.id for each in with_subagents(there, named)}
        wanted |= {each.id for each in with_subagents(there, list(map(there.find, request.also)))}
        coming = list(self._judged(sessions, wanted))
        cargoes = cargo_of(there, [each.session for each in coming])
        fits = {
            cargo.files[0].path: self._fit(each) for each, cargo in zip(coming, cargoes, strict=True) if cargo.files
        }
        examined = _examinations.of(fits, self._store.progress)
        examined |= {log: examine(fit) for log, fit in fits.items() if examined[log].fit != fit}
        delivery = Delivery(self._store, cargoes, self._plan.remarks)
        for each, cargo in zip(coming, cargoes, strict=True):
            if self._is_owner_absent(each.session):
                continue
            if refusal := self._refusal(each, cargo, examined.get(each.session.log_path or ""), delivery):
                self._leave_out(each.session, refusal, self._plan.skipped)
            else:
                self._plan.take.append(Family([self._item(each, cargo, examined[cargo.files[0].path], delivery)]))
        self._warn_of_workspaces(sessions)
        return structs.replace(self._plan, supply=delivery.supply)

    # Which sessions come

    def _judged(self, sessions: list[Session], wanted: set[str]) -> Iterator[_Coming]:
        catalog, past = self._here.catalog, Past(self._store)
        stems = Counter(stem_of(each.id) for each in sessions)
        kin = defaultdict(list)
        for session in catalog.by_id.values():
            if (session.log or session.refusal) and (stem := stem_of(session.id)) in stems:
                kin[stem].append(session)
        compared = [each for each in sessions if (stem := stem_of(each.id)) in kin or stems[stem] > 1]
        logs = [each.log_path for group in (compared, *kin.values()) for each in group if each.log_path]
        courses, nothing = _courses.of({log: log for log in logs}, self._store.progress), _Read([])
        versions = {
            stem: {each.id: courses.get(each.log_path or "", nothing).course for each in group}
            for stem, group in kin.items()
        }
        taken = {each.id for each in catalog.sessions if each.log or each.refusal} | catalog.elsewhere
        arriving, same = set[str](), 0
        for session in sessions:
            if self._is_owner_absent(session):
                continue
            read, stem = courses.get(session.log_path or "", nothing), stem_of(session.id)
            if refusal := self._incomparable(session, read, kin.get(stem, []), courses):
                self._leave_out(session, refusal, self._plan.skipped)
                continue
            ours = [Version(*each) for each in versions.get(stem, {}).items()]
            verdict = judge(Version(session.id, read.course), ours, past, taken, is_named=session.id in wanted)
            if verdict.deed == "new" and session.id not in wanted and stem_of(session.parent or "") in past.erased:
                verdict = Verdict("erased", session.id)  # A fork or a subagent repeats what its parent was told.
            if verdict.id in arriving and verdict.deed == "forward":
                continue  # Another version takes that place now. The next import finds this one's.
            if verdict.id != session.id:
                self._ids[session.id] = verdict.id
            if verdict.deed in _ARRIVING:
                versions.setdefault(stem, {})[verdict.id] = read.course
                taken.add(verdict.id)
                arriving.add(verdict.id)
                yield _Coming(session, verdict)
            elif verdict.deed == "same":
                same += 1
            else:
                self._leave_out(session, _about(session, f"import-{verdict.deed}"), self._plan.spared)
        if same:
            self._plan.remarks.append(Problem("import-same", count=same))

    def _incomparable(
        self, session: Session, read: _Read, kin: Sequence[Session], courses: dict[str, _Read]
    ) -> Problem | None:
        if refusal := session.refusal or next(filter(None, (each.refusal for each in kin)), None):
            return refusal
        if session.id in self._here.catalog.elsewhere:
            return _about(session, "import-in-other-profile")
        if read.fault:
            return _about(session, "import-invalid", cause=read.fault)
        damaged = (each for each in kin if each.problem or courses[each.log_path or ""].fault)
        return next((_about(each, "import-onto-damaged") for each in damaged), None)

    def _is_owner_absent(self, session: Session) -> bool:
        if is_absent := session.is_subagent and session.parent in self._absent:
            self._absent.add(session.id)
        return is_absent

    def _leave_out(self, session: Session, reason: Problem, listed: list[Problem]) -> None:
        self._absent.add(session.id)
        listed.append(reason)

    def _refusal(self, coming: _Coming, cargo: Cargo, arrival: Arrival | None, delivery: Delivery) -> Problem | None:
        session, verdict = coming
        if arrival is None:
            return cargo.problems[0]
        if arrival.fault:
            return _about(session, "import-invalid", cause=arrival.fault)
        if altered := delivery.altered(cargo):
            return _about(session, "import-altered", path=altered)
        if verdict.deed == "forward":
            return self._store.hosts.edit_refusal(self._here.catalog.by_id[verdict.id])
        return None

    # What each becomes

    def _place(self, theirs: str) -> str:
        if theirs not in self._places:
            self._places[theirs] = absolute_here(self._paths(theirs))
        return self._places[theirs]

    def _fit(self, coming: _Coming) -> Fit:
        (session, verdict), catalog = coming, self._there.catalog
        cwd = session.cwd and self._place(session.cwd)
        # What goes on from a session that is here stays in its workspace, wherever that has been moved.
        original = session.id if verdict.deed == "beside" else verdict.id
        owner = self._ids.get(session.parent or "", session.parent) if session.is_subagent else None
        if (ours := self._here.catalog.by_id.get(original)) and ours.log:
            cwd = ours.cwd
        elif (ours := self._here.catalog.by_id.get(owner or "")) and (
            parent := catalog.by_id.get(session.parent or "")
        ):
            cwd = ours.cwd if parent.cwd == session.cwd else cwd
        related = (session.id, session.parent, *(each.id for each in catalog.subagents(session.id)))
        ids = {id: self._ids[id] for id in related if id in self._ids} if self._ids else {}
        return Fit(session.log_path or "", cwd, ids, is_compressing(self._store), self._mode)

    def _item(self, coming: _Coming, cargo: Cargo, arrival: Arrival, delivery: Delivery) -> Item:
        (session, verdict), home = coming, self._store.home
        subject = self._there.subject(session)
        subject.id, subject.parent = verdict.id, arrival.header.get("parentSession")
        subject.workspace = arrival.header.get("cwd")
        edit, parts = BringIn(home.portable(log := arrival.path_in(home)), arrival.steps, arrival.size), []
        ours = self._here.catalog.by_id[verdict.id] if verdict.deed == "forward" else None
        if ours:
            edit.log = home.portable(Path(ours.folder, log.name))
            cache = home.cache_of(ours.id)
            replaced = [("cache", str(cache))] if cache and cache.is_file() else []
            replaced += [("original", path) for path in logs_replaced_by(log.name, ours)]
            parts = [Part(role, home.portable(path), os.path.getsize(path)) for role, path in replaced]
        else:
            edit.marks = self._marks(cargo, verdict.id, subject.workspace)
        if verdict.deed == "beside":
            edit.beside = session.id
            self._plan.remarks.append(_about(session, "import-beside", new=verdict.id))
        tasks = cargo.marks.tasks if self._request.schedules and verdict == ("new", session.id) else []
        tasks = [task for task in tasks if task.key not in self._here.stores.tasks]
        if left := sum(task not in tasks and task.key not in self._here.stores.tasks for task in cargo.marks.tasks):
            code = "import-schedules-not-new" if self._request.schedules else "import-schedules-left"
            self._plan.remarks.append(_about(session, code, count=left))
        edit.schedules, edit.extras = len(tasks), delivery.add(cargo, arrival, tasks, ours)
        self._plan.warnings.extend(cargo.problems)
        self._plan.remarks.extend((*cargo.remarks, *_defused(session, arrival)))
        return Item(Kind.IMPORTED, subject, tuple(parts), edit=edit.stored())

    def _marks(self, cargo: Cargo, id: str, cwd: str | None) -> Marks:
        """Each goes to the end of its list, the highest index first, so they keep the order that they had."""
        lists, marks = cargo.marks.lists, Marks(id)
        marks.lists = {name: Position(-lists[name].index, None, None) for name in (PINNED, ARCHIVED) if name in lists}
        if cwd and not cargo.session.is_subagent and os.path.isdir(cwd) and Path(cwd).parent.name != scratch.PARENT:
            index = next((at.index for name, at in lists.items() if name.startswith(WORKSPACE)), len(self._plan.take))
            marks.lists[WORKSPACE + os.path.realpath(cwd)] = Position(-index, None, None)
        return marks

    def _warn_of_workspaces(self, sessions: list[Session]) -> None:
        theirs = {self._ids.get(each.id, each.id): each.cwd for each in sessions if each.cwd}
        missing = Counter(
            _project(cwd)
            for item in self._plan.taken
            if not (item.parts or item.subject.owner)
            and (cwd := theirs.get(item.subject.id))
            and not os.path.isdir(_project(item.subject.workspace or ""))
        )
        known = {each.cwd for each in self._here.catalog.sessions if each.cwd}
        for path, count in sorted(missing.items()):
            guess = suggestion(path, known)
            code = "workspace-maybe-elsewhere" if guess else "workspace-not-here"
            warning = Problem(code, path=path, suggestion=guess, count=count)
            if (mapped := self._paths(path)) != path:
                warning = Problem("workspace-mapped-nowhere", **warning.details, target=mapped)
            self._plan.warnings.append(warning)
        self._plan.warnings.extend(
            Problem("import-map-unused", path=old) for old in self._paths.unused(theirs.values())
        )


def _project(cwd: str) -> str:
    """In the default workspace, a session starts in its scratch folder."""
    return re.sub(rf"[\\/]{re.escape(scratch.PARENT)}[\\/][^\\/]+$", "", cwd)


def _defused(session: Session, arrival: Arrival) -> Iterator[Problem]:
    if arrival.held:
        yield _about(session, "import-queue-held", count=arrival.held)
    if arrival.lowered:
        yield _about(session, "import-access-lowered")
    if arrival.unknown:
        yield _about(session, "import-needs-newer-dsh", types=arrival.unknown)
