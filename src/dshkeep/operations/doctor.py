"""`doctor`: what stops DSH from listing, loading or running sessions, and the plan that mends it."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from dshkeep.dsh.home import NEWEST_FORMAT, id_of_folder, project_name
from dshkeep.dsh.inspection import Inspected
from dshkeep.dsh.log import Json, read_json
from dshkeep.dsh.salvage import salvage
from dshkeep.engine.edits.repair import Repair
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Subject
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.doctor_sessions import Patients, Report
from dshkeep.operations.doctor_stores import check_membership, check_registry
from dshkeep.operations.swaps import inspect_all, swap


def examine(store: Store) -> Report:
    store.refresh(thoroughly=True)
    report = Report(Plan("repair"), [], [each for each in store.catalog.remarks if each.code != "stray-log"])
    logs = list(inspect_all(store, sorted(_log_files(store))).values())
    by_id = defaultdict(list)
    for log in logs:
        if log.version > NEWEST_FORMAT:
            continue
        if log.header or _find_header(store, log, logs, report):
            by_id[(log.header or {})["id"]].append(log)
    newer = {id: each for id, each in store.catalog.by_id.items() if each.problem == "newer-format"}
    report.notes += [Problem("newer-format", id=id, title=each.title, found=each.format) for id, each in newer.items()]
    kinds = Counter(log.is_compressed for log in logs)
    patients = Patients(store, report, by_id.keys(), compressed=kinds[True] >= kinds[False])
    for id in by_id.keys() - newer.keys():
        patients.check(id, by_id[id])
    patients.finish()
    if check_registry(store, report):
        check_membership(store, report)
    homes = Counter(session.cwd for session in store.catalog.by_id.values() if session.cwd)
    gone = ((path, count) for path, count in sorted(homes.items()) if not os.path.isdir(path))
    report.notes += [Problem("project-gone", path=path, count=count) for path, count in gone]
    report.plan.take.sort(key=lambda family: family.items[0].subject.id)
    return report


def plan_repair(store: Store) -> Plan:
    report = examine(store)
    report.plan.remarks.extend([*report.fixable, *report.notes])
    return report.plan


def _log_files(store: Store) -> Iterator[str]:
    yield from (path for session in store.catalog.sessions if session.log for path in session.log_paths())
    yield from (str(each.details["path"]) for each in store.catalog.remarks if each.code == "stray-log")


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
        report.plan.take.append(swap(store, "repair", Subject.data(path.name), [path], Repair()))
    elif not path.stat().st_size:
        report.notes.append(Problem("empty-log", path=log.path))
    elif found.rows and log.version == NEWEST_FORMAT and (header := _header(store, path, found.rows, logs)):
        log.header = header
    else:
        report.plan.skipped.append(Problem("beyond-repair", path=log.path, cause=log.fault))
    return log.header is not None


def _header(store: Store, path: Path, rows: list[Json], logs: list[Inspected]) -> Json | None:
    """From the cache, the neighbours and the rows. Without the exact workspace there is none."""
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
    header = {"type": "session", "version": NEWEST_FORMAT, "id": id, "createdAt": created, "cwd": fitting[0]}
    header |= {"isSeeded": False, "delegationDepth": 0}
    marks = [row["data"].get("sessionId") for row in rows if row["type"].endswith("/delivery-accepted")]
    if parent := next((log.header for log in logs if id in log.children), None):
        depth = parent["delegationDepth"] + 1
        header |= {"parentSession": parent["id"], "origin": "subagent", "delegationDepth": depth}
    elif sources := [other for other in marks if other != id]:
        header["parentSession"] = sources[-1]
    return {key: value for key, value in header.items() if value is not None}
