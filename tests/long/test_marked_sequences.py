"""Many more seeds of tests/stress/test_nothing_lost_nothing_left.py, and the real DSH loads what some leave."""

from collections import Counter

import pytest

from rig import oracle
from tests.marked.sequence import COMMANDS, Sequence, steps_of
from tests.support.forking import command_line

BATCH = 100


def assert_dsh_loads_every_session(sequence):
    assert oracle.load(sequence.around.home) == {id: None for id, turn in sequence.sight.live if not turn}, (
        sequence.seed
    )


def test_dsh_loads_a_planted_home(tmp_path):
    assert_dsh_loads_every_session(Sequence(0, tmp_path, run=None))


@pytest.mark.parametrize("first", range(0, 3 * BATCH, BATCH))
def test_random_sequences_lose_nothing_unasked_and_leave_nothing_unnamed(first, tmp_path):
    done = Counter()
    with command_line() as run:
        for seed in range(first, first + BATCH):
            sequence = Sequence(seed, tmp_path / str(seed), run).play(steps_of(seed))
            done += sequence.done
            if seed % 10 == 0:
                assert_dsh_loads_every_session(sequence)
    # Refusing everything would keep both promises.
    assert done.keys() >= COMMANDS.keys()
    assert done["rm_purge"] >= 40 and done["purge"] >= 20 and done["erase"] >= 20, done
