"""With the plugin, the command line and the page's calls reach sessions that DSH holds open."""

import json
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import psutil
import pytest

from rig import host, keeper, sample
from rig.api import Refused
from rig.model import call
from rig.shape import Shape
from rig.waiting import until
from tests.support.world import ids_of


def configure(api, **settings):
    api.rpc("settings/update", ns="dshkeep", patch=settings)


def busy(world):
    return {id for id, session in world.listed().items() if session["busy"]}


def engine_of(world):
    (pid,) = (each["pid"] for each in world.ask("status")["hosts"])
    return until(lambda: [child for child in psutil.Process(pid).children() if "serve" in child.cmdline()])[0]


@pytest.mark.shapes(*Shape)
def test_an_open_session_is_deleted_for_good_and_nothing_is_written_back(world, ids):
    prompt, marks = sample.PROMPTS["pinned"], world.marks()
    with world.plugged() as api:
        api.say(ids.pinned, "One more thing.")
        result = world.change("rm", ids.pinned)
        assert result["pending"] == []
        assert ids.pinned not in api.sessions()
        assert not world.is_marked(ids.pinned)

        world.change("undo")
        assert api.titles()[ids.pinned] == sample.TITLES["pinned"]
        assert world.marks() == marks
        assert world.continues(api, ids.pinned, prompt)

        api.change("sessions", verb="rm", ids=[ids.pinned])
        api.pin(ids.plain)  # Makes DSH write its registry from memory.
    assert not world.is_marked(ids.pinned)
    assert {path.is_relative_to(world.home / "dshkeep/trash") for path in world.holding(prompt)} == {True}
    world.change("trash", "purge", "--all")
    assert world.holding(prompt) == world.holding(sample.REMINDER) == set()


def test_what_was_deleted_before_dsh_started_comes_back_in_its_place(world, ids):
    marks = world.marks()
    world.change("rm", ids.source, ids.archived, ids.pinned)
    with world.plugged() as api:
        api.change("sessions", verb="restore", ids=[ids.source, ids.archived, ids.pinned])
        assert world.marks() == marks
        assert api.titles()[ids.source] == sample.TITLES["source"]


def test_a_busy_session_needs_stop_its_work_ends_and_its_queued_message_stays_held(world, ids):
    job = call("bash", command="sleep 987", description="Wait", run_in_background=True)
    with world.plugged() as api:
        api.send(ids.plain, "\n".join([job, call("subagent", description="slow", prompt="HOLD"), "HOLD"]))
        until(lambda: len(busy(world)) == 2)
        shells = [each for each in engine_of(world).parent().children(True) if "sleep 987" in " ".join(each.cmdline())]
        assert shells
        api.send(ids.plain, "SAY The held one. hunter2-Tr0ub4dor")
        assert world.change("rm", ids.plain, status=1)["error"]["code"] == "session-busy"
        assert world.change("rm", "--title", "billing", "--stop")["plan"]["items"] == []

        plan = world.change("rm", ids.plain, "--stop")["plan"]
        assert "sleep 987" in json.dumps(plan["stops"]) or "Wait" in json.dumps(plan["stops"])
        assert len(plan["items"]) == 2
        assert ids_of(plan["items"]).isdisjoint(api.sessions())
        until(lambda: not any(shell.is_running() for shell in shells))
        assert "queue-kept" in [each["code"] for each in plan["remarks"]]
        requests = len(world.model.requests)

        def is_held():
            api.open(ids.plain)
            inbox = api.sessions()[ids.plain]["projections"]["values"]["inbox"]
            return json.dumps(inbox).count("The held one.") == 1 and len(world.model.requests) == requests

        world.change("undo")
        assert is_held() and busy(world) == set()
        assert world.change("rm", ids.plain)["plan"]["stops"] == []
        world.change("undo")
        assert is_held()
        world.change("turn", "rm", ids.plain, "last")
        assert is_held()
        world.erase("hunter2-Tr0ub4dor")
        assert is_held() and "Tr0ub4dor" not in json.dumps(api.sessions())
        world.change("mv", world.listed()[ids.plain]["workspace"], str(world.site.workspace("elsewhere")))
        assert is_held()
        api.say(ids.plain, "Go on.")
        assert all(
            text in world.model.last_prompt() for text in (sample.PROMPTS["plain"], "The held one. [erased]", "Go on.")
        )


def listed_children(world, api, parent):
    api.say(parent, call("list_agents"))
    answer = json.dumps(json.loads(world.model.last_prompt())[-1])
    shown = api.sessions()[parent]["projections"]["values"]["subagentCatalog"]
    assert {row["id"] for row in shown} == {row["id"] for row in shown if row["id"] in answer}
    return {row["id"] for row in shown}, answer


