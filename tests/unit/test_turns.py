"""Deleting turns among several summaries, and what becomes of the recorded usage."""

import pytest

from dshkeep.engine.check.clues import clues_of
from dshkeep.errors import Problem
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns
from rig import logs
from tests.support.edit_runs import Run, spent, words_in
from tests.support.made import do


@pytest.fixture
def run(made, repeatable):
    """Six turns, and two summaries that both cover the first two."""
    return Run(made, seed=1).play(0)


def test_one_text_does_not_do_for_two_summaries(run, made):
    with pytest.raises(Problem, match="summary-unedited"):
        RemoveTurns(run.id, (1,), "edit", "for both").plan(made.store())


def test_a_dropped_summary_does_not_return_while_a_turn_under_it_is_deleted(run, made):
    dropping = run.delete(1, "drop")
    later = run.delete(2, "drop")
    with pytest.raises(Problem, match="summary-retells"):
        do(made.store(), Undo(dropping).plan)
    for operation in (later, dropping):
        assert do(made.store(), Undo(operation).plan).operation


def test_a_deletion_that_is_purged_along_takes_the_summaries_that_tell_of_it(run, made):
    run.delete(1, "drop")
    for step in (run.say, run.say, run.say, run.say, run.compact):
        step()
    run.delete(2, "drop")
    do(made.store(), Purge((run.delete(7, "drop"),)).plan)
    assert made.store().trashed() == []


def test_a_retried_request_still_counts_once_its_turn_is_deleted(made, repeatable):
    run = Run(made, seed=1)
    run.say()
    talk, step = run.talk, {"turn": 2, "step": 1}
    talk.ask("Again")
    usage = {"inputTokens": 70, "outputTokens": 1, "cacheReadTokens": 30}
    talk.add("assistant/attempt", step | {"stream": [{"type": "chunk", "chunk": {"type": "usage", "usage": usage}}]})
    for kind in ("llm/retry", "llm/retry-started"):
        talk.add(kind, step | {"retryId": "r", "retry": 1})
    talk.answer("Done")
    logs.write(run.log, logs.framed(talk.header, before := talk.rows))
    operation = run.delete(2, "keep")
    totals = spent(before)
    totals.update(usage)
    assert {**spent(talk.rows), "totalTokens": 0} == {**totals, "totalTokens": 0}
    do(made.store(), Undo(operation).plan)
    assert logs.rows(run.log)[1:] == before


def test_the_check_after_a_purge_knows_a_deleted_reply_though_it_is_no_filler(made, repeatable):
    run = Run(made, seed=1)
    run.say()
    run.delete(1, "keep")
    store = made.store()
    assert f"Said {run.word(1)}".encode() in clues_of(store, store.trashed()).passages


@pytest.mark.parametrize("turn", [1, 5])
def test_a_drop_names_the_turns_that_return_and_the_summary_that_stays(run, made, turn):
    def heard():
        said = [row for row in run._shown() if not isinstance(row.get("surfaceOp"), dict)]
        return {number for number in range(1, 7) if run.word(number) in words_in(said)}

    before = heard()
    dropped, *staying = RemoveTurns(run.id, (turn,), "drop").plan(made.store()).remarks
    run.delete(turn, "drop")
    spans = [span.split("-") for span in dropped.details["turns"]]
    named = {number for span in spans for number in range(int(span[0]), int(span[-1]) + 1)}
    assert named >= heard() - before and named <= heard() and (2 in named) == (turn == 1)
    assert [each.code for each in staying] == ([] if turn == 1 else ["earlier-summary-stays"])
