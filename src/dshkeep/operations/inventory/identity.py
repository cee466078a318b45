"""The one rule for "the same session"."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from dshkeep.engine.kinds import Kind
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Subject


class Identities:
    """An id names a session, except that DSH's SDK lets a new session take the id of an old one.

    Only then does the creation time decide. It cannot decide alone: an item may lack it, or have a guessed one, as
    when it was made of a log without a header.
    """

    def __init__(self, store: Store, trashed: Sequence[Item]) -> None:
        self._created: dict[str, set[int]] = defaultdict(set)
        for session in store.catalog.sessions:
            self._created[session.id].add(session.created)
        for subject in (item.subject for item in trashed if item.kind is Kind.SESSION):
            self._created[subject.id].add(subject.created)

    def is_about(self, item: Item, session: Subject) -> bool:
        if item.subject.id != session.id:
            return False
        return item.subject.created == session.created or self._created[session.id] <= {session.created}
