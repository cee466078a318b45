"""Filters, workspaces as typed, piped ids, and the warnings at the top of a plan."""

import os
import subprocess
import sys

import pytest

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.errors import Problem
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.common.ids import ids_in
from dshkeep.operations.search.search import Search, search
from dshkeep.operations.sessions.ls import list_sessions
from dshkeep.operations.sessions.rm import Remove
from dshkeep.present.documents import plan_document
from dshkeep.present.page import proposal
from tests.support.documents import codes
from tests.support.made import CWD, DAY, NOW, frame, row


@pytest.fixture
def home(made):
    made.session("old", days_old=40, text="the **blue** whale")
    made.session("kept", days_old=40, text="a Blue whale")
    made.session("new")
    made.registry(["old", "kept", "new"], pinned=["kept"])
    return made


def listed(made, **filters):
    return {info.id for info in list_sessions(made.store(), Filters(**filters))}


def doomed(made, **filters):
    return {session.id for session in Remove((), Filters(**filters)).plan(made.store()).sessions}


def told(made):
    return [problem.code for problem in made.told]


def test_pinned_and_newer_than(home):
    assert listed(home, pinned=True) == {"kept"}
    assert listed(home, active_since=NOW - DAY) == {"new"}
    assert listed(home, active_since=NOW - 50 * DAY, active_before=NOW - DAY) == {"old", "kept"}


@pytest.mark.parametrize(("text", "ids"), [("blue whale", {"old", "kept"}), ("Blue", {"kept"}), ("turn/start", set())])
def test_containing_selects_what_search_finds(home, text, ids):
    assert listed(home, containing=text) == {hit.id for hit in search(home.store(), Search(text), Filters())} == ids


def test_an_unset_variable_is_not_contained_in_everything(home):
    with pytest.raises(Problem, match="empty-filter"):
        doomed(home, containing=" ")


def test_only_a_readable_log_with_nothing_said_or_queued_is_empty(home):
    home.session("fork", fork_of="new")
    tails = {"blank": frame(row("sandbox/mode", 0)), "queued": frame(row("agent/inbox/spliced", 0)), "torn": b"?" * 40}
    for id, tail in tails.items():
        header = {"type": "session", "version": 4, "id": id, "createdAt": NOW, "cwd": CWD}
        home.session(id, cached=False).write_bytes(frame(header) + tail)
    assert listed(home, empty=True) == {"blank"}


def test_a_workspace_goes_by_its_name_if_only_one_has_it(home):
    home.session("far", cwd="/elsewhere/shop")
    assert listed(home, workspace="shop") == doomed(home, workspace="shop/") == {"far"}
    assert doomed(home, workspace="sho") == set()
    assert [problem.details["workspaces"] for problem in home.told] == [["/elsewhere/shop", CWD]]
    home.session("twin", cwd="/other/shop")
    with pytest.raises(Problem, match="ambiguous-workspace"):
        doomed(home, workspace="shop")


def test_only_reading_takes_a_folder_for_another(home, monkeypatch):
    (home.project / "src").mkdir(parents=True)
    (home.project / "demo").mkdir()
    home.session("here", cwd=str(home.project))
    monkeypatch.chdir(home.project)
    for typed, ids in (("src", {"here"}), ("demo", {"old", "kept", "new"})):
        assert listed(home, workspace=typed) == ids and told(home) == ["workspace-assumed"]
        assert doomed(home, workspace=typed) == set() and told(home) == ["workspace-suggested"]
    assert listed(home, workspace="mistyped") == set() and told(home) == ["unknown-workspace"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_piped_ids_may_come_from_windows(encoding):
    assert ids_in("a\r\n\r\n  b \r\na".encode(encoding)) == ["a", "b"]


@pytest.mark.parametrize(
    "command", ["rm - --older-than 1d", "archive - --older-than 1d", "trash purge - --all", "doctor --fix -"]
)
def test_an_empty_pipe_selects_nothing(home, cli, command):
    cli("rm", "new", "--yes")
    before = home.state()
    done = cli(*command.split(), "--yes", "--json", typed="\ufeff\r\n")
    assert (done.returncode, done.document["applied"], done.document["plan"]["items"]) == (0, False, [])
    assert home.state() == before and home.store().trashed()


def test_piped_ids_count_as_a_filter(home, cli):
    assert cli("ls", "--sort", "id", "--limit", 2, "--ids").stdout == "kept\nnew\n"
    found = cli("search", "whale", "--ids").stdout
    assert found == "kept\nold\n"
    for command, code in (("archive", "pinned-not-archived"), ("rm", "session-pinned")):
        plan = cli(command, "-", "--yes", "--json", typed=found).document["plan"]
        assert [item["id"] for item in plan["items"]] == ["old"] and codes(plan["spared"]) == [code]
    assert home.ids() == {"kept", "new"}


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("has_terminal", [True, False])
def test_after_a_pipe_the_question_is_asked_on_the_terminal(home, has_terminal):
    import fcntl
    import termios

    keyboard, terminal = os.openpty()
    os.write(keyboard, b"y\n")
    done = subprocess.run(
        [sys.executable, "-m", "dshkeep", "rm", "-"],
        input=b"old\n",
        env=home.environment(),
        capture_output=True,
        start_new_session=True,
        preexec_fn=(lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)) if has_terminal else None,
        pass_fds=[terminal],
        timeout=60,
    )
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, "old" in home.ids()) == ((0, False) if has_terminal else (1, True)), done.stderr


def test_a_plan_begins_with_what_is_pinned_or_belongs_to_a_session_in_use(home, cli):
    for parent in ("old", "kept", "new"):
        home.session(f"of-{parent}", parent=parent, days_old=40)

    def warnings(*ids):
        return [(each.code, each.details["count"]) for each in Remove(ids).plan(home.store()).warnings]

    assert warnings("of-old") == warnings("new") == []
    assert warnings("old", "kept") == [("holds-pinned", 1)]
    assert warnings("of-old", "of-kept", "of-new") == [
        ("holds-subagents-of-pinned", 1),
        ("holds-subagents-of-recent", 1),
    ]
    assert cli("rm", "old", "kept", "--purge", "--dry-run").stdout.startswith("warning: This includes pinned sessions")


def test_the_page_always_asks_before_deleting_more_than_one_session(home):
    home.session("child", parent="old")

    def asks(*ids):
        plan = plan_document(home.home, Remove(ids).plan(home.store()))
        return proposal(plan, Remove(ids), Settings(confirm_before_delete=False)).needs_consent

    assert asks("old", "new") and not asks("old")
