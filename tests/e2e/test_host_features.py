"""Whatever a DSH lacks or gets wrong, a change is refused before it begins, or comes to one of its two ends."""

import json
import re
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from dshkeep.dsh.home import find_home
from dshkeep.engine.hosts import features
from dshkeep.engine.hosts.sightings import sightings
from rig import host, keeper, logs, newer, sample, swatches
from rig.api import Refused
from rig.model import call
from rig.shape import Shape
from rig.waiting import until
from tests.support.conversations import bash, write
from tests.support.plugins import faulty, mend, spoil
from tests.support.world import journal

PLUGIN = Path(__file__).parents[2] / "plugin"
IMPATIENT = """
import sys
from dshkeep.cli.main import main
from dshkeep.engine.hosts import adapter
adapter._PATIENCE_SECONDS = 2
sys.exit(main(sys.argv[1:]))
"""


def broken(world):
    (status,) = world.ask("status")["hosts"]
    return {name: lacks for name, lacks in status["features"].items() if lacks}


def workspace_of(world, session):
    return next(iter(logs.rows(world.log(session))))["cwd"]


def table(side):
    """The members that one side's `dsh.ts` looks for, by the names that it reports."""
    text = (PLUGIN / side / "dsh.ts").read_text("utf-8").partition("const USED")[2].partition("\n};")[0]
    owners = re.findall(r'^  "?([\w.]+)"?: \[(.*?)\]', text, re.MULTILINE | re.DOTALL)
    return {f"{owner}.{each.replace('()', '')}" for owner, row in owners for each in re.findall('"(.*?)"', row)}


@pytest.mark.parametrize(("side", "needs"), [("host", features.HOST), ("client", features.PAGE)])
def test_features_need_just_what_is_looked_for(side, needs):
    assert {member for members in needs.values() for member in members} == table(side)


def test_the_host_side_calls_nothing_of_dsh_that_is_not_looked_for():
    source = "\n".join(path.read_text("utf-8") for path in (PLUGIN / "host").rglob("*.ts"))
    known = set()
    for member in table("host"):
        owner, _, rest = member.partition(".")
        known |= {f"{owner}.{either}" for either in rest.split("|")}
    source = source.replace(
        "ctx.registry.values(", ""
    )  # The framework's own registry, which the table lists under `ctx`.
    on_services = re.findall(r'ctx\.(?:get\("(\w+)"\)|(\w+))\??\.([\w.]+?)(?:\?\.)?\(', source)
    called = {f"{fetched or injected}.{method}" for fetched, injected, method in on_services}
    called |= {f"agent.{method}" for method in re.findall(r"\bagent\.([\w.]+)\(", source)}
    called |= {f"workspaceRegistry.{method}" for method in re.findall(r"(?<![.\w\"])registry\.(\w+)\(", source)}
    assert len(called) > 30
    assert called - known == {"dshkeep.core", "logger.warn"}  # Our own service, and the framework's logger.


def test_the_page_uses_no_primitive_that_is_not_looked_for():
    source = "\n".join(path.read_text("utf-8") for path in (PLUGIN / "client").rglob("*.tsx"))
    assert set(re.findall(r"\bui\.\w+", source)) == {member for member in table("client") if member.startswith("ui.")}


@pytest.mark.shapes(Shape.INSTALLED, Shape.NEWER)
def test_each_start_leaves_word_of_its_dsh_and_every_feature_works(blank, shape):
    def seen():
        return sightings(find_home(str(blank.home), None, None))

    spills, other_temp = blank.site.workspace("spills"), blank.site.workspace("other-temp")
    with blank.plugged() as api:
        (first,) = until(seen)
        api.new(blank.site.workspace("project"), "Open")
        api.rpc("settings/update", ns="dshkeep", patch={"sessionsRoot": str(blank.site.workspace("elsewhere"))})
        assert broken(blank) == {}
        assert "every feature" in blank.run("status").stdout
    assert first.dsh_version.startswith(shape) and first.spills is None
    assert "turn/start" in first.event_types and ("future/note" in first.event_types) == shape.is_newer

    patch = [{"id": "spill-local", "config": {"root": str(spills)}}]
    with host.web(blank.model, blank.site, patch, env={"TMPDIR": str(other_temp)}):
        (second,) = until(lambda: [each for each in seen() if each.time > first.time])
    assert (second.profile, second.home, second.spills) == ("web", str(blank.home), str(spills))
    assert (second.sessions, second.storages) == (str(blank.home / "sessions"), str(blank.home / "storages"))
    assert second.temps == [str(blank.site.temp), str(other_temp)]
    assert [stat.S_IMODE(each.stat().st_mode) for each in blank.home.glob("dshkeep/seen/*")] == [0o600]


