"""A plan is data: items that go to the trash, come back from it, or are destroyed. Making one only reads."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import PINNED
from dshkeep.engine.kinds import Kind, OnPurge
from dshkeep.engine.trash import Item, Subject
from dshkeep.errors import Problem

Relation = Literal["fork", "parent", "source", "subagent", "reference", "shared", "text", "written"]


class Family(Struct, frozen=True):
    """Items that leave together, under the locks of their sessions, parents first."""

    items: list[Item]
    sessions: list[Session] = field(default_factory=list)
    open: tuple[str, ...] = ()
    """The sessions that DSH must first let go of."""


class Copy(Struct, frozen=True):
    """Another session whose log repeats text that is being destroyed."""

    subject: Subject
    relation: Relation
    trashed: bool = False


class Category(Struct, frozen=True):
    kind: str
    count: int
    bytes: int
    optional: bool
    chosen: bool


class Label(Struct):
    """What an attachment goes by, as far as that is known."""

    name: str | None
    is_upload: bool
    session: str | None = None
    title: str | None = None


class Plan(Struct, frozen=True):
    verb: str
    take: list[Family] = field(default_factory=list)
    restore: list[Item] = field(default_factory=list)
    destroy: list[Item] = field(default_factory=list)
    permanent: bool = False
    """What is taken is destroyed at once."""
    undoes: str | None = None
    automatic: bool = False
    keep_listed: bool = False
    keep_cache: bool = False
    warnings: list[Problem] = field(default_factory=list)
    """What the user may not have meant to choose. Shown before all else."""
    stops: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    """Asked for, but not possible now."""
    spared: list[Problem] = field(default_factory=list)
    """Matched by a filter, but protected."""
    remarks: list[Problem] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)
    categories: list[Category] = field(default_factory=list)
    attached: dict[str, int] = field(default_factory=dict)
    """By an item's key, or else its session's id: the bytes of the attachments that count in its size, but stay put."""
    labels: dict[str, Label] = field(default_factory=dict)
    """By SHA-256, for the items that are attachments."""
    supply: Callable[[list[Item]], None] | None = None
    """Writes the files that the edits of the taken items put in place, once those are in the journal."""

    @property
    def taken(self) -> list[Item]:
        return [item for family in self.take for item in family.items]

    @property
    def sessions(self) -> list[Session]:
        return [session for family in self.take for session in family.sessions]

    @property
    def items(self) -> list[Item]:
        return [*self.taken, *self.restore, *self.destroy]

    @property
    def counted(self) -> list[Item]:
        """The items that it is measured by. What a purge only moves to the trash is not freed."""
        if self.take and self.restore:  # An import is taken back. Its own items would name each session again.
            return self.taken + [item for item in self.restore if item.kind is not Kind.IMPORTED]
        return [item for item in self.items if item.key or not self.permanent or self.destroys(item)]

    @property
    def digest(self) -> str:
        """Two hashes with a colon between: of what the plan does, and of when its sessions were last active."""
        items = sorted(self.items, key=lambda item: (item.key, item.subject.id, item.kind))
        deeds = _hashed([self.verb, self.permanent, *map(_essence, items)])
        # A busy session writes all the while, and could never be deleted if that counted.
        return f"{deeds}:{'' if self.stops else _hashed([item.subject.last_active for item in items])}"

    def destroys(self, taken: Item) -> bool:
        """Whether an item that it takes goes for good. An attachment that a DSH may need waits in the trash."""
        return taken.kind.on_purge is OnPurge.AT_ONCE or (self.permanent and taken.kind is not Kind.FREED)

    def matches(self, shown: str) -> bool:
        (deeds, progress), (shown_deeds, _, shown_progress) = self.digest.split(":"), shown.partition(":")
        return deeds == shown_deeds and (progress == shown_progress or not progress or not shown_progress)


def _hashed(value: object) -> str:
    import hashlib

    return hashlib.sha256(jsonio.encode(value)).hexdigest()[:32]


def _essence(item: Item) -> object:
    pinned = item.marks is not None and PINNED in item.marks.lists
    # Of a session only the folder counts, since its other files come and go as DSH works.
    paths = [part.path for part in item.parts if part.role == "folder" or item.kind is not Kind.SESSION]
    return item.key, item.kind, item.subject.id, pinned, paths, item.edit


class Outcome(Struct, frozen=True):
    plan: Plan
    operation: str | None = None
    pending: list[Problem] = field(default_factory=list)
    """Done as far as it can be now; a later run does the rest."""
    unreached: list[Problem] = field(default_factory=list)
    """Not done."""
    copies: list[Copy] = field(default_factory=list)
    """The sessions in which the check after a purge found some of the text."""

    @property
    def complete(self) -> bool:
        return not (self.plan.skipped or self.unreached)
