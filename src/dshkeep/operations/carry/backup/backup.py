"""`backup DIR`, by hand or daily. It holds the home's lock, so that no purge can miss a copy in the making."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from dshkeep.dsh.stores import STORE_NAMES
from dshkeep.engine import backups
from dshkeep.engine.backups import Known
from dshkeep.engine.scratch import scratches
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.carry.backup import folder, ledger
from dshkeep.operations.carry.backup.holding import still_held
from dshkeep.operations.carry.backup.report import Report

_HOUR = 3_600_000
_HARMLESS = ("stray-log", "sqlite-store")
"""Remarks of the catalog that hide no session."""


def _now() -> int:
    return time.time_ns() // 1_000_000


def back_up(store: Store, typed: str, *, adopt: bool = False, unasked: bool = False) -> Report:
    """A failure is remembered for a backup that exists, and for one that was `unasked`, since nobody is watching."""
    with store.locked():
        known = folder.find_known(store.home, typed)
        known.attempted = _now()
        try:
            if unasked and not os.path.isabs(os.path.expanduser(typed)):
                raise Problem("backup-relative")
            try:
                report = _run(store, known, adopt)
            except OSError as error:
                raise folder.about("backup-failed", known, cause=cause_of(error)) from None
        except Problem as problem:
            plain = {key: value for key, value in problem.details.items() if isinstance(value, str | int)}
            known.failure = problem.code, {key: value for key, value in plain.items() if key != "title"}
            if known.source or unasked:
                with suppress(OSError):  # The home may be on the same full disk.
                    backups.keep(store, known)
            raise
        known.sessions, known.failure = report.sessions, None
        if report.unreached:
            known.failure = "backup-incomplete", {"path": known.path, "count": len(report.unreached)}
        else:
            known.succeeded = known.attempted
        backups.keep(store, known)
    store.remember()
    return report


def _run(store: Store, known: Known, adopt: bool) -> Report:
    before = known.source
    record = folder.claim(store, known, adopt=adopt)
    if known.source != before:
        backups.keep(store, known)  # Before it holds any text, so that a purge will name it.
    backup, report = folder.store_of(store, known), Report(known.path, known.sessions)
    if backup.has_unfinished_work():
        from dshkeep.engine.recovery import recover

        recover(backup)
    with backup.locked():
        _require_there(known)
        store.refresh(thoroughly=True)
        store.citing = True
        catalog, earlier = store.catalog, ledger.load(backup.home)
        for remark in catalog.remarks:
            (report.remarks if remark.code in _HARMLESS else report.unreached).append(remark)
        caches, root = str(store.home.caches), str(backup.home.root)
        stamps = {id: ledger.of_session(each, caches) for id, each in catalog.by_id.items() if each.problem != "no-log"}
        # Scratch files change without a word in the log.
        due = scratches(store.home).keys() | {id for id in stamps if len(catalog.folders_of(id)) > 1}
        changed = [
            catalog.by_id[id]
            for id, stamp in stamps.items()
            if id in due or not ledger.is_current(earlier.sessions.get(id), stamp, root)
        ]
        originals = tuple(ledger.of_original(str(store.home.storages / name)) for name in STORE_NAMES)
        copies = (ledger.of_copy(str(backup.home.storages / name)) for name in STORE_NAMES)
        behind: set[str] = set()
        if changed or earlier.stores != (*originals, *copies):
            from dshkeep.operations.carry.backup.update import Update  # An unchanged run needs none of this.

            earlier.stores = originals
            update = Update(store, backup, record, earlier, report)
            update.run(changed, stamps, known.attempted)
            behind = update.behind
        _require_there(known)
        if purged := known.purged:
            # An id that is at home again names another session, or one that was imported.
            purged.edited |= (back := purged.sessions & stamps.keys())
            purged.sessions -= back
            purged.outdated -= stamps.keys() - behind
            known.purged = still_held(backup, purged)
            report.remarks += [folder.about("backup-holds-purged", known)] * bool(known.purged)
    report.remarks += [folder.about("backup-not-private", known)] * (not folder.is_private(backup.home.root))
    return report


def _require_there(known: Known) -> None:
    if not folder.is_there(known):
        raise folder.about("backup-vanished", known)


def back_up_daily(store: Store, typed: str, *, now: bool = False) -> None:
    """After a failure it tries again every hour. The failure is kept for the page, and not raised."""
    if not typed.strip():
        return
    known = folder.find_known(store.home, typed.strip())
    if now or not 0 <= _now() - known.attempted < (1 if known.failure else 24) * _HOUR:
        with suppress(Problem):
            back_up(store, typed.strip(), unasked=True)
        store.hosts.alert_tabs(repaired=False)


def forget(store: Store, typed: str) -> str:
    """The folder itself is left as it is."""
    with store.locked():
        known, everyone = folder.find_known(store.home, typed), backups.known_backups(store.home)
        if known not in everyone:
            raise folder.about("backup-unknown", known)
        backups.save(store, [each for each in everyone if each != known])
    return known.path
