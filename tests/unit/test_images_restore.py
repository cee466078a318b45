"""Putting offloaded images back."""

import pytest

from dshkeep.operations.turns.rm import RemoveTurns
from rig import logs
from tests.support.attachments import attach, seen
from tests.support.made import do
from tests.support.planners import offloading, purge, putting_back, undo

IN, OUT = ("in-context", True), ("offloaded", True)


@pytest.fixture
def log(made):
    made.session("alpha")
    return attach(made, "alpha", 1, 2, 3)


def test_one_image_of_a_batch_returns_after_the_trash_was_emptied(made, log):
    do(made.store(), offloading(1, 2, 3))
    do(made.store(), purge())
    assert do(made.store(), putting_back(2)).complete
    assert seen(made) == [OUT, IN, OUT]
    do(made.store(), putting_back())
    assert seen(made) == [IN] * 3
    again = putting_back(2)(made.store())
    assert (again.items, [each.code for each in again.remarks]) == ([], ["already-in-context"])


@pytest.mark.parametrize("numbers", [(2,), (1, 2)])
def test_its_undo_gives_back_the_same_rows_so_that_the_offload_can_be_undone_too(made, log, numbers):
    do(made.store(), offloading(1, 2))
    offloaded = logs.rows(log)
    do(made.store(), putting_back(*numbers))
    do(made.store(), undo(None))
    assert logs.rows(log) == offloaded
    do(made.store(), undo(None))
    assert seen(made) == [IN] * 3


def test_its_undo_offloads_anew_if_a_deleted_turn_took_the_row(made, log):
    do(made.store(), offloading(1, 2))
    do(made.store(), putting_back(2))
    do(made.store(), RemoveTurns("alpha", (2,)).plan)
    do(made.store(), undo("op-2"))
    assert seen(made) == [OUT, IN]


def test_a_stored_copy_returns_from_the_trash_and_outlives_its_purge(made, log):
    do(made.store(), offloading(1, 2, delete_stored=True))
    do(made.store(), putting_back(1))
    assert do(made.store(), purge()).complete
    assert seen(made) == [IN, ("offloaded", False), IN]
    lost = putting_back(2)(made.store())
    assert (lost.items, [each.code for each in lost.skipped]) == ([], ["image-copy-lost"])


def test_the_offload_is_still_undone_whole_after_one_stored_copy_has_returned(made, log):
    do(made.store(), offloading(1, 2, delete_stored=True))
    do(made.store(), putting_back(1))
    assert do(made.store(), undo("op-1")).complete
    assert seen(made) == [IN] * 3


def test_an_image_that_its_own_message_marks_as_offloaded_returns_too(made, log):
    header, *rows = logs.rows(log)
    rows[-2]["data"]["content"][0]["offloaded"] = True
    logs.write(log, logs.framed(header, rows))
    assert seen(made) == [IN, IN, OUT]
    do(made.store(), putting_back(3))
    assert seen(made) == [IN] * 3
    do(made.store(), undo(None))
    assert seen(made) == [IN, IN, OUT]
