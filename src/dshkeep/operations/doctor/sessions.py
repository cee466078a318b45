"""The doctor's look at each session: where its logs lie, whether they load, and whether its images are there."""

from __future__ import annotations

import itertools
import os
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache, partial
from pathlib import Path

from msgspec import Struct, structs

from dshkeep.dsh import attachments
from dshkeep.dsh.home import EDITABLE_FORMATS, log_format
from dshkeep.dsh.log.cited import read_cited
from dshkeep.dsh.log.older import runs
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.rules import NEWER_TYPES, is_unknown
from dshkeep.dsh.log.validation import unknown_members
from dshkeep.dsh.repair.inspection import Inspected
from dshkeep.dsh.repair.rebuild import Loss, repaired
from dshkeep.dsh.repair.recipe import Recipe
from dshkeep.dsh.repair.renumber import is_closer
from dshkeep.dsh.repair.salvage import Salvage, salvage
from dshkeep.engine import absence
from dshkeep.engine.edits.replace_files import ReplaceFiles
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Plan
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Subject
from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.doctor.swaps import proper_path, swap
from dshkeep.operations.doctor.unknown_rows import Judge
from dshkeep.operations.trash.turn_copies import still_hollow


class Report(Struct):
    """Damage is what is `fixable`, and what the plan has `skipped`."""

    plan: Plan
    fixable: list[Problem]
    notes: list[Problem]


class Patients:
    def __init__(self, store: Store, report: Report, ids: Collection[str], *, compressed: bool, named: bool) -> None:
        """`named`: the user has named the sessions, and so asks for the repairs that we would not risk unasked."""
        self._judge, self._is_named = Judge(store.home), named
        self._store, self._report, self._compressed = store, report, compressed
        trashed = store.trashed()
        self._known = {
            *ids,
            *store.hosts.residents(),
            *(item.subject.id for item in trashed if item.kind is Kind.SESSION),
        }
        objects = ((item, part) for item in trashed for part in item.parts if part.role == "object")
        self._spares = {attachments.id_of_object(part.path): store.trash.slot(item, part) for item, part in objects}
        self._hollowed = still_hollow(trashed, returning=())
        self._is_intact = cache(partial(attachments.is_intact, store.home))
        self._wanted: dict[str, Path] = {}

    def check(self, id: str, logs: list[Inspected]) -> None:
        session = self._store.catalog.by_id.get(id)
        named = {"id": id, "title": (session.label or session.title) if session else None}
        case = _Case(self._store, self._compressed, named, self._renumbering)
        try:
            log = case.settle_places(logs)
            if not log.migrates:
                self._report.notes.append(Problem("cannot-migrate", **named))
            if session and session.is_unnamed_fork and self._judge.knows_no_unnamed_forks:
                self._report.notes.append(Problem("newer-fork", **named))
            if log.fault:
                case.repair(log, Problem("log-damaged", **named, cause=log.fault))
                case.findings += [Problem("turns-stranded", **named)] if id in self._hollowed else []
            elif ignored := self._to_be_ignored(log, named):
                case.repair(log, Problem("rows-made-ignorable", **named, types=ignored))
            else:
                case.tidy(log, self._dead(log), self._lost(log, case))
            if not case.originals:
                self._report.fixable += case.findings
            elif refusal := session and self._store.hosts.edit_refusal(session):
                self._report.plan.skipped.extend([*case.findings, refusal])
            else:
                subject = Survey(self._store).subject(session) if session else Subject(id)
                repair = ReplaceFiles(list(case.recipes.values()))
                self._report.plan.take.append(swap(self._store, Kind.REPAIR, subject, case.vacated(), repair))
                self._report.fixable += case.findings
        except Problem as problem:
            self._report.plan.skipped.extend([*case.findings, problem])
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            self._report.plan.skipped.append(Problem("beyond-repair", path=logs[-1].path, cause=cause_of(error)))

    def _to_be_ignored(self, log: Inspected, named: dict[str, str | None]) -> list[str]:
        """What is to be mended of a log whose only oddity is rows that we do not know. The rest is reported."""
        verdict = self._judge.verdict(log.unknown)
        mended = {*verdict.plugins, *((*verdict.doubtful, *verdict.refused) if self._is_named else ())}
        if mended:
            return sorted(mended)
        if refused := [kind for kind in verdict.refused if kind in verdict.doubtful]:
            self._report.plan.skipped.append(Problem("unknown-rows-refused", **named, types=refused, by_name=True))
        elif verdict.doubtful:
            self._report.notes.append(Problem("unknown-rows", **named, types=list(verdict.doubtful), by_name=True))
        elif verdict.refused:
            self._report.notes.append(Problem("newer-rows", **named, types=list(verdict.refused)))
        return []

    def _renumbering(self, header: Json, found: Salvage, named: dict[str, str | None]) -> tuple[str, ...]:
        """The unknown types that a rebuilt log keeps as they are. Refuses if a row may cite others by number."""
        needed = (row for row in found.rows if is_unknown(row["type"]) and "ignorable" not in row)
        unknown = {row["type"]: row["time"] if type(row.get("time")) is int else 0 for row in needed}
        verdict = self._judge.verdict(unknown | dict.fromkeys(unknown_members(header), 0))
        if (unsure := sorted({*verdict.sound, *verdict.doubtful} - NEWER_TYPES)) and not self._is_named:
            raise Problem("repair-past-unknown-rows", **named, types=unsure, by_name=True)
        return tuple(kind for kind in verdict.sound if not (self._is_named and kind in verdict.refused))

    def _dead(self, log: Inspected) -> list[str]:
        return [child for child in log.children if child not in self._known and self._store.catalog.is_gone(child)]

    def _lost(self, log: Inspected, case: _Case) -> list[str]:
        lost: list[str] = []
        missing = [id for id in log.images if not self._is_intact(id)]
        doubt = absence.of_images(self._store.home) if missing else None
        if doubt and not doubt.details.get("waivable"):
            return []  # Listing the sessions has already told the user why.
        for id in missing:
            if (spare := self._spares.get(id)) and spare.is_file() and attachments.id_of_file(spare) == id:
                self._wanted[id] = spare
                case.findings.append(
                    Problem("image-in-trash", **case.named, attachment=id, files=_image_names(log, [id]))
                )
            else:
                lost.append(id)
        if lost and doubt and not self._is_named:
            self._report.plan.skipped.append(Problem(doubt.code, **doubt.details, **case.named, by_name=True))
            return []
        return lost

    def finish(self) -> None:
        home = self._store.home
        for id, spare in self._wanted.items():
            if target := attachments.object_path(home, id):
                repair = ReplaceFiles([Recipe(home.portable(target), home.portable(spare))])
                altered = [target] if os.path.lexists(target) else []
                self._report.plan.take.append(swap(self._store, Kind.REPAIR, Subject.data(id[:19]), altered, repair))


