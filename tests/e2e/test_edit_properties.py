"""Seeded runs of random edits on a log that the real DSH wrote, with compactions, images and subagents in it."""

import random
from collections import Counter
from contextlib import suppress
from io import FileIO

import pytest
from msgspec import structs

from dshkeep.dsh.home import find_home
from dshkeep.dsh.log.validation import InvalidLog, validate
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.ls import list_turns
from dshkeep.operations.turns.rm import RemoveTurns, choices
from rig import logs, oracle
from tests.support.edit_runs import Run
from tests.support.made import do


def is_valid(path):
    with suppress(InvalidLog), FileIO(path) as log:
        return bool(validate(log))
    return False


@pytest.mark.parametrize("seed", range(8))
def test_any_edits_leave_valid_logs_and_undoing_them_all_restores_the_conversation(recorded_home, seed):
    home, chance = find_home(str(recorded_home("0.2.1rc2"))), random.Random(seed)
    paths = sorted(home.sessions.glob("*/*/*.zstd"))
    before, made = [logs.rows(path) for path in paths], 0
    for path in paths:
        for _ in range(3):
            if turns := [turn.turn for turn in list_turns(Store(home), path.parent.name) if not turn.deleted]:
                chosen = tuple(chance.sample(turns, chance.randint(1, min(2, len(turns)))))
                summary = chance.choice(["keep", "edit", "drop"])
                request = RemoveTurns(path.parent.name, chosen, summary, with_notices=chance.random() < 0.5)
                texts = {each.id: "edited" for each in choices(Store(home), request).summaries}
                request = structs.replace(request, summary_text=texts)
                made += bool(do(Store(home), request.plan).operation)
                assert is_valid(path)
    if seed < 3:
        assert set(oracle.load(home.root).values()) == {None}
    assert made > 10
    for operation in chance.sample(range(1, made + 1), 5):
        with suppress(Problem):  # Out of order, an undo may be refused, but must never leave a broken log.
            do(Store(home), Undo(str(operation)).plan)
        assert all(map(is_valid, paths))
    while do(Store(home), Undo(None).plan).operation:
        assert all(map(is_valid, paths))
    assert [conversation(logs.rows(path)) for path in paths] == list(map(conversation, before))


def test_deleted_words_never_return_among_repeated_compactions_and_the_spend_stays(made, repeatable):
    runs = [Run(made, seed).play(20) for seed in range(6)]
    runs.append(Run(made, 318).play(30))  # An undo out of order would refit a summary that a later deletion saved.
    done = sum((run.done for run in runs), Counter())
    assert all(done[choice, 2] for choice in ("keep", "edit", "drop")), "each choice must meet several summaries"
    assert oracle.load(made.root) == {run.id: None for run in runs}


def conversation(rows):
    """Without the recorded usage, which is only an estimate once undos have come out of order."""
    return [row | {"data": {**row.get("data", {}), "usage": None}} for row in rows]


def test_our_validator_agrees_with_dsh_on_logs_with_a_row_knocked_out(recorded_home):
    home, chance = recorded_home("0.2.1rc2"), random.Random(0)
    sources = [path for path in sorted(home.glob("sessions/*/*/*.zstd")) if len(logs.rows(path)) > 30]
    ours = {}
    for number in range(150):
        header, *rows = logs.rows(source := chance.choice(sources))
        at = chance.randrange(len(rows))
        rows[at] = {"type": "plugin:test/gone", "seq": at, "time": rows[at]["time"], "data": {}, "ignorable": True}
        id, path = f"damaged-{number}", source.parent.with_name(f"damaged-{number}") / source.name
        path.parent.mkdir()
        logs.write(path, [frame.replace(header["id"].encode(), id.encode()) for frame in logs.framed(header, rows)])
        with FileIO(path) as log:
            try:
                ours[id] = bool(validate(log))
            except InvalidLog as error:
                # DSH reads such a log, and fails only when it folds the inbox or the offloads to resume it.
                ours[id] = None if "inbox" in error.rule or "offload" in error.rule else False
    theirs = {id: error is None for id, error in oracle.load(home).items()}
    decided = {id: verdict for id, verdict in ours.items() if verdict is not None}
    assert decided == {id: theirs[id] for id in decided}
    assert 30 < sum(decided.values()) < len(decided) - 30
