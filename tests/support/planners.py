"""Changes as functions of a store, for tests that choose the disk or plan more than once."""

from pathlib import Path

from dshkeep.engine.apply import apply, planned
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.images.offload import Offload
from dshkeep.operations.images.restore import PutBack
from dshkeep.operations.scratch.keep import Keep
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.restore import Restore
from dshkeep.operations.trash.undo import Undo


def run(made, planner, disk=None):
    store = made.store(disk)
    return apply(store, planner, planned(store, planner).digest)


def rm(*ids, purge=False):
    return Remove(ids, purge=purge).plan


def purge(*ids):
    return Purge(ids, everything=not ids).plan


def restore(*ids):
    return Restore(ids).plan


def undo(operation):
    return Undo(operation).plan


def mv(old, new):
    Path(new).mkdir(exist_ok=True)
    return Move(str(old), str(new)).plan


def keep(store):
    return Keep("alpha", overwrite=True).plan(store)


def offloading(*numbers, **options):
    return Offload("alpha", numbers, **options).plan


def putting_back(*numbers):
    return PutBack("alpha", numbers, everything=not numbers).plan
