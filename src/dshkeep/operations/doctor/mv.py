"""`mv`: give the sessions of a project that has moved its new folder."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from dshkeep.dsh.home import absolute
from dshkeep.dsh.log.rules import SETTING_TYPES
from dshkeep.dsh.repair.inspection import Inspected
from dshkeep.dsh.repair.recipe import Recipe, moved_path
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import WORKSPACE, Marks, Workspace
from dshkeep.engine import scratch
from dshkeep.engine.edits.replace_files import ReplaceFiles, Repointing
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Subject
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.carry.mapping import below, typed_prefix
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
        among = list(map(survey.find, ids)) if ids else catalog.sessions
        chosen = select(survey, Filters(workspace=old), among)
        records = scratch.scratches(store.home)
        places = {each.cwd or "": str(folder) for each in chosen}
        started_in = {each.cwd for each in among if each.cwd and not each.is_subagent} - places.keys()
        nested = _nested(survey, started_in | {each.workspace for each in records.values() if not ids}, old, folder)
        absent = {path: nested.pop(path) for path in sorted(nested) if not os.path.isdir(nested[path])}
        chosen += [each for each in among if each.cwd in nested and not each.is_subagent]
        places |= nested
        theirs = {member.id for top in chosen for member in catalog.with_subagents(top)}
        others = [] if ids else [each for id, each in records.items() if id not in theirs]
        left = [(each, str(folder)) for each in _left_behind(others, old, folder)]
        left += [(each, nested[each.workspace]) for each in others if each.workspace in nested and not each.is_there]
        staying = [Problem("workspace-stays", path=path, target=absent[path]) for path in absent if path in started_in]
        if not (chosen or left) or len(chosen) < len(set(ids)):
            raise staying[0] if staying else Problem("not-in-workspace", path=old)
        if store.hosts.any_unmanaged():
            raise Problem("quit-dsh-first")
        chosen.sort(key=lambda session: session.is_subagent)
        tops = {member.id: top for top in reversed(chosen) for member in catalog.with_subagents(top)}
        members = {member.id: member for top in chosen for member in catalog.with_subagents(top)}
        roots = {id: top.cwd or "" for id, top in tops.items()}
        homes = ((each, moved_path(each.cwd or "", roots[id], places[roots[id]])) for id, each in members.items())
        leaving = [(session, cwd) for session, cwd in homes if cwd != session.cwd]
        logs = inspect_all(store, (path for session, _ in leaving for path in session.log_paths()))
        refusals = ((tops[each.id].id, _immovable(survey, each, logs.get(each.log_path or ""))) for each, _ in leaving)
        skipped = {top: refusal for top, refusal in refusals if refusal}
        leaving = [(session, cwd) for session, cwd in leaving if tops[session.id].id not in skipped]
        if len(skipped) == 1 and not (leaving or left):
            raise next(iter(skipped.values()))
        marks = survey.stores.marks([session.id for session, _ in leaving])
        # Moving a few sessions does not say that the project has moved, so a folder that is not found may still exist.
        if ids:
            records = {id: it for id, it in records.items() if id in roots and it.moved_to(places[roots[id]]).is_there}
        vacated = _vacated(survey, {session.id for session, _ in leaving})
        take = [
            _moved(survey, each, cwd, marks[each.id], vacated.get(each.id), logs, records.get(each.id))
            for each, cwd in leaving
        ]
        take += [_record_alone(survey, record, place) for record, place in left]
        remarks = [remark for each, _ in leaving for remark in _rows_with_the_path(each, logs.get(each.log_path or ""))]
        return Plan("mv", take=take, skipped=list(skipped.values()), remarks=staying + remarks)


def _nested(survey: Survey, paths: Iterable[str], old: str, new: Path) -> dict[str, str]:
    """The new place of each of `paths` that lies deeper in `old`."""
    prefix = typed_prefix(old.strip())
    is_going_deeper = bool(below(str(new), prefix))
    return {
        path: str(_as_dsh_spells(survey, new.joinpath(*rest).resolve()))
        for path in paths
        if (rest := below(path, prefix) or below(path, os.path.realpath(prefix)))
        and not (is_going_deeper and below(path, str(new)) is not None)
    }


def _vacated(survey: Survey, leaving: set[str]) -> dict[str, Workspace]:
    """By session, its workspace, if all that it lists are leaving. One that the trash has a session of stays."""
    stores, found = survey.stores, dict[str, Workspace]()
    needed = {name for marks in survey.store.absent_marks() for name in marks.lists}
    for name, members in stores.lists.items():
        is_left = name.startswith(WORKSPACE) and name not in needed and leaving.issuperset(members)
        if is_left and (workspace := stores.workspace(name.removeprefix(WORKSPACE))):
            found |= dict.fromkeys(members, workspace)
    return found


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
    vacates: Workspace | None,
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
    # A registry that DSH has built from the logs lists subagents too.
    if not session.is_subagent or (any(name.startswith(WORKSPACE) for name in marks.lists) and os.path.isdir(cwd)):
        repair.joins, repair.marks, repair.vacates = cwd, marks, vacates
        repair.opens = WORKSPACE + cwd not in survey.stores.lists
    # Two paths can be spelled as one project folder.
    stays = any(store.home.locate(recipe.path).parent == folder for recipe in recipes)
    originals = list(map(Path, logs)) if stays else [folder]
    if record:
        originals += _follow(store, record, cwd, repair)
    return swap(store, Kind.MOVED, survey.subject(session), originals, repair)
