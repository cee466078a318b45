"""Listing and changing a hand-made home, in this process."""

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.erase.erase import Erasure
from dshkeep.operations.gc.gc import Gc
from dshkeep.operations.scratch.gc import note_who_is_gone, plan_collection
from dshkeep.operations.scratch.keep import Keep
from dshkeep.operations.sessions.ls import list_sessions
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.restore import Restore
from dshkeep.operations.trash.undo import Undo
from tests.support.made import do


def rm(made, *ids, **options):
    return do(made.store(), Remove(ids, **options).plan)


def undo(made, operation=None):
    return do(made.store(), Undo(operation).plan)


def restore(made, *ids):
    return do(made.store(), Restore(ids).plan)


def purge(made, *ids, **options):
    return do(made.store(), Purge(ids, **options).plan)


def trashed(made):
    return [item.subject.id for item in made.store().trashed()]


def gc(made, *chosen):
    return do(made.store(), Gc(chosen).plan)


AT_ONCE = Settings(scratch_empty_minutes=0, scratch_gone_hours=0)


def keep(made, *paths, overwrite=False):
    return do(made.store(), Keep("alpha", paths, overwrite).plan)


def collect(made, settings=AT_ONCE):
    note_who_is_gone(made.store())
    return do(made.store(), lambda store: plan_collection(store, settings))


def erase(store, *strings):
    erasure = Erasure(store, strings)
    return erasure.apply(erasure.plan().digest)


def listed(made, **filters):
    return {info.id: info for info in list_sessions(made.store(), Filters(**filters))}
