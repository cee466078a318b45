"""`archive`, `unarchive`, `pin` and `unpin`, on a home that no DSH has open."""

import pytest

from dshkeep.dsh.stores import Stores
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.sessions.marks import Archive, Pin, Unarchive, Unpin
from dshkeep.operations.trash.undo import Undo
from tests.support.documents import codes, run
from tests.support.made import CWD, do, frame, row
from tests.support.planners import rm

ALL = Filters(workspace=CWD)


@pytest.fixture
def home(made):
    for id in "abcde":
        made.session(id)
    made.session("child", parent="a")
    made.registry(list("abcde"), pinned=["b", "c"], archived=["e"])
    return made


def marks(made):
    lists = Stores(made.home.storages).lists
    return "".join(lists["pinned"]), "".join(lists["archived"])


def change(made, request):
    return do(made.store(), request.plan)


def refusal(made, request):
    with pytest.raises(Problem) as raised:
        request.plan(made.store())
    return raised.value.code


@pytest.mark.parametrize(
    ("wanted", "after"),
    [
        (Archive(("a", "b")), ("c", "eab")),
        (Unarchive(("e", "a")), ("bc", "")),
        (Pin(("a", "d", "c")), ("adbc", "e")),
        (Unpin(("b", "a")), ("c", "e")),
    ],
)
def test_a_second_time_changes_nothing_and_undo_gives_back_the_same_bytes(home, wanted, after):
    before = home.state()
    assert change(home, wanted).complete and marks(home) == after
    assert change(home, wanted).operation is None and marks(home) == after
    assert change(home, Undo(None)).complete
    assert home.state() == before and not home.store().trashed()


def test_a_filter_spares_pins_schedules_and_worktrees_and_says_why(home, cli):
    home.schedules("d")
    (log,) = home.home.sessions.glob("*/child/*.zstd")
    log.write_bytes(log.read_bytes() + frame(row("plugin:worktree/created", 4)))
    home.session("plain")
    plan = run(cli, "archive", "--workspace", CWD)["plan"]
    assert [item["id"] for item in plan["items"]] == ["plain"]
    assert {each["id"]: each["code"] for each in plan["spared"]} == {
        "a": "archiving-removes-worktree",
        "b": "pinned-not-archived",
        "c": "pinned-not-archived",
        "d": "archiving-ends-schedule",
    }
    named = run(cli, "archive", "b", "d", "child", status=1)["plan"]
    assert codes(named["skipped"]) == ["archiving-ends-schedule", "not-in-sidebar"]
    assert codes(named["remarks"]) == ["archiving-unpins"]
    assert marks(home) == ("c", "eplainb")
    assert "title of" not in cli("trash", "ls").stdout, "an archived session must not look deleted"


def test_a_schedule_that_is_over_holds_nothing_up(home):
    home.write("schedule", 1, None, {"tasks": {"t": {"sessionId": "d", "status": "inactive"}}})
    change(home, Archive(("d",)))
    assert marks(home) == ("bc", "ed") and "t" in home.read("schedule")["tables"]["tasks"]


def test_an_archived_session_is_never_pinned(home):
    assert refusal(home, Pin(("e",))) == "archived-has-no-pin"
    unpinned = change(home, Unpin(("b",))).operation
    change(home, Archive(("b",)))
    assert refusal(home, Undo(unpinned)) == "archived-has-no-pin"


def test_undo_does_not_archive_a_session_that_has_since_got_a_schedule(home):
    change(home, Unarchive(("e",)))
    home.schedules("e")
    assert refusal(home, Undo(None)) == "archiving-ends-schedule"


def test_a_deleted_session_does_not_hold_up_the_undo_of_the_others(home):
    archived = change(home, Archive((), ALL)).operation
    do(home.store(), rm("a"))
    assert [problem.code for problem in change(home, Undo(archived)).plan.skipped] == ["session-gone"]
    assert marks(home) == ("bc", "e")


def test_stores_that_are_missing_or_newer_are_not_written(home):
    home.write("schedule", 9, None, {"tasks": {"t": {"for": "d"}}})
    assert refusal(home, Archive(("d",))) == "in-unknown-store"
    home.write("workspace", 9, {}, {})
    assert refusal(home, Pin(("d",))) == "store-version"
    (home.home.storages / "workspace.json").unlink()
    with pytest.raises(Problem):
        change(home, Pin(("d",)))
    assert not (home.home.storages / "workspace.json").exists()


def test_beside_a_dsh_without_the_plugin_a_mark_waits_and_so_does_what_was_waiting(home, monkeypatch):
    home.schedules("d")
    do(home.store(), rm("d"))
    with monkeypatch.context() as running:
        running.setattr(Hosts, "unmanaged_pids", lambda self: {1})
        change(home, Undo(None))
        for wanted in (Pin(("d", "a")), Unpin(("a", "b"))):
            assert [problem.code for problem in change(home, wanted).pending] == ["edits-pending"]
        assert marks(home) == ("bc", "e")
    recover(home.store())
    assert marks(home) == ("dc", "e")
    assert home.members() == list("abcde") and list(home.read("schedule")["tables"]["tasks"]) == ["task-d"]
