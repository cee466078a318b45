"""`mv`: give the sessions of a project that has moved its new folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from dshkeep.dsh.home import absolute
from dshkeep.dsh.log.rules import SETTING_TYPES
from dshkeep.dsh.repair.inspection import Inspected
from dshkeep.dsh.repair.recipe import Recipe, moved_path
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import WORKSPACE, Marks
from dshkeep.engine import scratch
from dshkeep.engine.edits.replace_files import ReplaceFiles, Repointing
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Subject
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.filters import Filters, select
from dshkeep.operations.common.request import Request
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.common.workspaces import workspace_key
from dshkeep.operations.doctor.swaps import inspect_all, proper_path, swap


class Move(Request, frozen=True, tag="mv"):
    old: str
    new: str
    ids: tuple[str, ...] = ()

    def plan(self, store: Store) -> Plan:
        old, new, ids = self.old, self.new, self.ids
        if not old.strip():
            raise BadUsage("empty-filter", option="OLD")
        if not new.strip() or not (folder := absolute(new.strip()).resolve()).is_dir():
            raise Problem("no-folder", path=new)
        survey = Survey(store)
        catalog, folder = survey.catalog, _as_dsh_spells(survey, folder)
        chosen = select(survey, Filters(workspace=old), map(survey.find, ids) if ids else None)
        records = scratch.scratches(store.home)
        theirs = {member.id for top in chosen for member in catalog.with_subagents(top)}
        left = [] if ids else _left_behind([each for id, each in records.items() if id not in theirs], old, folder)
        if not (chosen or left) or len(chosen) < len(set(ids)):
            raise Problem("not-in-workspace", path=old)
        if store.hosts.any_unmanaged():
            raise Problem("quit-dsh-first")
        chosen.sort(key=lambda session: session.is_subagent)
        tops = {member.id: top for top in reversed(chosen) for member in catalog.with_subagents(top)}
        members = {member.id: member for top in chosen for member in catalog.with_subagents(top)}
        homes = ((each, moved_path(each.cwd or "", tops[id].cwd or "", str(folder))) for id, each in members.items())
        leaving = [(session, cwd) for session, cwd in homes if cwd != session.cwd]
        logs = inspect_all(store, (path for session, _ in leaving for path in session.log_paths()))
        refusals = ((tops[each.id].id, _immovable(survey, each, logs.get(each.log_path or ""))) for each, _ in leaving)
        skipped = {top: refusal for top, refusal in refusals if refusal}
        leaving = [(session, cwd) for session, cwd in leaving if tops[session.id].id not in skipped]
        if len(skipped) == 1 and not (leaving or left):
            raise next(iter(skipped.values()))
        marks = survey.stores.marks([session.id for session, _ in leaving])
        # Moving a few sessions does not say that the project has moved, so a folder that is not found may still exist.
        records = {id: each for id, each in records.items() if not ids or each.moved_to(str(folder)).is_there}
        take = [_moved(survey, each, cwd, marks[each.id], logs, records.get(each.id)) for each, cwd in leaving]
        take += [_record_alone(survey, record, str(folder)) for record in left]
        remarks = [remark for each, _ in leaving for remark in _rows_with_the_path(each, logs.get(each.log_path or ""))]
        return Plan("mv", take=take, skipped=list(skipped.values()), remarks=remarks)


def _left_behind(records: Sequence[scratch.Scratch], old: str, new: Path) -> list[scratch.Scratch]:
    """The records that name `old`, although their folders are no longer there."""
    if (key := workspace_key(old.strip())) == workspace_key(str(new)):
        return []
    return [each for each in records if workspace_key(each.workspace) == key and not each.is_there]


def _record_alone(survey: Survey, record: scratch.Scratch, new: str) -> Family:
    session, repair = survey.catalog.by_id.get(record.session), ReplaceFiles()
    subject = Subject(record.session, session.title if session else None, created=session.created if session else 0)
    return swap(survey.store, Kind.MOVED, subject, _follow(survey.store, record, new, repair), repair)


def _follow(store: Store, record: scratch.Scratch, new: str, repair: ReplaceFiles) -> list[Path]:
    """Have the record follow its folder. Returns its path, for the trash, if the folder is in neither place."""
    path, has_moved = scratch.record_path(store.home, record), record.moved_to(new).is_there
    if has_moved or not record.is_there:
        repair.scratch = Repointing(store.home.portable(path), record.workspace, new)
    return [] if has_moved or record.is_there else [path]


def _immovable(survey: Survey, session: Session, log: Inspected | None) -> Problem | None:
    """A newer DSH may take the session's folder from a row that we do not know."""
    types = log.naming_workspace if log else {}
    if needed := sorted(kind for kind, is_ignorable in types.items() if not is_ignorable and kind not in SETTING_TYPES):
        return Problem("move-past-unknown-rows", id=session.id, title=session.title, types=needed, lasting=True)
    return session.refusal or survey.stores.refusal(session.id, session.title, schedules_too=False)


def _as_dsh_spells(survey: Survey, folder: Path) -> Path:
    """Another spelling of a folder that DSH lists would become a second workspace."""
    paths = (name.removeprefix(WORKSPACE) for name in survey.stores.lists if name.startswith(WORKSPACE))
    same = (
        path for path in paths if path == os.path.realpath(path) and workspace_key(path) == workspace_key(str(folder))
    )
    return Path(next(same, folder))


def _rows_with_the_path(session: Session, log: Inspected | None) -> Iterator[Problem]:
    named, types = {"id": session.id, "title": session.title}, log.naming_workspace if log else {}
    if followed := sorted(SETTING_TYPES & types.keys()):
        yield Problem("rows-follow-move", **named, types=followed)
    if staying := sorted(types.keys() - SETTING_TYPES):
        yield Problem("rows-keep-path", **named, types=staying)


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
    folder = Path(session.folder)
    logs = sorted(session.log_paths())
    for log in (inspected[path] for path in logs):
        if log.fault or not log.header or len(survey.catalog.folders_of(session.id)) > 1:
            raise Problem("repair-first", **named)
        target = proper_path(store, header := log.header | {"cwd": cwd}, log.is_compressed, folder)
        if target.parent != folder and os.path.lexists(target.parent):
            raise Problem("session-exists", **named, path=str(target.parent))
        recipes.append(Recipe(store.home.portable(target), store.home.portable(log.path), header))
    repair = ReplaceFiles(recipes)
    if not session.is_subagent:
        repair.joins, repair.marks = cwd, marks
    # Two paths can be spelled as one project folder.
    stays = any(store.home.locate(recipe.path).parent == folder for recipe in recipes)
    originals = list(map(Path, logs)) if stays else [folder]
    if record:
        originals += _follow(store, record, cwd, repair)
    return swap(store, Kind.MOVED, survey.subject(session), originals, repair)
