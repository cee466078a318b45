"""What running DSHs need of the attachments. DSH stores an object, or reuses an old one, before a log cites it."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from dshkeep.dsh.attachments import name_key
from dshkeep.engine.store import Store
from dshkeep.errors import Problem

GRACE_SECONDS = 86_400


class Claims:
    """Make this before reading the logs: what a host no longer claims is in a log by then, and not sooner."""

    def __init__(self, store: Store, *, now: bool = False, leaving: Collection[str] = ()) -> None:
        claims, is_complete = store.hosts.unlogged()
        self._store, self._claims = store, [claim for claim in claims if claim.session not in leaving]
        self.must_wait = not (is_complete or now)
        """Some host cannot tell what it needs, so nothing goes for good until a day has passed."""
        self.ids = {claim.id for claim in self._claims}
        self.names = {name_key(claim.id, claim.name) if claim.name else claim.id for claim in self._claims}
        """As `Mentions.names`."""

    def reasons(self, spared: Iterable[str]) -> list[Problem]:
        """One for each claim on these attachments."""
        ids, reasons = set(spared), {}
        for claim in (claim for claim in self._claims if claim.id in ids):
            name = claim.name
            if session := self._store.catalog.by_id.get(claim.session or ""):
                reasons[claim] = Problem("attachment-unsent", name=name, id=session.id, title=session.title)
            else:
                reasons[claim] = Problem("attachment-in-flight", name=name)
        return list(reasons.values())
