"""A plan is data: items that go to the trash, come back from it, or are destroyed. Making one only reads."""

from __future__ import annotations

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh.session import Session
from dshkeep.dsh.stores import PINNED
from dshkeep.engine.trash import Item, Subject
from dshkeep.errors import Problem


class Family(Struct, frozen=True):
    """Items that leave together, under the locks of their sessions, parents first."""

    items: list[Item]
    sessions: list[Session] = field(default_factory=list)
    open: tuple[str, ...] = ()
    """The sessions that DSH must first let go of."""


class Copy(Struct, frozen=True):
    """Another session whose log repeats text that is being destroyed."""

    subject: Subject
    relation: str
    trashed: bool = False


class Plan(Struct, frozen=True):
    verb: str
    take: list[Family] = field(default_factory=list)
    restore: list[Item] = field(default_factory=list)
    destroy: list[Item] = field(default_factory=list)
    permanent: bool = False
    """What is taken is destroyed at once."""
    undoes: str | None = None
    keep_listed: bool = False
    keep_cache: bool = False
    stops: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    """Asked for, but not possible now."""
    spared: list[Problem] = field(default_factory=list)
    """Matched by a filter, but protected."""
    remarks: list[Problem] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)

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
    def digest(self) -> str:
        """Equal for two plans that do the same thing to the same conversations."""
        import hashlib

        moving_on = {id for family in self.take for id in family.open}
        items = sorted(jsonio.encode(_essence(item, item.subject.id in moving_on)) for item in self.items)
        return hashlib.sha256(b"\n".join([f"{self.verb} {self.permanent}".encode(), *items])).hexdigest()


def _essence(item: Item, is_open: bool) -> object:
    pinned = item.marks is not None and PINNED in item.marks.lists
    # An open session may be writing all the while, and could never be deleted if that counted.
    activity = 0 if is_open else item.subject.last_active
    return item.key, item.kind, item.subject.id, activity, pinned, item.folder and item.folder.path


class Outcome(Struct, frozen=True):
    plan: Plan
    operation: str | None = None
    pending: list[Problem] = field(default_factory=list)
    """Done as far as it can be now; a later run does the rest."""
    unreached: list[Problem] = field(default_factory=list)
    """Not done."""

    @property
    def complete(self) -> bool:
        return not (self.plan.skipped or self.unreached)
