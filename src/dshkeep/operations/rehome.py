"""`mv`: give the sessions of a project that has moved its new folder."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import structs

from dshkeep import jsonio
from dshkeep.dsh.home import absolute
from dshkeep.dsh.inspection import Inspected
from dshkeep.dsh.remaking import Recipe, moved_path
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import Marks
from dshkeep.engine import scratch
from dshkeep.engine.edits.repair import Repair
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.filters import Filters, select
from dshkeep.operations.survey import Survey
from dshkeep.operations.swaps import inspect_all, proper_path, swap


def plan_rehoming(store: Store, old: str, new: str, ids: Sequence[str] = ()) -> Plan:
    if not old.strip():
        raise BadUsage("empty-filter", option="OLD")
    if not new.strip() or not (folder := absolute(new.strip()).resolve()).is_dir():
        raise Problem("no-folder", path=new)
    survey = Survey(store)
    catalog = survey.catalog
    chosen = select(survey, Filters(workspace=old), map(survey.find, ids) if ids else None)
    if not chosen or len(chosen) < len(set(ids)):
        raise Problem("not-in-workspace", path=old)
    if store.hosts.any_unmanaged():
        raise Problem("quit-dsh-first")
    chosen.sort(key=lambda session: session.is_subagent)
    moving = {member.id: (member, top.cwd or "") for top in chosen for member in catalog.with_subagents(top)}
    homes = ((session, moved_path(session.cwd or "", was, str(folder))) for session, was in moving.values())
    leaving = [(session, cwd) for session, cwd in homes if cwd != session.cwd]
    marks = survey.stores.marks([session.id for session, _ in leaving])
    logs = inspect_all(store, (path for session, _ in leaving for path in session.log_paths()))
    records = scratch.scratches(store.home)
    take = [_moved(survey, each, cwd, marks[each.id], logs, records.get(each.id)) for each, cwd in leaving]
    return Plan("mv", take=take)


def _moved(
    survey: Survey,
    session: Session,
    cwd: str,
    marks: Marks,
    inspected: Mapping[str, Inspected],
    record: scratch.Scratch | None,
) -> Family:
    store, named, recipes = survey.store, {"id": session.id, "title": session.title}, []
    if refusal := store.hosts.edit_refusal(session):
        raise refusal
    if session.problem == "newer-format":
        raise Problem("newer-format", **named, found=session.format)
    folder = Path(session.folder)
    logs = sorted(session.log_paths())
    for log in (inspected[path] for path in logs):
        if log.fault or not log.header or len(survey.catalog.folders_of(session.id)) > 1:
            raise Problem("repair-first", **named)
        target = proper_path(store, header := log.header | {"cwd": cwd}, log.is_compressed)
        if target.parent != folder and os.path.lexists(target.parent):
            raise Problem("session-exists", **named, path=str(target.parent))
        recipes.append(Recipe(store.home.portable(target), store.home.portable(log.path), header))
    repair = Repair(recipes)
    if not session.is_subagent:
        repair.joins, repair.marks = cwd, marks
    # Two paths can be spelled as one project folder.
    stays = any(store.home.locate(recipe.path).parent == folder for recipe in recipes)
    originals = list(map(Path, logs)) if stays else [folder]
    if record:
        followed = structs.replace(record, workspace=cwd, folder=str(Path(cwd, scratch.PARENT, record.path.name)))
        if followed.is_there:  # Its scratch folder has moved with the project.
            originals.append(path := scratch.record_path(store.home, record))
            repair.texts[store.home.portable(path)] = jsonio.encode(followed).decode()
    return swap(store, "moved", survey.subject(session), originals, repair)
