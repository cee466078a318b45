"""Finding the conversation to read: in DSH's store, or else in the trash."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from io import FileIO
from typing import NamedTuple

from msgspec import Struct

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.reader import LogReader
from dshkeep.dsh.session import SQLITE, Session, is_unchanged, read_folder
from dshkeep.dsh.stores import ARCHIVED
from dshkeep.dsh.times import moment
from dshkeep.engine.kinds import OnSearch
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Subject
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.trash.items import find_items

_LONGEST_WRITE_SECONDS = 10


class Conversation(Struct):
    id: str
    title: str | None
    """A subagent's label, if it has one."""
    kind: str
    parent: str | None
    parent_title: str | None
    root: str
    """The session in which DSH's page shows this one: itself, unless it is a subagent."""
    archived: bool
    """Whether `root` is."""
    item: str | None
    """Its key, if it is in the trash."""
    deleted_turns: tuple[int, ...]
    """If the item holds only these turns of the session."""
    workspace: str | None
    created: datetime
    last_active: datetime


class Source(NamedTuple):
    about: Conversation
    session: Session
    """In the trash, only what its folder shows."""
    item: Item | None = None

    def problem(self, code: str, **details: object) -> Problem:
        return Problem(code, id=self.about.id, title=self.about.title, **details)

    @contextmanager
    def opened(self) -> Iterator[FileIO]:
        if (path := self.session.log_path) is None:
            raise self.problem("sqlite-not-read" if self.session.problem == SQLITE else "nothing-to-read")
        try:
            if not stat.S_ISREG(os.lstat(path).st_mode):
                raise self.problem("not-read", cause="the log is not a regular file")
            log = FileIO(path)
        except OSError as error:
            raise self.problem("not-read", cause=cause_of(error)) from None
        with log:
            yield log

    @contextmanager
    def reader(self) -> Iterator[LogReader]:
        with self.opened() as log:
            yield LogReader(log, saved_rows=bool(self.about.deleted_turns))

    def caveats(self) -> list[Problem]:
        """Why the log may not be the whole conversation."""
        codes = {SQLITE: "sqlite-older-log", "newer-format": "read-newer"}
        if code := codes.get(self.session.problem or ""):
            return [self.problem(code)]
        with self.opened() as log:
            is_at_rest = time.time() - os.fstat(log.fileno()).st_mtime > _LONGEST_WRITE_SECONDS
            return [self.problem("read-cut-short")] if is_at_rest and frames.ends_torn(log) else []


def find_source(store: Store, typed: str, key: str | None = None, *, fresh: bool = True) -> Source:
    """`typed` is an id, or what names an item in the trash. `fresh` looks for a new title or a migrated log."""
    survey = Survey(store, lenient=True)
    if key is not None:
        if not (items := list(filter(_is_readable, store.trash.find([key] if _is_key(store, key) else [])))):
            raise Problem("not-in-trash", text=key)
        return source_in_trash(survey, items[0])
    try:
        session = survey.find(typed)
    except Problem as problem:
        if problem.code == "unknown-id" and (item := _named_item(store.trashed(), typed)):
            return source_in_trash(survey, item)
        raise
    if fresh and not store.hurried and not is_unchanged(session):
        store.refresh(session)
        return find_source(store, session.id, fresh=False)
    return Source(_about(survey, survey.subject(session)), session)


def _is_key(store: Store, key: str) -> bool:
    return key.partition(".")[0] in store.trash.operations()


def _is_whole(item: Item) -> bool:
    return item.kind.on_search is OnSearch.LOGS and item.folder is not None


def _is_readable(item: Item) -> bool:
    return _is_whole(item) or (item.kind.on_search is OnSearch.ROWS and item.part("rows") is not None)


def _named_item(trashed: Sequence[Item], typed: str) -> Item | None:
    """An id means the session that was deleted last. An operation means its one conversation, apart from subagents."""
    try:
        groups = find_items(list(filter(_is_readable, trashed)), [typed])
    except Problem as problem:
        if problem.code == "not-in-trash":
            return None
        raise
    named = [max(reversed(group), key=_is_whole) for group in groups]
    ids = {item.subject.id for item in named}
    if len(tops := [item for item in named if item.subject.owner not in ids] or named) > 1:
        raise Problem("ambiguous-id", text=typed, count=len(tops), candidates=[item.key for item in tops[:5]])
    return tops[0]


def source_in_trash(survey: Survey, item: Item) -> Source:
    trash, about = survey.store.trash, _about(survey, item.subject, item)
    if item.folder:
        return Source(about, read_folder(str(trash.slot(item, item.folder))), item)
    from dshkeep.engine.edits.turns import DeleteTurns  # Late, since it brings all the editing code.

    about.deleted_turns = DeleteTurns.of(item).turns
    notes = trash.notes(item)
    return Source(about, Session(str(notes.parent), about.id, log=notes.name), item)


def _about(survey: Survey, subject: Subject, item: Item | None = None) -> Conversation:
    present = survey.catalog.by_id
    may_be_trashed = subject.parent and (item or subject.parent not in present)
    trashed = {each.subject.id: each for each in survey.store.trashed() if _is_whole(each)} if may_be_trashed else {}

    def relative(id: str | None) -> Subject | None:
        if id and id in present:
            return survey.subject(present[id])
        return trashed[id].subject if id and id in trashed else None

    root, seen = subject, {subject.id}
    while (owner := relative(root.owner)) and owner.id not in seen:
        seen.add((root := owner).id)
    # The registry has forgotten a trashed session, but its item has not.
    holder = item if root is subject else None if root.id in present else trashed[root.id]
    marks = holder.marks if holder else None
    archived = root.id in survey.archived or bool(marks and ARCHIVED in marks.lists and not marks.unarchive)
    parent = relative(subject.parent)
    return Conversation(
        subject.id,
        subject.label or subject.title,
        subject.kind,
        subject.parent,
        (parent.label or parent.title) if parent else None,
        root.id,
        archived,
        item.key if item else None,
        (),
        subject.workspace,
        moment(subject.created),
        moment(subject.last_active),
    )