def test_a_deleted_subagent_leaves_its_parents_list_live_and_after_a_restart(world, ids):
    with world.plugged() as api:
        api.open(ids.parent)
        requests = len(world.model.requests)
        api.change("subagents", verb="rm", ids=[ids.sibling], asked_from=ids.parent)
        assert len(world.model.requests) == requests
        shown, answer = listed_children(world, api, ids.parent)
        assert shown == {ids.child} and ids.sibling not in answer
    world.change("rm", ids.child)
    with world.dsh() as api:
        shown, answer = listed_children(world, api, ids.parent)
        assert shown == set() and ids.child not in answer
        world.change("trash", "restore", ids.child, ids.sibling)
        assert listed_children(world, api, ids.parent)[0] == {ids.child, ids.sibling}


def test_deleting_a_subagent_and_undoing_it_gives_its_parent_the_same_bytes(world, ids):
    before = world.files()
    world.change("rm", ids.child)
    assert world.files()[world.log(ids.parent)] != before[world.log(ids.parent)]
    world.change("undo")
    assert world.files() == before


def test_stopping_a_subagent_does_not_wake_its_parent(world, ids):
    with world.plugged() as api:
        api.send(ids.plain, call("subagent", description="slow", prompt="HOLD"))
        child = until(lambda: [id for id, row in api.sessions().items() if row["running"] and id != ids.plain])[0]
        until(lambda: not api.sessions()[ids.plain]["running"])
        turns = api.sessions()[ids.plain]["projections"]["values"]["turnOutline"]
        assert world.change("rm", child, "--stop")["pending"] == []
        assert listed_children(world, api, ids.plain)[0] == set()
        assert len(api.sessions()[ids.plain]["projections"]["values"]["turnOutline"]) == len(turns) + 1


def test_a_busy_parent_is_corrected_when_it_is_idle(world, ids):
    with world.plugged() as api:
        api.send(ids.parent, "SLEEP 3\nSAY Finished undisturbed.")
        until(lambda: api.sessions()[ids.parent]["running"])
        result = api.change("subagents", verb="rm", ids=[ids.sibling])
        assert [each["code"] for each in result["pending"]] == ["listing-pending"]
        until(lambda: not (world.home / "dshkeep/pending.json").exists())
        assert listed_children(world, api, ids.parent)[0] == {ids.child}
        assert "Finished undisturbed." in world.model.last_prompt()


def test_a_read_only_session_cannot_delete_its_subagents(world, ids):
    with world.plugged() as api:
        api.command(ids.parent, "/permission read-only")
        with pytest.raises(Refused, match="read-only-session"):
            api.change("subagents", verb="rm", ids=[ids.grandchild], asked_from=ids.parent)
        assert api.command(ids.parent, f"/delete-session {ids.child} --confirm")["result"]["kind"] == "error"
        with pytest.raises(Refused, match="not-a-subagent"):
            api.change("subagents", verb="rm", ids=[ids.plain])
        assert world.trashed() == set()


def test_the_slash_command_is_a_dry_run_unless_confirmed_and_can_delete_its_own_session(world, ids):
    with world.plugged() as api:
        assert sample.TITLES["source"] in api.command(ids.plain, f"/delete-session {ids.source}")["result"]["text"]
        answer = api.command(ids.plain, f"/delete-session {ids.source} --purge")["result"]["text"]
        assert answer.startswith("This was a dry run.") and sample.TITLES["source"] not in answer
        assert world.trashed() == set()
        assert (
            api.command(ids.plain, f"/delete-session  {ids.source[:16].upper()} —confirm")["result"]["kind"]
            == "success"
        )
        assert api.command(ids.plain, f"/delete-session {ids.plain} --confirm")["result"]["kind"] == "success"
        until(lambda: world.trashed() == {ids.source, ids.plain})

        api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-sessions", enabled=False)
        assert "delete-session" not in json.dumps(api.rpc("commands/list", agentId=ids.pinned))
        with pytest.raises(urllib.error.HTTPError):
            api.keep("sessions", "list")
        assert {"core", "sessions"} & set(world.ask("status")["hosts"][0]["components"]) == {"core"}


