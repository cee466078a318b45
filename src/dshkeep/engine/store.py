"""One home, opened: DSH's sessions and stores, and our trash and journal beside them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from dshkeep.dsh import attachments
from dshkeep.dsh.home import Home
from dshkeep.dsh.lock import try_lock
from dshkeep.dsh.session import Session, is_unchanged
from dshkeep.dsh.stamps import stamp_of
from dshkeep.dsh.stores import Marks
from dshkeep.engine import index, pending
from dshkeep.engine.catalog import Catalog, scan
from dshkeep.engine.disk import Disk
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.engine.journal import Journal
from dshkeep.engine.trash import Item, Trash
from dshkeep.errors import Problem, cause_of

_LOCK_PATIENCE_SECONDS = 60
# Below this, reading the logs again costs less than keeping a second list of titles is worth.
_WORTH_INDEXING = 100


class Memory:
    """What the last scan found. The server shares one between its calls."""

    def __init__(self) -> None:
        self.sessions: dict[str, Session] | None = None
        self.others: index.Others = {}
        self.caches: index.CacheSizes = None, {}
        self.unindexed = 0
        self.scanned_before = ""
        """The id that the next operation would have had."""


class Store:
    def __init__(
        self,
        home: Home,
        disk: Disk | None = None,
        tell: Callable[[Problem], None] = lambda remark: None,
        memory: Memory | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.home = home
        self.disk = disk or Disk()
        self.tell = tell
        """Receives what the user should know, but that stops nothing."""
        self.progress = progress
        self.trash = Trash(home, self.disk)
        self.journal = Journal(home, self.disk)
        self.hosts = Hosts(home, lambda: self.catalog.sessions, lambda remark: self.tell(remark))
        self.memory = memory or Memory()
        self._suspects: list[Session] = []
        self._thoroughly = False
        self._trusting = False
        self.settings: Settings | None = None
        """Those of the plugin, if it is the one that asks."""
        self.hurried = False
        """Whether a title may be out of date, if that saves reading a long log. Never for a change."""
        self.citing = False
        """Whether every session's size will be asked for."""
        self._scanned_before = ""

    @cached_property
    def catalog(self) -> Catalog:
        self._scanned_before = self.journal.next_id() if self.journal.is_clear() else ""
        memory = self.memory
        thoroughly = self._thoroughly or memory.sessions is None
        is_first = memory.sessions is None
        if memory.sessions is None:
            known, memory.others, memory.caches = index.load(self.home)
        else:
            known = dict(memory.sessions)
        for session in self._suspects:
            if (remembered := known.get(session.folder)) and not is_unchanged(remembered):
                remembered.stamp = 0
        citing = self.citing and not self.hurried and attachments.any_stored(self.home)
        catalog = scan(self.home, known, thoroughly=thoroughly, hurried=self.hurried, citing=citing)
        if not (is_first or memory.scanned_before == self._scanned_before != ""):
            # An operation may have rewritten a log in a way that looks like growth, and erased a name in it.
            for session in catalog.sessions:
                session.cited_before = None
        memory.scanned_before = self._scanned_before
        catalog.weigh_absence(self.home, trusting=self._trusting)
        memory.sessions = {session.folder: session for session in catalog.sessions}
        memory.unindexed += catalog.reread
        self._suspects, self._thoroughly = [], False
        return catalog

    def refresh(self, *suspects: Session, thoroughly: bool = False) -> None:
        """Look again, when next needed, at which folders there are, and inside those of `suspects` or all."""
        self.__dict__.pop("catalog", None)
        self.suspect(*suspects)
        self._thoroughly |= thoroughly

    def has_unfinished_work(self) -> bool:
        return not self.journal.is_clear() or pending.path(self.home).exists()

    def trust_absence(self) -> None:
        """The user says that the sessions which are missing were removed on purpose."""
        self._trusting = True
        self.refresh()

    def suspect(self, *sessions: Session) -> None:
        """Look inside their folders after the next `refresh`."""
        self._suspects += sessions

    def remember(self) -> None:
        """Save the index, if that helps and can be done at once."""
        if self.memory.unindexed >= _WORTH_INDEXING and self.home.root.is_dir():
            with suppress(Problem, OSError), self.locked(patience=0):
                # A purge since the scan would have its titles written back.
                if self._scanned_before == self.journal.next_id():
                    others = {
                        path: each for path, each in dict(self.memory.others).items() if each[0] == stamp_of(path)
                    }
                    index.save(self.home, self.disk, self.catalog.sessions, others, self.memory.caches)
                    self.memory.others, self.memory.unindexed = others, 0

    @contextmanager
    def telling(self, tell: Callable[[Problem], None]) -> Iterator[None]:
        """For work whose own report has a place for what it would otherwise tell on the side."""
        usual, self.tell = self.tell, tell
        try:
            yield
        finally:
            self.tell = usual

    def trashed(self) -> list[Item]:
        unreadable: list[Problem] = []
        items = self.trash.items(unreadable)
        for problem in unreadable:
            self.tell(problem)
        return items

    def absent_marks(self) -> list[Marks]:
        return [item.marks for item in self.trash.items([]) if item.marks]

    @contextmanager
    def locked(self, patience: float = _LOCK_PATIENCE_SECONDS) -> Iterator[None]:
        """Keep other dshkeep processes from changing this home."""
        started, told = time.monotonic(), False
        try:
            self.disk.make_folder(self.home.state)
            while (release := try_lock(str(self.home.state / "lock"))) is None:
                waited = time.monotonic() - started
                if waited >= patience:
                    raise Problem("dshkeep-busy")
                if waited > 1 and not told:
                    self.tell(Problem("waiting-for-dshkeep"))
                    told = True
                time.sleep(0.02)
        except OSError as error:
            raise Problem("write-failed", cause=cause_of(error)) from None
        try:
            yield
        finally:
            release()
