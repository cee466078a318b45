"""The fence, in the real DSH with its real sandbox."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from rig.model import call
from rig.waiting import until
from tests.support.conversations import bash, write
from tests.support.plugins import plugin

TERMINALS = "@deepseek-ai/dsh-experimental-terminal-bundle"
SEAL_THE_SEAM = """
export const inject = ["commands", "sandboxPolicy"];
export function apply(ctx) {
  const policy = ctx.sandboxPolicy[Symbol.for("cordis.original")];
  const seal = () => Object.defineProperty(policy, "resolve", { value: policy.resolve, writable: false });
  ctx.commands.register({ name: "seal", description: "Seal", handler: () => seal() && { kind: "success", text: "" } });
}
"""


def states(world, project):
    return {
        each["id"]: each["state"] for each in world.ask("scratch", "status", "--workspace", str(project))["sessions"]
    }


@pytest.fixture
def project(blank):
    folder = blank.site.workspace("project")
    (folder / "readme.txt").write_text("PROJECT-TEXT")
    subprocess.run(["git", "init", "-q", folder], check=True)
    blank.change("install")
    blank.change("scratch", "enable", "--workspace", str(folder))
    return folder


def test_parallel_sessions_subagents_and_forks_each_stay_in_their_folder_across_a_restart(blank, project):
    with blank.dsh() as api:
        sessions = first, second = [api.new(project, name) for name in ("First", "Second")]
        own = {id: project / ".dsh-scratch" / id for id in sessions}
        assert not (project / ".dsh-scratch").exists()
        for id, other in (sessions, sessions[::-1]):
            child = call(
                "subagent", description="child", prompt="\n".join([write(own[id] / "child"), write("stray-child")])
            )
            shell = bash(
                f"cat readme.txt; touch stray {own[other]}/stray {own[id]}/shell; ln -s {project} {own[id]}/out"
            )
            api.send(
                id,
                "\n".join(
                    [write(own[id] / "out.txt", id), write("out.txt"), shell, write(own[id] / "out/stray"), child]
                ),
            )
        until(lambda: all((folder / "child").exists() for folder in own.values()))
        api.say(first, "Done?")
        api.say(first, call("read", file_path="out.txt"))
        assert f"1: {first}" in blank.model.last_prompt()
        assert [each["path"] for each in api.rpc("fileReferences/list", agentId=first, query="out.t")] == ["out.txt"]
        assert all(str(path) in blank.model.last_prompt() for path in (own[first], "PROJECT-TEXT", "is isolated"))
        fork = api.fork(first, "Fork")
        (own[first] / "later").touch()
        blank.change("restart")
        api.say(fork, "\n".join([write(project / ".dsh-scratch" / fork / "forked"), write(own[first] / "stray")]))
        assert set(states(blank, project).values()) == {"fenced"}
    for id, folder in own.items():
        assert (folder / "out.txt").read_text() == id
        assert set(os.listdir(folder)) - {"later"} == {"out.txt", "shell", "out", "child"}
    assert set(os.listdir(project / ".dsh-scratch" / fork)) == {"out.txt", "shell", "out", "child", "forked"}
    assert subprocess.check_output(["git", "status", "--short"], cwd=project) == b"?? .dsh-isolate\n?? readme.txt\n"

    blank.change("uninstall")
    with blank.dsh() as api:
        api.say(second, write("free.txt"))
    assert (project / "free.txt").exists()
    registry = json.loads((blank.home / "storages/workspace.json").read_bytes())
    assert [set(each["sessionIds"]) for each in registry["tables"]["workspaces"].values()] == [{first, second, fork}]


def test_terminals_and_workflows_are_fenced_and_an_earlier_terminal_is_told_of(blank, project):
    manifest = blank.home / "profiles/web/package.json"
    manifest.write_text(manifest.read_text().replace('"dshkeep"\n', f'"{TERMINALS}", "dshkeep"\n'))
    with blank.dsh() as api:
        fenced, early = (api.new(project, name) for name in ("Fenced", "Early"))
        own, opening = project / ".dsh-scratch" / fenced, call("terminal_open", type="shell")
        task = json.dumps("\n".join([write(own / "agent"), write("stray")]))
        steps = [
            opening,
            call("terminal_send", sessionId="pty-1", text=f"touch stray {own}/terminal"),
            call("workflow", script=f"return await agent({task})", meta={"name": "flow", "description": "Write"}),
        ]
        api.say(fenced, "\n".join(steps))
        assert set(os.listdir(own)) == {"terminal", "agent"} and not (project / "stray").exists()
        api.command(early, "/isolate disable")
        api.say(early, opening)
        api.command(early, "/isolate enable")
        assert states(blank, project)[early] == "earlier-work"
        assert blank.change("turn", "rm", early, "1", status=1)["error"]["code"] == "session-working"


def test_it_fails_closed_and_says_when_a_session_is_not_fenced(blank, project):
    with blank.dsh() as api:
        linked, free, early = (api.new(project, name) for name in ("Linked", "Free", "Early"))
        (project / ".dsh-scratch").mkdir()
        (project / ".dsh-scratch" / linked).symlink_to(project)
        api.say(linked, "\n".join([write(project / ".dsh-scratch" / linked / "stray"), bash("touch stray")]))
        api.command(free, "/permission danger-full-access")
        api.say(free, call("session_isolation", action="disable") + "\n" + call("session_isolation", action="Disable"))
        assert (project / ".dsh-isolate").exists()
        api.command(early, "/isolate disable")
        api.say(early, bash("sleep 987", run_in_background=True) + "\n" + call("session_isolation", action="enable"))
        api.say(early, write("stray"))
        assert states(blank, project) == {linked: "linked", free: "full-access", early: "earlier-work"}
        assert "it has full access" in api.command(free, "/scratch")["result"]["text"]
        assert len(blank.ask("status")["unfenced"]) == 3
    assert not (project / "stray").exists()

    with blank.dsh(plugin(blank, "no-seam", SEAL_THE_SEAM)[1]) as api:
        for enabled in (False, True):
            api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-scratch", enabled=enabled)
            api.command(early, "/seal")
        api.say(early, write("stray"))
        assert states(blank, project) == {early: "no-seam"}
        assert "no way to confine writes" in blank.model.last_prompt()
    assert not (project / "stray").exists()


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="needs a second file system")
def test_keep_delete_undo_and_collection_on_another_file_system(blank):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name, blank.plugged() as api:
        session = api.new(project := Path(name), "Elsewhere")
        api.command(session, "/scratch enable")
        folder = project / ".dsh-scratch" / session
        api.say(session, "\n".join(write(folder / name, f"TEXT of {name}") for name in ("my result.txt", "draft.txt")))
        assert "+TEXT of draft.txt" in api.command(session, "/scratch keep")["result"]["text"]
        api.command(session, '/scratch keep "my result.txt" --confirm')
        assert [path.name for path in project.glob("*.txt")] == ["my result.txt"]

        assert "draft.txt" in json.dumps(blank.change("rm", session)["plan"]["remarks"])
        assert not folder.exists()
        blank.change("undo")
        assert (folder / "draft.txt").read_text() == "TEXT of draft.txt"

        # A home without any session would look like a drive that is not mounted.
        api.say(api.new(blank.site.workspace("other"), "Stays"), "Hello.")
        subprocess.run(["rm", "-r", blank.folder(session)], check=True)
        api.rpc("settings/update", ns="dshkeep", patch={"scratchCollectMinutes": 0.01, "scratchGoneHours": 0})
        until(lambda: blank.ask("history")[0]["automatic"])
        assert not folder.exists()
