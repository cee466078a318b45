"""Restart and shutdown of the real `dsh web`. The rig is a launcher that watches its child."""

import json
import signal
import subprocess
import urllib.error
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from rig import host, keeper, logs
from rig.model import call
from rig.waiting import until
from tests.support.plugins import plugin

ASK = call("restart_dsh", reason="to load the plugin")


@pytest.fixture
def running(blank):
    @contextmanager
    def start(*patch, **options):
        blank.change("install")
        with host.web(blank.model, blank.site, patch, **options) as web:
            yield web, web.api.new(blank.site.workspace("project"), "At work")

    return start


def rows(world, session, kind):
    return [row["data"] for row in logs.rows(world.log(session))[1:] if row["type"] == kind]


def notices(world, session):
    told = (each for each in rows(world, session, "user/message") if each["source"]["kind"] == "dshkeep-restart")
    return [each["content"][0]["text"] for each in told]


def refusal(api, action, body):
    with pytest.raises(urllib.error.HTTPError) as error:
        api.post(f"/api/agent-control/{action}", body)
    return error.value.code, json.load(error.value)["error"]


def test_an_interrupting_restart_keeps_process_port_and_sign_in_and_everything_carries_on(blank, running):
    with running(env={"A_PRIVATE_VALUE": "hush-hush"}) as (web, session):
        api, process = web.api, psutil.Process(web.pid)
        pursuer = api.new(blank.site.workspace("project"), "Has a goal")
        api.send(pursuer, call("create_goal", objective="Tidy up", max_goal_rounds=1) + "\nHOLD")
        job = call("bash", command="sleep 987", description="Wait", run_in_background=True)
        api.send(session, "\n".join([job, call("subagent", description="slow child", prompt="HOLD"), "HOLD"]))
        until(lambda: sum(each["busy"] for each in api.get("/api/agent-control/sessions")["sessions"]) == 3)
        until(lambda: rows(blank, pursuer, "goal/change") and len(rows(blank, session, "tool/result")) == 2)
        api.send(session, "SAY The queued one.")

        assert blank.change("restart", "--now", "--reason", "an update\nSAY Carrying on")["pid"] == web.pid
        until(lambda: "The queued one." in json.dumps(rows(blank, session, "assistant/message")))
        until(lambda: any(each["source"]["kind"] == "goal" for each in rows(blank, pursuer, "user/message")))
        (told,) = notices(blank, session)
        assert all(words in told for words in ("an update", "slow child", "sleep 987"))
        assert rows(blank, session, "turn/end")[0]["reason"]["kind"] == "aborted"

        descriptors = process.num_fds()
        blank.change("restart")
        assert len(notices(blank, session)) == 1
        assert web.process.poll() is None and api.sessions()
        assert process.num_fds() <= descriptors
        assert [child for child in process.children() if child.status() == psutil.STATUS_ZOMBIE] == []
        assert process.environ()["A_PRIVATE_VALUE"] == "hush-hush" and not blank.holding("hush-hush")

        engine = until(lambda: process.children())[0]
        api.send(session, "HOLD")
        blank.change("shutdown")
        assert web.process.wait() == 0 and not engine.is_running()
    assert not any(each["live"] for each in blank.listed().values())
    assert session in blank.loadable()


