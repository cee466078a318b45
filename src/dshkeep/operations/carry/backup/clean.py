"""`backup DIR --clean` and `--restore`: ordinary plans, for the backup as a home."""

from __future__ import annotations

from pathlib import Path

from dshkeep import jsonio
from dshkeep.engine import citing
from dshkeep.engine.backups import Known
from dshkeep.engine.disk import measure
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Family, Plan
from dshkeep.engine.recovery import recover
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item, Part, Subject
from dshkeep.errors import Problem
from dshkeep.operations.carry import carried
from dshkeep.operations.carry.backup import folder
from dshkeep.operations.carry.backup.holding import copies_of
from dshkeep.operations.carry.backup.update import STAGING
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.inventory.belongings import Belongings
from dshkeep.operations.trash.items import find_items
from dshkeep.operations.trash.purge import for_good


def opened(store: Store, typed: str) -> tuple[Known, Store]:
    known = folder.find_known(store.home, typed)
    if not folder.is_there(known):
        raise folder.about("backup-vanished" if known.source else "backup-unknown", known)
    recover(backup := folder.store_of(store, known))
    return known, backup


def plan_cleaning(store: Store, known: Known, backup: Store) -> Plan:
    """Only what was purged at home. What is merely missing there is the reason for having a backup."""
    survey, purged, at_home = Survey(backup), known.purged, store.catalog.by_id.keys()
    catalog = survey.catalog
    gone = purged.sessions - at_home - {item.subject.id for item in store.trashed() if item.folder}
    present = [catalog.by_id[id] for id in sorted(gone) if id in catalog.by_id]
    tops = [each for each in present if gone.isdisjoint(owner.id for owner in catalog.owners(each))]
    families = list(map(catalog.with_subagents, tops))
    belongings = Belongings(survey, [each for family in families for each in family], for_good=True)
    take = [Family(list(map(belongings.of_session, family)), family) for family in families]
    leaving = {each.id for family in families for each in family}
    lost = [each for each in catalog.sessions if each.id not in at_home and each.id not in leaving]
    citing.read_sessions(backup, lost if purged.files else ())
    seen: set[Path] = set()
    for id, role, path in sorted(purged.files):
        if path.startswith("attachments/"):
            users = (each for each in lost if each.id != id and each.cited)
            is_needed = any(path.split("/")[4] in ((each.cited and each.cited.names) or ()) for each in users)
            if is_needed or store.home.locate(path).exists():
                continue
        elif id in leaving:
            continue
        if copies := [each for each in copies_of(backup, id, role, path) if each not in seen]:
            seen.update(copies)
            subject = survey.subject(catalog.by_id[id]) if id in catalog.by_id else Subject(id)
            parts = tuple(Part("carried", backup.home.portable(each), *measure(each)) for each in copies)
            take.append(Family([Item(Kind.FILES, subject, parts)]))
    stuck = (catalog.by_id[id] for id in sorted(purged.outdated - leaving) if id in catalog.by_id)
    skipped = [Problem("backup-turns-stay", id=each.id, title=each.title) for each in stuck]
    destroy = [item for item in backup.trashed() if item.subject.id in gone | purged.edited]
    return for_good(survey, Plan("purge", take, destroy=destroy, skipped=skipped), now=True)


def sweep(backup: Store) -> None:
    """What no plan knows of: the files of a run that was killed, and the real names of files that are gone."""
    root = backup.home.root
    with backup.locked():
        backup.disk.remove(backup.home.state / STAGING)
        if (record := carried.read_carried(root)) and record.names:
            record.names = {stored: real for stored, real in record.names.items() if (root / stored).exists()}
            backup.disk.write(root / carried.RECORD, jsonio.encode(record))
        backup.disk.sync()


def plan_swap(typed: str, backup: Store) -> Plan:
    """An earlier copy changes places with the present one. Subagents, marks and attachments stay where they are."""
    items = [item for group in find_items(backup.trashed(), [typed]) for item in group if item.folder]
    if len(items) != 1:
        raise Problem("backup-which-copy", candidates=[item.key for item in items])
    survey, home, take = Survey(backup), backup.home, []
    if session := backup.catalog.by_id.get(items[0].subject.id):
        parts = [Part("folder", home.portable(session.folder), session.size, session.files)]
        if (cache := home.cache_of(session.id)) and cache.exists():
            parts.append(Part("cache", home.portable(cache), *measure(cache)))
        take.append(Family([Item(Kind.SESSION, survey.subject(session), tuple(parts))], [session]))
    return Plan("restore", take, restore=items)
