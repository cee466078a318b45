"""Many more seeds of the random deletions among compactions in tests/e2e/test_edit_properties.py."""

import pytest

from rig import oracle
from tests.support.edit_runs import Run

BATCH = 25


@pytest.mark.parametrize("first", range(100, 100 + 12 * BATCH, BATCH))
def test_deleted_words_never_return_and_the_spend_stays(made, repeatable, first):
    runs = [Run(made, seed).play(30) for seed in range(first, first + BATCH)]
    assert oracle.load(made.root) == {run.id: None for run in runs}
