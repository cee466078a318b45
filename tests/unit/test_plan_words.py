"""Plans and the history count what the user chose, and name what they are about."""

import re

import pytest

from dshkeep.errors import Problem
from dshkeep.operations.scratch.isolation import Isolate
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.undo import history
from dshkeep.present.documents import plan_document
from dshkeep.present.text.changes import amount_of
from tests.support.changes import keep, purge, rm, undo
from tests.support.made import do


def shown(made, request):
    store = made.store()
    return plan_document(store.home, request.plan(store))


def test_subagents_are_not_counted_as_sessions(made):
    made.session("alpha")
    made.session("child", parent="alpha")
    assert amount_of(shown(made, Remove(("alpha",))).items).startswith("1 session and 1 subagent, ")
    assert amount_of(shown(made, Remove(("child",))).items).startswith("1 subagent, ")


def test_emptying_the_trash_names_more_than_its_sessions_and_only_what_it_holds(made):
    for id in ("alpha", "beta"):
        made.session(id)
    made.with_work()
    rm(made, "beta")
    keep(made, "new")
    do(made.store(), Isolate(str(made.project), on=True).plan)
    lead = shown(made, Purge(everything=True)).words.lead
    what = "the way to undo keeping files; the way to undo an isolation switch; 1 session"
    assert re.fullmatch(rf"Delete for good: {what} \(\d+ B\)", lead)


def test_the_history_names_the_workspace_of_a_switch_even_once_the_trash_is_empty(made):
    made.session("alpha")
    do(made.store(), Isolate(str(made.with_work().project), on=True).plan)
    purge(made, everything=True)
    assert history(made.store())[-1].title == str(made.project)


def test_an_undo_is_not_undone_by_a_later_delete(made):
    made.session("alpha")
    rm(made, "alpha")
    back = undo(made).operation
    rm(made, "alpha")
    assert [entry.state for entry in history(made.store())] == ["undoable", "final", "undone"]
    with pytest.raises(Problem, match="restored-are-gone"):
        undo(made, back)