def _image_names(log: Inspected, ids: list[str]) -> list[str]:
    """One that the log gives no name goes by the order in which the log first cites them."""
    names = cited.names or {} if (cited := read_cited(log.path)) else {}
    called = {f"sha256:{digest}": name or f"#{place}" for place, (digest, name) in enumerate(names.items(), 1)}
    return [called.get(id, id) for id in ids]


class _Case:
    """The fix for one id, as it is put together."""

    def __init__(
        self,
        store: Store,
        compressed: bool,
        named: dict[str, str | None],
        renumbering: Callable[[Json, Salvage, dict[str, str | None]], tuple[str, ...]],
    ) -> None:
        self._store, self._compressed, self.named, self._renumbering = store, compressed, named, renumbering
        self.findings: list[Problem] = []
        self.originals: set[Path] = set()
        self.recipes: dict[str, Recipe] = {}
        self._numbers = itertools.count(2)

    def _target(self, log: Inspected) -> Path:
        return proper_path(self._store, log.header or {}, self._compressed, Path(log.path).parent)

    def _remake(self, log: Inspected, **changes: object) -> None:
        portable = self._store.home.portable
        recipe = self.recipes.get(log.path) or Recipe(portable(self._target(log)), portable(log.path), log.header)
        self.recipes[log.path] = structs.replace(recipe, **changes)
        self.originals.add(Path(log.path))

    def settle_places(self, logs: list[Inspected]) -> Inspected:
        """Returns the log that the session goes on in."""
        by_version = defaultdict(list)
        for log in logs:
            by_version[log.version].append(log)
        kept = [self._fullest(copies) for _, copies in sorted(by_version.items())]
        home = {key: value for key, value in (kept[-1].header or {}).items() if key == "cwd"}
        for log in kept:
            log.header = (log.header or {}) | home  # All generations of one id must lie in one folder.
            if (path := Path(log.path)) != (target := self._target(log)):
                if target.exists() and target not in self.originals:
                    raise ValueError(f"{target} holds another session")
                code = "mixed-compression" if log.is_compressed != self._compressed else "misnamed-log"
                code = code if path.parent == target.parent else "misplaced-log"
                self.findings.append(Problem(code, **self.named, path=log.path, target=str(target)))
                self._remake(log)
        return kept[-1]

    def _fullest(self, copies: list[Inspected]) -> Inspected:
        if len(copies) == 1:
            return copies[0]
        rows = {log.path: _content(log) for log in copies}
        best = max(copies, key=lambda log: (len(rows[log.path]), not log.fault, Path(log.path) == self._target(log)))
        for log in (log for log in copies if log is not best):
            self.originals.add(Path(log.path))
            if rows[log.path] <= rows[best.path]:
                self.findings.append(Problem("needless-copy", **self.named, path=log.path))
                continue
            log.header = self._with_new_id(log)
            self.findings.append(Problem("diverged-copy", **self.named, path=log.path, new=log.header["id"]))
            if log.fault:
                self.repair(log, Problem("log-damaged", **self.named, cause=log.fault))
            elif log.version in EDITABLE_FORMATS:
                # Rows that record a message's delivery name the old id, so DSH would refuse them. A rebuild drops them.
                self._remake(log, repair=True, also_known=self._renumbering(log.header, salvage(log.path), self.named))
            else:
                self._remake(log)
        return best

    def repair(self, log: Inspected, finding: Problem) -> None:
        found = salvage(log.path)
        also_known: tuple[str, ...] = ()
        if log.version in EDITABLE_FORMATS:
            also_known = self._renumbering(log.header or {}, found, self.named)
            loss, forks = repaired(log.header or {}, found, also_known)[1], 0
        else:
            loss, forks = Loss(found.unreadable_bytes, [], {}, 0), len(runs(found.rows)) - 1
        self.findings.append(finding)
        dropped = [f"{count} {kind}" for kind, count in loss.dropped.items()]
        losses: dict[str, dict[str, object]] = {
            "lost-bytes": {"count": loss.unreadable_bytes},
            "lost-rows": {"seqs": loss.missing_seqs},
            "lost-content": {"rows": dropped},
            "lost-results": {"count": loss.unanswered_calls},
        }
        self.findings += [Problem(code, **self.named, **each) for code, each in losses.items() if all(each.values())]
        self._remake(log, repair=True, also_known=also_known)
        for run in range(1, forks + 1):
            header = self._with_new_id(log)
            self.findings.append(Problem("overtaken-turns", **self.named, new=header["id"]))
            path = self._store.home.portable(proper_path(self._store, header, self._compressed))
            self.recipes[path] = structs.replace(self.recipes[log.path], path=path, header=header, run=run)

    def _with_new_id(self, log: Inspected) -> Json:
        headers = ((log.header or {}) | {"id": f"{self.named['id']}-{number}"} for number in self._numbers)
        return next(header for header in headers if header["id"] not in self._store.catalog.by_id)

    def tidy(self, log: Inspected, dead: list[str], lost: list[str]) -> None:
        if dead:
            self.findings.append(Problem("dead-subagents", **self.named, children=dead))
        if lost:
            self.findings.append(Problem("images-gone", **self.named, attachments=lost, files=_image_names(log, lost)))
        if dead or lost:
            self._remake(log, unlist=tuple(dead), offload=tuple(lost))

    def vacated(self) -> set[Path]:
        """The originals, or the whole folder where no log stays or arrives."""
        home = self._store.home
        arrivals = {home.locate(recipe.path).parent for recipe in self.recipes.values()}

        def is_left(folder: Path) -> bool:
            logs = {path for path in folder.iterdir() if log_format(path.name) is not None}
            return folder.parents[1] == home.sessions and folder not in arrivals and logs <= self.originals

        return {path.parent if is_left(path.parent) else path for path in self.originals}


def _content(log: Inspected) -> set[bytes]:
    return {as_node_writes(row) for row in salvage(log.path).rows if not is_closer(row)}