def test_the_settings_take_effect_at_once(world, ids):
    with world.plugged() as api:
        api.send(ids.plain, "HOLD")
        api.open(ids.pinned)
        configure(api, stopActivity=False)
        with pytest.raises(Refused, match="busy-blocked"):
            api.change("sessions", verb="rm", ids=[ids.plain], stop=True)
        configure(api, blockActive=True)
        assert world.change("rm", ids.pinned, status=1)["error"]["code"] == "open-blocked"

        configure(api, cleanWorkspaceRegistry=False, cleanProjectionCache=False)
        api.change("sessions", verb="rm", ids=[ids.archived])
        assert world.is_marked(ids.archived) and world.cache(ids.archived).exists()
        api.change("sessions", verb="purge", everything=True)
        assert not world.is_marked(ids.archived) and not world.cache(ids.archived).exists()

        configure(api, sessionsRoot=str(world.site.workspace("elsewhere")))
        with pytest.raises(Refused, match="not-sessions-folder"):
            api.keep("sessions", "list")
        (world.site.workspace("elsewhere") / "--project--").mkdir()
        assert api.keep("sessions", "list") == []


KILLED_MIDWAY = """
import os, signal, sys
from unittest.mock import patch
from dshkeep.cli.main import main
patch("dshkeep.engine.apply.{step}", lambda *arguments: os.kill(os.getpid(), signal.SIGKILL)).start()
main(sys.argv[1:])
"""


@pytest.mark.parametrize("step", ["move_out", "cut_entries"])
def test_a_delete_that_is_killed_midway_gives_back_pin_and_schedules(world, ids, step):
    marks = world.marks()
    with world.plugged() as api:
        api.open(ids.pinned)
        command = [sys.executable, "-c", KILLED_MIDWAY.format(step=step), "rm", ids.pinned, "--yes"]
        assert subprocess.run(command, env=keeper.environment(world.site), capture_output=True).returncode == -9
        until(lambda: not list(world.home.glob("dshkeep/journal/*")))
        assert world.marks() == marks
        assert world.continues(api, ids.pinned, sample.PROMPTS["pinned"])


def test_a_dead_engine_is_restarted_and_a_missing_one_is_reported(world, ids):
    with world.plugged() as api:
        first = engine_of(world)
        assert "DEEPSEEK_API_KEY" not in first.environ()
        os.kill(first.pid, signal.SIGKILL)
        until(lambda: not first.is_running())
        second = engine_of(world)
        assert ids.plain in ids_of(api.keep("sessions", "list"))

        for record in world.home.glob("profiles/web/*/dshkeep/**/engine.json"):
            record.write_text(json.dumps({"command": [str(world.home / "no-python")]}))
        os.kill(second.pid, signal.SIGKILL)
        until(lambda: (api.keep("core", "state")["fault"] or {}).get("code") == "engine-missing")
        assert world.continues(api, ids.plain, sample.PROMPTS["plain"])


def test_two_hosts_on_one_home_both_follow(world, ids):
    marks = world.marks()
    with world.plugged() as first, world.dsh() as second:
        second.open(ids.pinned)
        first.change("sessions", verb="rm", ids=[ids.pinned])
        assert ids.pinned not in first.sessions() | second.sessions()
        assert not world.is_marked(ids.pinned)
        world.change("undo")
        assert world.marks() == marks
        assert [each["internals"] for each in world.ask("status")["hosts"] if not all(each["internals"].values())] == []


def test_routes_need_the_sign_in_and_a_sandboxed_shell_can_change_nothing(world, ids):
    world.change("install")
    with host.web(world.model, world.site) as web:
        api, body = web.api, json.dumps({"method": "state", "params": {}, "language": "en"}).encode()
        stranger = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for component in api.keep("core", "state")["components"]:
            for client, headers, status in ((stranger, {}, 401), (api._http, {"Origin": "http://127.0.0.1:1"}, 403)):
                headers = headers | {"content-type": "application/json"}
                with pytest.raises(urllib.error.HTTPError) as refusal:
                    client.open(urllib.request.Request(f"{api.base}/api/dshkeep/{component}", body, headers))
                assert refusal.value.code == status

        api.send(ids.pinned, "HOLD")
        marks = world.marks()
        removals = (
            " ".join(keeper.command("--home", str(world.home), "rm", id, "--stop", "--yes"))
            for id in (ids.pinned, ids.source)
        )
        api.send(
            ids.plain,
            call("bash", command="; ".join(f"{each}; echo status=$?" for each in removals), description="Delete"),
        )
        until(lambda: any(json.dumps(each["messages"]).count("status=1") == 2 for each in world.model.requests))
        assert (world.marks(), world.trashed()) == (marks, set())
        assert api.sessions()[ids.pinned]["running"]
