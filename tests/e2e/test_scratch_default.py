"""Installing takes nothing from DSH's default workspace, and collection keeps its times."""

import json
import os
import time

from rig.model import call
from rig.waiting import until
from tests.support.conversations import bash, write
from tests.support.default_workspace import default_workspace, furnish
from tests.support.plugins import plugin

# `/move PATH` does to a session what dshkeep 0.1.0 did to each one in the default workspace.
MOVE = """
export const inject = ["commands"];
export function apply(ctx) {
  const handler = ({ agent, rawInput }) =>
    agent.session.append("working-directory/change", { cwd: rawInput.trim() }) && { kind: "success", text: "" };
  ctx.commands.register({ name: "move", description: "Move", input: { hint: "path" }, handler });
}
"""
# `/later MINUTES` puts DSH's clock forward.
CLOCK = """
export const inject = ["commands"];
export function apply(ctx) {
  const now = Date.now;
  let ahead = 0;
  Date.now = () => now() + ahead;
  const handler = ({ rawInput }) => (ahead += rawInput * 60_000) && { kind: "success", text: "" };
  ctx.commands.register({ name: "later", description: "Later", input: { hint: "minutes" }, handler });
}
"""


def read(path):
    return call("read", file_path=path)


def edit(path, old, new):
    return call("edit", file_path=path, old_string=old, new_string=new)


def mentions(api, session, query):
    return [each["path"] for each in api.rpc("fileReferences/list", agentId=session, query=query)]


def test_an_isolated_session_has_the_workspace_as_without_isolation_and_off_is_off(blank):
    default, patch = default_workspace(blank)
    default.mkdir(parents=True)
    (default / ".DS_Store").touch()

    def own(session):
        return default / ".dsh-scratch" / session

    with blank.dsh(patch) as api:
        api.rpc("workspace/initializeDefault")
        api.say(old := api.new(default, "From before"), "Hello.")
        first = api.new(default, "Blank at the install")
    with blank.plugged(patch) as api:
        api.say(first, "\n".join([write("make.sh", "echo made > made.txt"), bash("sh make.sh")]))
        assert set(os.listdir(own(first))) == {"make.sh", "made.txt"}

        furnish(default)
        api.say(old, write("old.txt", "OLD-TEXT"))
        status = blank.ask("scratch", "status", "--workspace", str(default))
        assert {each["id"]: each["state"] for each in status["sessions"]} == {first: "fenced", old: "off"}
        (default / "shell.md").write_text("SHELL-TEXT")
        session = api.new(default, "Among files")
        steps = [read("list.md"), bash("cat shell.md"), edit("list.md", "LIST", "EDITED"), write("sub/note.txt")]
        failing = [edit("shell.md", "SHELL", "UNREAD"), read("old.txt"), edit("old.txt", "absent", "x")]
        present = call("present", files=[{"path": "sub/note.txt"}])
        api.say(session, "\n".join([*steps, *failing, write(default / "absolute.txt"), read("list.md"), present]))
        told = blank.model.last_prompt()
        for text in ("INSTRUCTION-TEXT", "SKILL-TEXT", "LIST-TEXT", "SHELL-TEXT", "EDITED-TEXT", "Presented"):
            assert text in told
        assert set(os.listdir(own(session))) == {"list.md", "sub", "absolute.txt"}
        assert (default / "list.md").read_text() == "LIST-TEXT"
        assert (mentions(api, session, "list"), mentions(api, session, "note")) == (["list.md"], ["sub/note.txt"])
        opened = api.rpc("workspaceFiles/stat", workspaceFileScopeId=session, path="sub/note.txt")
        assert opened["absolutePath"] == str(own(session) / "sub/note.txt")

        (own(session) / "out").symlink_to(outside := blank.site.workspace("outside"))
        (default / "out").mkdir()
        (default / "out/file").write_text("a")
        api.say(session, "\n".join([read("out/file"), edit("out/file", "a", "b"), write("out/new")]))
        assert os.listdir(outside) == []

        api.say(api.fork(old, "Branch of an older one"), read("old.txt"))
        assert "OLD-TEXT" in blank.model.last_prompt().partition("file_path")[2].rpartition("<content>")[2]
        api.say(fork := api.fork(first, "Branch"), write("forked.txt"))
        assert set(os.listdir(own(fork))) == {"make.sh", "made.txt", "forked.txt"}

        api.command(session, "/scratch disable")
        api.say(session, write("off.txt"))
        assert "Isolation has ended" in blank.model.last_prompt()
        api.command(session, "/scratch enable")
        api.say(session, write("on.txt"))
        api.say(old, write("still-free.txt"))
    assert {path.name for path in default.glob("*.txt")} == {"old.txt", "off.txt", "still-free.txt"}
    assert (own(session) / "on.txt").exists()


def test_after_an_upgrade_a_workspace_with_files_is_free_and_sessions_keep_their_folders(blank):
    default, patch = default_workspace(blank)
    with blank.plugged(patch, plugin(blank, "move", MOVE)[1]) as api:
        api.rpc("workspace/initializeDefault")
        api.say(session := api.new(default, "Isolated before"), write("mine.txt", "MY-TEXT"))
        api.command(session, f"/move {(folder := default / '.dsh-scratch' / session)}")
    furnish(default)
    (blank.home / "dshkeep/scratch-since.json").write_text(
        json.dumps({"format": 1, "since": int(time.time() * 1000) + 1})
    )
    with blank.dsh(patch) as api:
        api.say(session, "\n".join([read("list.md"), edit("list.md", "LIST", "EDITED")]))
        assert "INSTRUCTION-TEXT" in blank.model.last_prompt()
        api.say(fork := api.fork(session, "Branch"), "Hello.")
        api.say(api.new(default, "New"), write("free.txt"))
    assert set(os.listdir(folder)) == set(os.listdir(folder.with_name(fork))) == {"mine.txt", "list.md"}
    assert [path.name for path in default.glob("*.txt")] == ["free.txt"]


def test_collection_runs_each_half_hour_and_never_at_zero(blank):
    project = blank.site.workspace("project")
    (project / ".dsh-isolate").touch()
    with blank.plugged() as api:
        api.say(idle := api.new(project, "Wrote nothing"), "Hello.")
    os.utime(folder := project / ".dsh-scratch" / idle, (0, 0))
    with blank.dsh(plugin(blank, "clock", CLOCK)[1]) as api:
        session = api.new(blank.site.workspace("other"), "Clock")

        def stays_after(minutes):
            api.command(session, f"/later {minutes}")
            time.sleep(2.6)  # The plugin looks at the clock every two seconds.
            return folder.exists()

        api.keep("scratch", "workspaces")  # With the engine started, a collection takes no time.
        assert stays_after(28)
        api.rpc("settings/update", ns="dshkeep", patch={"scratchCollectMinutes": 0})
        assert stays_after(2)
        api.rpc("settings/update", ns="dshkeep", patch={"scratchCollectMinutes": 30})
        until(lambda: not folder.exists())
