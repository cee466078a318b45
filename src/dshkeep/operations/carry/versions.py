"""What an import does with a session of which some version is here, or once was.

A version that is kept beside another gets an id that ends in the *stem* of the original's. By that, any home knows the
versions of one conversation, so a version that travels back is not taken for a new one.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Container, Sequence
from itertools import count
from typing import Literal, NamedTuple

from dshkeep.dsh.log.course import Course, deleted_turns, holds, parting, whole_turns
from dshkeep.engine.kinds import Kind
from dshkeep.engine.store import Store

_DELETING = ("rm", "retention", "purge", "undo")
_BESIDE = re.compile(r"(?:session-)?[0-9a-f]{8}-[0-9a-f]{4}-8[0-9a-f]{3}-8[0-9a-f]{3}-([0-9a-f]{12})")


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def stem_of(id: str) -> str:
    return found[1] if (found := _BESIDE.fullmatch(id)) else _hashed(id)[:12]


class Version(NamedTuple):
    id: str
    course: Course


class Verdict(NamedTuple):
    deed: Literal["new", "forward", "beside", "same", "deleted", "turn-deleted", "erased"]
    id: str
    """The one that it has here, or will have."""


class Past:
    """What the user has removed here. The history has ids and no text, so an erase counts for all of a log."""

    def __init__(self, store: Store) -> None:
        history, deleted, erased = store.journal.history([]), set[str](), set[str]()
        imports = {each.id for each in history if each.verb == "import"}
        undone = {each.undoes for each in history}
        taken_back = {each.id for each in history if each.undoes in imports}
        for operation in history:
            ids = set(operation.sessions)
            if operation.verb == "erase":
                erased |= ids
            elif operation.verb == "import" and operation.id not in undone:
                deleted -= ids  # The user named them, and so knows that they are back.
                erased -= ids
            elif operation.verb in _DELETING and operation.taken and operation.id not in taken_back:
                deleted |= ids
            elif operation.verb in ("undo", "restore") and not operation.taken:
                deleted -= ids
        trashed = (item for item in store.trashed() if item.kind is Kind.SESSION)
        deleted |= {item.subject.id for item in trashed if item.operation not in taken_back}
        self.deleted = set(map(stem_of, deleted - store.catalog.by_id.keys()))
        self.erased = set(map(stem_of, erased))


def judge(theirs: Version, ours: Sequence[Version], past: Past, taken: Container[str], *, is_named: bool) -> Verdict:
    """`ours` are the versions here with the same stem. `taken` are the ids that are in use."""
    ours = sorted(ours, key=lambda each: (each.id != theirs.id, each.id))
    stem, course = stem_of(theirs.id), theirs.course
    hollow = set[tuple[int, int]]().union(*(deleted_turns(each.course) for each in ours))
    returning = (hollow & whole_turns(course)).difference(*(whole_turns(each.course) for each in ours))
    if not (is_named and returning) and (same := next((each for each in ours if holds(each.course, course)), None)):
        return Verdict("same", same.id)
    if not is_named and (returning or stem in past.erased):
        return Verdict("turn-deleted" if returning else "erased", theirs.id)
    for each in ours:
        # A turn that was deleted there is still wanted here.
        if holds(course, each.course) and deleted_turns(course).isdisjoint(whole_turns(each.course)):
            return Verdict("forward", each.id)
    if stem in past.deleted and not is_named:
        return Verdict("deleted", theirs.id)
    if theirs.id not in taken:
        return Verdict("new", theirs.id)
    where = parting(course, ours[0].course if ours else [])
    ids = (_beside(theirs.id, stem, f"{where}/{attempt}") for attempt in count())
    return Verdict("beside", next(id for id in ids if id not in taken))


def _beside(id: str, stem: str, where: str) -> str:
    digits, prefix = _hashed(f"{stem}/{where}"), "session-" if id.startswith("session-") else ""
    return f"{prefix}{digits[:8]}-{digits[8:12]}-8{digits[12:15]}-8{digits[15:18]}-{stem}"
