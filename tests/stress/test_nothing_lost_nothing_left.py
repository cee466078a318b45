"""Whatever is done, in whatever surroundings: what is said to be gone is gone, and all the rest is still there."""

import os
from collections import Counter

import pytest

from tests.marked.sequence import Sequence, steps_of
from tests.support.forking import command_line

SEEDS = range(24)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each command is a forked process")
def test_random_sequences_lose_nothing_unasked_and_leave_nothing_unnamed(tmp_path):
    done = Counter()
    with command_line() as run:
        for seed in SEEDS:
            done += Sequence(seed, tmp_path / str(seed), run).play(steps_of(seed)).done
    # Refusing everything would keep both promises.
    assert done["rm_purge"] >= 6 and done["purge"] >= 3 and done["erase"] >= 3, done
