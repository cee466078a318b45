"""The doctor's look at `workspace.json`."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Collection

from dshkeep.dsh.stores import WORKSPACE, Stores, unknown_version
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.kinds import Kind
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Subject
from dshkeep.errors import Problem
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.doctor.sessions import Report
from dshkeep.operations.doctor.swaps import swap


def check_registry(store: Store, report: Report) -> bool:
    """Whether the file is sound."""
    path = store.home.storages / "workspace.json"
    try:
        stores = Stores(store.home.storages)
    except Problem as problem:
        if problem.code != "store-unreadable" or problem.details["path"] != str(path) or not os.access(path, os.R_OK):
            report.plan.skipped.append(problem)
            return False
        finding, text = Problem("registry-broken", path=str(path), cause=problem.details["cause"]), None
    else:
        report.notes += stores.unknown()
        if not path.exists() or unknown_version(path):
            return True
        document = json.loads(raw := path.read_bytes())
        if twice := _drop_second_homes(store, stores, document):
            finding = Problem("in-two-workspaces", ids=twice)
        elif not raw.lstrip().startswith(b"{") or b"\0" in raw:
            finding = Problem("registry-encoding", path=str(path))
        else:
            return True
        text = (as_node_writes(document, indent=2) + b"\n").decode()
    if store.hosts.connected or store.hosts.any_unmanaged():
        report.plan.skipped.extend([finding, Problem("quit-dsh-first")])
    else:
        report.fixable.append(finding)
        repair = ReplaceFiles(texts={store.home.portable(path): text} if text else {})
        report.plan.take.append(swap(store, Kind.REPAIR, Subject.data(path.name), [path], repair))
    return False


def _drop_second_homes(
    store: Store, stores: Stores, document: dict[str, dict[str, dict[str, dict[str, object]]]]
) -> list[str]:
    homes = defaultdict(list)
    for name, ids in stores.lists.items():
        if name.startswith(WORKSPACE):
            for id in ids:
                homes[id].append(name.removeprefix(WORKSPACE))
    own = {id: session.cwd for id, session in store.catalog.by_id.items()}
    kept = {id: own[id] if own.get(id) in paths else paths[0] for id, paths in homes.items() if len(paths) > 1}
    if kept:
        for workspace in document["tables"]["workspaces"].values():
            members = dict.fromkeys(stores.lists[f"{WORKSPACE}{workspace['path']}"])
            workspace["sessionIds"] = [id for id in members if kept.get(id, workspace["path"]) == workspace["path"]]
    return sorted(kept)


def check_membership(store: Store, report: Report, only: Collection[str] = ()) -> None:
    survey = Survey(store)
    stores, live = survey.stores, survey.live
    housed = {id for name, ids in stores.lists.items() if name.startswith(WORKSPACE) for id in ids}
    # DSH may be about to list a session that it has open.
    listable = (
        each for each in survey.catalog.by_id.values() if not (each.is_subagent or each.problem or each.id in live)
    )
    loose = [each for each in listable if each.id not in housed and f"{WORKSPACE}{each.cwd}" in stores.lists]
    loose = [each for each in loose if not only or each.id in only]
    marks = stores.marks([session.id for session in loose])
    for session in loose:
        report.fixable.append(Problem("ungrouped", id=session.id, title=session.title, path=session.cwd))
        repair = ReplaceFiles(joins=session.cwd, marks=marks[session.id])
        report.plan.take.append(swap(store, Kind.REPAIR, survey.subject(session), [], repair))