def test_a_feature_whose_method_is_gone_refuses_before_its_first_step(world, ids):
    project, elsewhere = workspace_of(world, ids.plain), str(world.site.workspace("elsewhere"))
    delete = ("rm", ids.pinned)
    cases = [
        (["workspaceRegistry.archiveSession"], "delete-open", delete),
        (["subagents.drainDescendants"], "delete-open", delete),
        (["workspaceRegistry.setState"], "stores", delete),
        (["tasks.put"], "stores", delete),
        (["schedule.delete", "schedule.serialize"], "stores", delete),
        (["sessionController.resolveAgent"], "edit-open", ("turn", "rm", ids.pinned, "1")),
        (["workspaceRegistry.create"], "move", ("mv", project, elsewhere)),
        (["workingDirectory.get"], "scratch", ("scratch", "enable", "--workspace", project)),
        (["agent.followup"], "restart", ("restart",)),
        (["agent.whenIdle"], "shutdown", ("shutdown",)),
    ]
    with faulty(world) as api:
        api.say(ids.pinned, "One more thing.")
        before = world.marks(), world.log(ids.pinned).read_bytes()
        for members, feature, command in cases:
            spoil(api, "remove", *members)
            assert members[0].rpartition(".")[2] in broken(world)[feature][0]
            error = world.ask(*command, "--dry-run", status=1)["error"]
            assert (error["code"], error.get("feature")) == ("internal-missing", feature), error

        spoil(api, "remove", "workspaceRegistry.archiveSession", "agent.followup")
        assert "deleting open sessions, for lack of workspaceRegistry.archiveSession" in world.run("status").stdout
        assert world.change(*delete, status=1)["error"]["code"] == "internal-missing"
        with pytest.raises(Refused, match="internal-missing"):
            api.keep("sessions", "plan", request={"verb": "rm", "ids": [ids.pinned]})
        with pytest.raises(Refused, match="internal-missing"):
            api.keep("restart", "restart")
        assert "archiveSession" in api.command(ids.plain, f"/delete-session {ids.pinned} --confirm")["result"]["text"]
        assert (world.marks(), world.log(ids.pinned).read_bytes()) == before
        assert not (world.home / "dshkeep/history").exists()

        spoil(api, "remove", "schedule.delete")  # One way of making the call is enough.
        assert world.change(*delete)["pending"] == [] and not world.is_marked(ids.pinned)


def test_offloading_and_stopping_a_subagent_refuse_without_their_methods(world, ids):
    with faulty(world) as api:
        api.say(ids.plain, "Look.", swatches.upload(1))
        spoil(api, "remove", "agent.runMaintenance")
        assert world.change("image", "offload", ids.plain, "1", status=1)["error"]["feature"] == "offload"

        mend(api)
        api.send(ids.plain, call("subagent", description="slow", prompt="HOLD"))
        child = until(lambda: [id for id, row in api.sessions().items() if row["running"] and id != ids.plain])[0]
        spoil(api, "remove", "subagents.drainChildren", "manager.dispose")
        assert world.change("rm", child, "--stop", status=1)["error"]["feature"] == "delete-subagents"
        assert api.sessions()[child]["running"] and world.trashed() == set()
        mend(api)


def test_a_delete_whose_host_call_throws_or_hangs_is_rolled_back_whole(world, ids):
    with faulty(world) as api:
        marks = world.marks()
        for fault, member in [
            ("throw", "workspaceRegistry.archiveSession"),
            ("throw", "subagents.drainDescendants"),
            ("hang", "subagents.drainDescendants"),
            ("throw", "cache.delete"),
        ]:
            api.open(ids.pinned)
            spoil(api, fault, member)
            command = [sys.executable, "-c", IMPATIENT, "rm", ids.pinned, "--yes", "--json"]
            done = subprocess.run(command, env=keeper.environment(world.site), capture_output=True)
            assert json.loads(done.stdout)["error"]["code"] == "host-failed"
            assert (journal(world), world.trashed(), world.marks()) == ([], set(), marks)
            mend(api)
        assert world.continues(api, ids.pinned, sample.PROMPTS["pinned"])


def test_store_edits_that_the_host_fails_at_are_pending_and_made_later(world, ids):
    def codes(result):
        return [each["code"] for each in result["pending"]]

    with faulty(world) as api:
        marks = world.marks()
        spoil(api, "throw", "workspaceRegistry.indexHeaders")
        assert codes(world.change("rm", ids.pinned)) == ["edits-refused"] and journal(world) == []
        mend(api)
        assert world.trashed() == {ids.pinned} and not world.is_marked(ids.pinned)

        spoil(api, "throw", "tasks.put", "cache.delete")
        assert codes(world.change("undo")) == ["edits-refused", "host-behind"] and journal(world) == []
        mend(api)
        assert world.trashed() == set() and world.marks() == marks