def test_a_restart_waits_can_be_cancelled_and_gives_up(blank, running):
    with running() as (web, session):
        api = web.api
        api.send(session, "HOLD")
        until(blank.model.holding.is_set)
        command = keeper.command("restart", "--yes")
        with subprocess.Popen(
            command, env=keeper.environment(blank.site), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as asking:
            assert b"Waiting" in asking.stderr.readline() and b"At work" in asking.stderr.readline()
            asking.send_signal(signal.SIGINT)
        until(lambda: api.keep("restart", "power")["phase"] == "idle")

        api.rpc("settings/update", ns="dshkeep", patch={"restartWaitMinutes": 0.005})
        assert blank.change("restart", status=1)["error"]["code"] == "restart-gave-up"
        assert "a turn" in api.command(session, "/restart")["result"]["text"]
        assert web.boots() == 1 and api.sessions()[session]["running"]
        assert api.command(session, "/restart --now --confirm")["result"]["kind"] == "success"
        until(lambda: notices(blank, session))


def test_a_stopped_session_stays_stopped_with_its_message_and_a_script_can_shut_down(blank, running):
    with running() as (web, session):
        api = web.api
        api.send(session, call("bash", command="sleep 987", description="Wait", run_in_background=True) + "\nHOLD")
        until(blank.model.holding.is_set)
        api.send(session, "SAY The held one.")
        api.rpc("session/cancel", request={"sessionId": session})
        until(lambda: not api.sessions()[session]["running"])

        api.keep("restart", "restart", now=True)
        api.keep("restart", "cancel")  # The trial has passed, and tabs have been told of the restart.
        until(lambda: api.keep("restart", "power")["phase"] == "idle")
        assert web.boots() == 1

        blank.change("restart", "--now")
        until(lambda: api.keep("restart", "power")["held"])
        assert api.keep("restart", "power")["running"] == []
        api.say(session, "SAY The next one.")
        replies = json.dumps([each["message"]["content"] for each in rows(blank, session, "assistant/message")])
        assert len(rows(blank, session, "turn/start")) == 3 and replies.count("The held one.") == 1
        (told,) = notices(blank, session)
        assert "sleep 987" in told and "Carry on" not in told

        blank.model.holding.clear()
        api.send(session, "HOLD")
        until(blank.model.holding.is_set)
        api.send(session, "SAY Held over the shutdown.")
        assert api.post("/api/agent-control/shutdown", {})["phase"] == "stopping"
        assert web.process.wait() == 0
    assert rows(blank, session, "turn/end")[-1]["reason"]["kind"] == "aborted"
    assert "Held over the shutdown." in json.dumps(rows(blank, session, "agent/inbox/spliced")[-1])


def test_the_desktop_app_and_a_profile_without_a_server_are_refused(blank, running):
    """Only the app may boot its profile, so a plugin makes the web profile look like each."""
    _, row = plugin(blank, "posing", Path(__file__).parents[1].joinpath("support/posing.mjs").read_text("utf-8"))
    with running(row) as (web, _):
        web.api.post("/api/pose", {"name": "desktop", "port": 1})
        for action in ("restart", "shutdown"):
            status, error = refusal(web.api, action, {})
            assert (status, error["code"]) == (409, "restart-desktop")
        web.api.post("/api/pose", {"name": "acp", "port": 0})
        error = blank.change("restart", status=1)["error"]
        assert (error["code"], error["profile"]) == ("restart-no-server", "acp")
        assert web.boots() == 1 and web.api.keep("restart", "power")["phase"] == "idle"


def test_a_headless_dsh_is_not_restarted(blank):
    blank.change("install")
    with blank.sdk():
        assert blank.change("restart", status=1)["error"]["code"] == "host-without-plugin"


def test_a_profile_that_would_not_boot_or_loses_a_row_is_refused(blank, running):
    path, row = plugin(blank, "mine", "export function apply() {}")
    with running(row) as (web, _):
        assert refusal(web.api, "restart", {"reason": 3})[0] == 400
        path.write_text("export function apply( {}")
        status, error = refusal(web.api, "restart", {"reason": "test"})
        assert (status, error["code"]) == (409, "row-would-fail") and "mine: SyntaxError" in error["message"]
        assert str(path) in error["message"]
        (blank.home / "profiles/web/cordis.patch.yml").write_text("- id: [")
        error = blank.change("restart", status=1)["error"]
        assert error["code"] == "would-not-boot" and "    at " not in error["message"]
        assert error["message"].count(str(blank.home / "profiles/web/cordis.patch.yml")) == 1
        assert web.boots() == 1 and web.api.sessions()


@pytest.mark.long
def test_a_model_with_full_access_restarts_after_its_turn_but_not_forever_and_never_from_a_subagent(blank, running):
    with running() as (web, session):
        web.api.command(session, "/permission danger-full-access")
        web.api.say(session, call("subagent", description="child", prompt=ASK))
        assert "A subagent cannot restart" in json.dumps(blank.model.requests)
        for count in (1, 2, 3):
            web.api.send(session, f"{ASK}\nSAY See you.")
            until(lambda count=count: len(notices(blank, session)) == count)
        assert "as you asked" in notices(blank, session)[0]
        assert {each["reason"]["kind"] for each in rows(blank, session, "turn/end")} == {"completed"}
        web.api.say(session, ASK)
        assert "three times in ten minutes" in blank.model.last_prompt()

        web.api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-restart", enabled=False)
        web.api.say(session, "Hello.")
        assert (
            "restart_dsh" not in json.dumps(blank.model.requests[-1]["tools"])
            or "tool_removal" in blank.model.last_prompt()
        )
        assert blank.change("shutdown", status=1)["error"]["code"] == "component-off"
        assert web.api.get("/api/agent-control/sessions")["sessions"]


def test_without_execve_a_launcher_is_refused_and_a_shell_hands_over(blank, running):
    _, row = plugin(blank, "no-execve", "export function apply() { process.execve = undefined; }")
    with running(row):
        assert blank.change("restart", status=1)["error"]["code"] == "restart-under-launcher"
    with running(row, under=["bash", "-c", '"$@"; true', "bash"]) as (web, session):
        web.api.send(session, "HOLD")
        (old,) = (each["pid"] for each in blank.ask("status")["hosts"])
        try:
            result = blank.change("restart", "--now")
            assert result["pid"] != old and not result["plan"]["same_process"]
            until(lambda: notices(blank, session))
            assert session in web.api.sessions()
        finally:
            for each in blank.ask("status")["hosts"]:
                with suppress(psutil.Error):
                    psutil.Process(each["pid"]).terminate()
            until(lambda: not blank.ask("status")["hosts"])
