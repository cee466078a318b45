import os
import signal
import subprocess
import sys

import pytest
from rich.cells import cell_len

from tests.support.made import snapshot


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        *(((text,), 1, "not-an-id") for text in (".", "..", "", "session-")),
        (("../sessions",), 1, "unknown-id"),
        (("alpha", "nobody"), 1, "unknown-id"),
        (("b",), 1, "ambiguous-id"),
        ((), 2, "nothing-selected"),
        (("--family",), 2, "nothing-selected"),
        (("--older-than", "6m"), 2, "ambiguous-age"),
        (("--title", " "), 2, "empty-filter"),
        (("--kind", "cousin"), 2, "usage"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(made, cli, arguments, status, code):
    before = snapshot(made.rich().root, ours=True)
    result = cli("rm", *arguments, "--yes", "--json")
    assert (result.returncode, result.document["error"]["code"]) == (status, code)
    assert snapshot(made.root, ours=True) == before


@pytest.mark.parametrize("content", ["{", "[]", '{"unit": {"version": 2}, "global": {"pinnedSessionIds": 3}}'])
def test_an_unreadable_store_stops_a_delete_but_not_a_listing(made, cli, content):
    (made.rich().home.storages / "workspace.json").write_text(content)
    before = made.state()
    refused, listing = cli("rm", "alpha", "--yes"), cli("ls", "--json")
    assert (refused.returncode, listing.returncode, len(listing.document)) == (1, 0, 5)
    assert "workspace.json" in refused.stderr and "workspace.json" in listing.stderr
    assert made.state() == before


@pytest.mark.parametrize(("flags", "status"), [((), 1), (("--dry-run",), 0), (("--dry-run", "--yes"), 0)])
def test_without_consent_the_plan_is_only_shown(made, cli, flags, status):
    before = snapshot(made.rich().root, ours=True)
    result = cli("rm", "alpha", "--verbose", *flags)
    assert result.returncode == status
    assert str(made.cache("child")) in result.stdout
    assert snapshot(made.root, ours=True) == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "deleted"), [(" Y \n", True), ("是\n", True), ("\n", False), ("\x04", False)])
def test_a_terminal_is_asked(made, answer, deleted):
    made.session("one")
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer.encode())
    command = [sys.executable, "-m", "dshkeep", "rm", "one"]
    result = subprocess.run(command, env=made.environment(), stdin=terminal, capture_output=True)
    os.close(keyboard)
    os.close(terminal)
    assert (result.returncode, made.ids()) == ((0, set()) if deleted else (1, {"one"}))


def test_no_home_and_an_empty_home_are_explained(made, cli):
    missing, empty = cli("--home", made.root / "nowhere", "ls"), cli("ls")
    assert (missing.returncode, empty.returncode) == (1, 0)
    assert "There is no DSH home" in missing.stderr
    assert "There are no sessions" in empty.stdout
    assert cli("ls", "--json").document == []
    assert not made.home.state.exists()


def test_other_roots_work_for_delete_and_undo(made, cli, tmp_path):
    made.rich()
    logs, stores = made.home.sessions.rename(tmp_path / "logs"), made.home.storages.rename(tmp_path / "stores")
    roots, before = ("--sessions-root", logs, "--storages-root", stores), snapshot(logs, stores)
    assert cli(*roots, "rm", "alpha", "--yes").returncode == 0
    assert {info["id"] for info in cli(*roots, "ls", "--json").document} == {"beta", "bystander", "helper"}
    assert cli("undo", "--yes").returncode == 1
    assert cli(*roots, "undo", "--yes").returncode == 0
    assert snapshot(logs, stores) == before


def test_a_title_cannot_inject_terminal_codes(made, cli):
    made.session("one\x1b[31m", "a\x1b]0;owned\x07\x9b2J\u202e\r\n[/tmp] {id}", cwd="/work\x1b[2J")
    commands = ("ls", "ls --tree", "ls --json", "show one", "du", "rm one --yes", "trash ls", "history", "undo --yes")
    for command in commands:
        result = cli(*command.split())
        assert result.returncode == 0
        assert all(line.isprintable() for line in (result.stdout + result.stderr).split("\n"))


def test_chinese_titles_keep_the_columns_aligned(made, cli):
    made.session("one", "重构数据库连接 🧪")
    made.session("two", "plain")
    rows = cli("ls").stdout.splitlines()[1:3]
    assert len({cell_len(line[: line.index("session")]) for line in rows}) == 1


def test_messages_follow_the_display_language(cli):
    chinese = {"LANGUAGE": "", "LC_ALL": "zh_CN.UTF-8"}
    assert "用法" in cli("--help", **chinese).stdout
    error = cli("show", "nobody", "--json", **chinese).document["error"]
    assert (error["code"], error["message"]) == ("unknown-id", "没有以“nobody”开头的会话 ID。")


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "dshkeep", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in loaded
    assert loaded & {"msgspec", "zstandard", "rich", "psutil", "dshkeep.engine"} == set()


def test_parallel_commands_never_interleave(made):
    ids = [f"s{n}" for n in range(6)]
    for id in ids:
        made.session(id)
    made.registry(ids)
    commands = [[sys.executable, "-m", "dshkeep", "rm", id, "--yes"] for id in ids[1:]]
    runs = [subprocess.Popen(command, env=made.environment(), stdout=subprocess.DEVNULL) for command in commands]
    assert [run.wait() for run in runs] == [0] * 5
    assert (made.members(), len(made.store().trash.operations())) == (["s0"], 5)


def test_the_shell_completes_commands_and_session_ids(made, cli):
    made.rich().session("session-6ea2")
    cli("rm", "beta", "--yes")

    def completions(line):
        words = {"COMP_WORDS": f"dshkeep {line}", "COMP_CWORD": str(len(line.split()))}
        return [each.partition(",")[2] for each in cli(_DSHKEEP_COMPLETE="bash_complete", **words).stdout.split()]

    assert completions("doc") == ["doctor"]
    assert (completions("rm b"), completions("trash restore b")) == (["bystander"], ["beta"])
    assert (completions("show 6e"), completions("turn ls sess")) == (["6ea2"], ["session-6ea2"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_and_a_closed_pipe_end_cleanly(made):
    command, pipes = [sys.executable, "-m", "dshkeep"], {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "ls"], env=made.rich().environment(), **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
    with (
        made.store().locked(),
        subprocess.Popen([*command, "rm", "alpha", "--yes"], env=made.environment(), **pipes) as process,
    ):
        process.stderr.readline()  # It says that it is waiting for the lock.
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read() and process.wait() == 130
    assert "alpha" in made.ids()