def test_an_edit_and_a_move_come_to_an_end_whichever_host_call_throws(world, ids):
    project, elsewhere = workspace_of(world, ids.plain), str(world.site.workspace("elsewhere"))
    with faulty(world) as api:
        api.say(ids.plain, "Soon to go.")
        marks, remove_turn = world.marks(), ("turn", "rm", ids.plain, "1")
        spoil(api, "throw", "subagents.drainDescendants")
        assert world.change(*remove_turn, status=1)["error"]["code"] == "host-failed"
        assert (journal(world), world.trashed()) == ([], set())

        spoil(api, "throw", "sessionController.resolveAgent")
        assert [each["code"] for each in world.change(*remove_turn)["pending"]] == ["host-behind"]
        mend(api)
        api.open(ids.plain)
        spoil(api, "throw", "subagents.drainDescendants")
        assert [each["code"] for each in world.change("undo", status=1)["unreached"]] == ["host-failed"]
        assert journal(world) == []
        mend(api)
        world.change("trash", "restore", ids.plain)

        spoil(api, "throw", "workspaceRegistry.create")
        assert world.change("mv", project, elsewhere, status=1)["error"]["code"] == "host-failed"
        assert (journal(world), world.trashed(), world.marks()) == ([], set(), marks)
        mend(api)
        assert world.continues(api, ids.plain, sample.PROMPTS["plain"])


@pytest.mark.shapes(Shape.NEWER)
def test_a_fork_that_names_no_source_gets_a_copy_of_its_scratch_folder(blank):
    project = blank.site.workspace("project")
    with blank.plugged() as api:
        blank.change("scratch", "enable", "--workspace", str(project))
        source = api.new(project, "Source")
        api.say(source, write(project / ".dsh-scratch" / source / "draft.txt", "Mine"))
    with blank.dsh() as api:
        fork = api.fork(source, "Fork")
        assert (project / ".dsh-scratch" / fork / "draft.txt").read_text() == "Mine"
    assert "parentSession" not in next(iter(logs.rows(blank.log(fork))))


@pytest.mark.shapes(Shape.NEWER)
def test_a_busy_session_with_a_worktree_is_stopped_and_deleted_without_being_archived(blank):
    project = blank.site.workspace("project")
    git = ["git", "-C", project, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "Start"], check=True)

    def checkouts():
        return subprocess.check_output([*git, "worktree", "list"]).count(b"\n")

    def sleepers():
        (pid,) = (each["pid"] for each in blank.ask("status")["hosts"])
        return [each for each in psutil.Process(pid).children(True) if each.name() == "sleep"]

    with blank.plugged(newer.WORKTREES) as api:
        session = api.new(project, "Has a checkout")
        api.command(session, "/permission danger-full-access")
        api.say(session, call("create_worktree", name="side"))
        assert checkouts() == 2
        api.send(session, "\n".join([bash("sleep 987", run_in_background=True), "HOLD"]))
        shells = until(sleepers)
        assert blank.change("rm", session, "--stop")["pending"] == []
        until(lambda: not any(shell.is_running() for shell in shells))
        assert session not in api.sessions() and checkouts() == 2


def test_status_names_a_recorded_engine_that_is_gone(blank):
    with blank.plugged():
        assert blank.ask("status")["missing_engines"] == {}
    gone = str(blank.site.root / "another-computer" / "python")
    (blank.home / "profiles/web/node_modules/dshkeep/engine.json").write_text(json.dumps({"command": [gone]}))
    assert blank.ask("status")["missing_engines"] == {"web": gone}
    assert f"{gone}, which no longer exists" in blank.run("status").stdout
    blank.change("install")
    assert blank.ask("status")["missing_engines"] == {}


def test_in_dshs_own_shell_status_claims_nothing_and_a_refusal_points_to_the_slash_command(world, ids):
    with world.plugged() as api:
        api.open(ids.pinned)
        for arguments in (["status"], ["rm", ids.pinned, "--yes"], ["rm", ids.source, "--yes"], ["restart", "--yes"]):
            api.say(ids.plain, bash(" ".join(keeper.command(*arguments))))
            answer = json.dumps(json.loads(world.model.last_prompt())[-1])
            assert "/delete-session" in answer and "No DSH is running" not in answer
    assert world.trashed() == set()
    assert "No DSH is running" in world.run("status").stdout
