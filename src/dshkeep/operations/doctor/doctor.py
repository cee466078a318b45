"""`doctor`: what stops DSH from listing, loading or running sessions, and the plan that mends it."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from dshkeep.dsh.home import EDITABLE_FORMATS, id_of_folder, log_format, project_name
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.profile.configuration import STORAGES
from dshkeep.dsh.repair.inspection import Inspected
from dshkeep.dsh.repair.salvage import salvage
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Subject
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.request import Request
from dshkeep.operations.doctor.ownership import closed_to_owner
from dshkeep.operations.doctor.sessions import Patients, Report
from dshkeep.operations.doctor.stores import check_membership, check_registry
from dshkeep.operations.doctor.swaps import inspect_all, swap
from dshkeep.operations.gc.generations import continued_log_remarks
from dshkeep.operations.install.profiles import missing_engines


def examine(store: Store, typed: Sequence[str] = (), *, fixing: bool = False) -> Report:
    """Of the whole home, or of the sessions named."""
    told: list[Problem] = []
    with store.telling(told.append):
        report = _examine(store, typed, fixing)
    failures = set(map(repr, report.plan.skipped))
    notes = {repr(note): note for note in (*report.notes, *told) if note.code != "stray-log"}
    report.notes = [note for key, note in notes.items() if key not in failures]
    return report


def _examine(store: Store, typed: Sequence[str], fixing: bool) -> Report:
    store.refresh(thoroughly=True)
    catalog = store.catalog
    only = set(map(Ids(catalog.by_id).resolve, typed))
    chosen = [session for session in catalog.sessions if not only or session.id in only]
    report = Report(Plan("repair"), [], [each for each in catalog.remarks if each.code != "stray-log"])
    report.notes += [remark for session in chosen for remark in continued_log_remarks(session)]
    report.plan.skipped.extend(catalog.doubts)
    strays = [] if only else [str(each.details["path"]) for each in catalog.remarks if each.code == "stray-log"]
    paths = (path for session in chosen if session.log and session.problem != SQLITE for path in session.log_paths())
    logs = list(inspect_all(store, sorted([*paths, *strays])).values())
    by_id = defaultdict(list)
    for log in logs:
        if log.version <= max(EDITABLE_FORMATS) and (log.header or _find_header(store, log, logs, report)):
            by_id[(log.header or {})["id"]].append(log)
    # The note on the SQLite store stands for all of its sessions.
    closed = {each.id: each.refusal for each in chosen if each.refusal}
    refusals = [refusal for refusal in closed.values() if only or refusal.code != "in-sqlite"]
    (report.plan.skipped if fixing and only else report.notes).extend(refusals)
    packed = Counter(name.endswith(".zstd") for name in (*strays, *(each.log for each in catalog.sessions if each.log)))
    patients = Patients(
        store, report, by_id.keys(), compressed=packed[True] >= packed[False], named=fixing and bool(only)
    )
    for id in sorted(by_id.keys() - closed.keys()):
        patients.check(id, by_id[id])
    patients.finish()
    if not catalog.doubt(STORAGES) and check_registry(store, Report(Plan("repair"), [], []) if only else report):
        check_membership(store, report, only)
    report.plan.skipped.extend(() if only else [*missing_engines(store.home), *closed_to_owner(store.home)])
    _check_workspaces(report, {session.id: session for session in chosen}.values())
    report.plan.take.sort(key=lambda family: family.items[0].subject.id)
    return report


class Fix(Request, frozen=True, tag="repair"):
    ids: tuple[str, ...] = ()

    def plan(self, store: Store) -> Plan:
        report = examine(store, self.ids, fixing=True)
        report.plan.remarks.extend([*report.fixable, *report.notes])
        return report.plan


def _check_workspaces(report: Report, sessions: Iterable[Session]) -> None:
    by_folder = defaultdict(list)
    for session in sessions:
        by_folder[session.cwd or ""].append(session)
    by_folder.pop("", None)
    for path, theirs in sorted(by_folder.items()):
        if os.name != "nt" and not os.path.isabs(path):
            report.plan.skipped.append(Problem("foreign-workspace", path=path, count=len(theirs)))
        elif not os.path.isdir(path):
            report.notes.append(Problem("project-gone", path=path, count=len(theirs)))
        elif count := _older_than_empty_folder(path, theirs):
            report.notes.append(Problem("project-empty", path=path, count=count))


def _older_than_empty_folder(path: str, sessions: list[Session]) -> int:
    """DSH makes the folder of the project last used again if it has been renamed, so it is empty rather than gone."""
    with suppress(OSError):
        if not os.listdir(path):
            return sum(session.last_active < os.stat(path).st_mtime * 1000 for session in sessions)
    return 0


def _find_header(store: Store, log: Inspected, logs: list[Inspected], report: Report) -> bool:
    """Gives `log` the header that it has lost, or reports why not."""
    path = Path(log.path)
    is_stray = path.parents[2] != store.home.sessions
    try:
        found = salvage(log.path)
    except (OSError, ValueError) as error:
        report.plan.skipped.append(Problem("beyond-repair", path=log.path, cause=cause_of(error)))
        return False
    if found.header and {"id", "version", "createdAt"} <= found.header.keys():
        log.header = found.header
    elif is_stray:
        report.fixable.append(Problem("stray-file", path=log.path))
        report.plan.take.append(swap(store, Kind.REPAIR, Subject.data(path.name), [path], ReplaceFiles()))
    elif not path.stat().st_size:
        report.notes.append(Problem("empty-log", path=log.path))
    elif found.rows and log.version in EDITABLE_FORMATS and (header := _header(store, path, found.rows, logs)):
        log.header = header
    else:
        report.plan.skipped.append(Problem("beyond-repair", path=log.path, cause=log.fault))
    return log.header is not None


def _header(store: Store, path: Path, rows: list[Json], logs: list[Inspected]) -> Json | None:
    """A lost header, rebuilt from the cache, the neighbours and the rows. None if the workspace is unsure."""
    id = id_of_folder(path.parent.name)
    try:
        identity = read_json((store.home.caches / f"{path.parent.name}.json").read_bytes())["record"]["identity"]
    except (OSError, ValueError, KeyError, TypeError):
        identity = {}
    known = {identity["cwd"]} if "cwd" in identity else {log.header.get("cwd") for log in logs if log.header}
    fitting = [cwd for cwd in known if project_name(cwd) == path.parents[1].name]
    if len(fitting) != 1:
        return None
    created = identity.get("createdAt", rows[0].get("time", 0))
    header = {"type": "session", "version": log_format(path.name), "id": id, "createdAt": created, "cwd": fitting[0]}
    header |= {"isSeeded": False, "delegationDepth": 0}
    marks = [row["data"].get("sessionId") for row in rows if row["type"].endswith("/delivery-accepted")]
    if parent := next((log.header for log in logs if id in log.children), None):
        depth = parent["delegationDepth"] + 1
        header |= {"parentSession": parent["id"], "origin": "subagent", "delegationDepth": depth}
    elif sources := [other for other in marks if other != id]:
        header["parentSession"] = sources[-1]
    return {key: value for key, value in header.items() if value is not None}
