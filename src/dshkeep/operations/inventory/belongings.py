"""Everything that is private to a session, gathered into a trash item."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain
from pathlib import Path

from dshkeep.dsh.content import claim_of, has_own_turns
from dshkeep.dsh.home import LOCK_NAME
from dshkeep.dsh.session import Session
from dshkeep.engine.kinds import Kind
from dshkeep.engine.scratch import of_other_homes, scratches
from dshkeep.engine.shared_spills import trashed_logs
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.inventory.holdings import Holding, Inventory
from dshkeep.operations.scratch.gc import unkept_remarks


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
        store, inventory = survey.store, Inventory(survey.store, gone) if gone else survey.inventory
        ids = {session.id for session in leaving} | {subject.id for subject in gone}
        self._marks = survey.stores.marks(ids, store.absent_marks())
        held = {
            id: [each for each in inventory.of(id, caches=not keep_cache) if ids.issuperset(each.owners)] for id in ids
        }
        for id in () if keep_cache else ids & survey.residents.keys():
            # DSH writes a last cache record as it lets go.
            if (last := store.home.cache_of(id)) and not any(each.path == str(last) for each in held[id]):
                held[id].append(Holding("cache", str(last)))
        for file, id in inventory.temp.leaving(
            chain(leaving, trashed_logs(store, trashed)), ids, for_good=for_good
        ).items():
            held[id].append(Holding("spill", str(file.path)))
        self._parts = defaultdict(list, {id: list(map(inventory.part, holdings)) for id, holdings in held.items()})
        self.remarks = list(inventory.temp.remarks)
        titles = {each.id: each.title for each in leaving}
        for id, record in scratches(store.home).items():
            if id in ids and record.is_unseen:
                self.remarks.append(Problem("scratch-unseen", id=id, title=titles.get(id), path=record.workspace))
            elif id in ids:
                self.remarks += unkept_remarks(store, record, titles.get(id))
        self.remarks += [
            Problem("scratch-of-other-home", id=id, title=titles.get(id), path=record.folder)
            for id, record in of_other_homes(store.home).items()
            if id in ids and record.is_there
        ]

    def of_session(self, session: Session) -> Item:
        folder = Part("folder", self._survey.store.home.portable(session.folder), session.size, session.files)
        # With one id in two folders, the first takes what they share.
        parts, marks = self._parts.pop(session.id, ()), self._marks.pop(session.id, None)
        return Item(Kind.SESSION, self._survey.subject(session), (folder, *parts), marks)

    def residue(self, subject: Subject) -> Item | None:
        """What is still outside the trash of a session whose folder has gone."""
        parts, marks = self._parts.pop(subject.id, ()), self._marks.pop(subject.id, None)
        return (
            Item(Kind.FILES, subject, tuple(parts), marks)
            if parts or (marks and (marks.lists or marks.tasks))
            else None
        )


def spills_only_of(survey: Survey, session: Session, names: Collection[str]) -> list[Part]:
    files = survey.inventory.temp.leaving_with_turns(session, names)
    return [survey.inventory.part(Holding("spill", str(file.path))) for file in files]


def older_copies(survey: Survey, session: Session) -> tuple[tuple[Part, ...], list[Problem]]:
    """What repeats the session's text, but is not what DSH goes by: old logs, unfinished writes, cache backups.

    A copy that has turns of its own is more than a repeat. It stays, and is named.
    """
    inventory, current = survey.inventory, (session.log_path, str(survey.store.home.cache_of(session.id)))
    inside = (str(path) for path in sorted(Path(session.folder).iterdir()) if path.name != LOCK_NAME)
    holdings = [Holding("generation", path) for path in inside if path not in current and _is_a_copy(path, session)]
    outside = (each for each in inventory.of(session.id) if each.role in ("cache", "legacy", "stray"))
    holdings += [each for each in outside if each.owners == (session.id,) and each.path not in current]
    logs = (each.path for each in holdings if each.role in ("generation", "stray"))
    kept = [path for path in logs if has_own_turns(path, session.log_path or os.devnull)]
    remarks = [Problem("copy-has-own-turns", path=path) for path in kept]
    return tuple(inventory.part(each) for each in holdings if each.path not in kept), remarks


def _is_a_copy(path: str, session: Session) -> bool:
    claim = claim_of(path)
    is_its_own = claim is not None and claim.created == session.created and claim.id in (session.id, None)
    return is_its_own or (claim is None and os.path.basename(path).startswith("session."))
