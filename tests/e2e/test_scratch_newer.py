"""The fence on a DSH whose writable root follows the session, and hosts whose plugin is old or cannot answer."""

import os
from contextlib import contextmanager

from rig import host, logs, newer
from rig.model import call
from rig.shape import Shape
from rig.waiting import until
from tests.support.conversations import bash, write
from tests.support.plugins import answering, plugin
from tests.support.world import journal

# Holds the call that writes `held.txt` until a file named `go` lies beside this plugin.
GATE = """
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export function apply(ctx) {
  ctx.on("tools/pre-execute", async (call, next) => {
    if (call.arguments.file_path?.endsWith("held.txt")) {
      writeFileSync(new URL("waiting", import.meta.url), "");
      while (!existsSync(new URL("go", import.meta.url))) await setTimeout(20);
    }
    return next();
  }, { global: true });
}
"""


@contextmanager
def with_moving_roots(world, *patch):
    """DSH as `roots.cjs` makes it. The site's folder `extra` is its additional writable root."""
    site = world.shaped(Shape.NEWER).site
    preloads = host.environment(world.model, site)["NODE_OPTIONS"]
    env = {
        "NODE_OPTIONS": f'{preloads} --require "{newer.SHIM.with_name("roots.cjs").as_posix()}"',
        "RIG_WRITABLE_ROOT": str(site.workspace("extra")),
    }
    with host.web(world.model, site, patch, env) as web:
        yield web.api


def written(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.txt")}


def moves(world, session):
    return [row["data"]["cwd"] for row in logs.rows(world.log(session)) if row["type"] == "workspace-root/change"]


def delegate(*steps):
    return call("subagent", description="child", prompt="\n".join(steps))


def test_sessions_of_the_default_workspace_write_in_their_folder_across_an_upgrade_until_isolation_ends(blank):
    documents, extra = blank.site.workspace("documents"), blank.site.workspace("extra")
    patch = {"id": "workspace-controller", "config": {"documentsDirectory": str(documents)}}
    with blank.plugged(patch) as api:
        api.rpc("workspace/initializeDefault")
        (default,) = documents.glob("*/default-workspace")
        old = api.new(default, "From before the upgrade")
        api.say(old, write("before.txt"))

    def own(session):
        return default / ".dsh-scratch" / session

    reach_out = [write(extra / "tool.txt"), bash(f"touch shell.txt {extra}/shell.txt")]
    with with_moving_roots(blank, patch) as api:
        api.say(old, write("after.txt"))
        new = api.new(default, "New")
        api.say(new, "\n".join([write("new.txt"), *reach_out, delegate(write("child.txt"), *reach_out)]))
        fork = api.fork(old, "Has not run before DSH exits")
    assert written(own(old)) == {"before.txt", "after.txt"}
    assert written(own(new)) == {"new.txt", "shell.txt", "child.txt"}
    assert written(extra) == set() and os.listdir(default) == [".dsh-scratch"]

    with with_moving_roots(blank, patch, plugin(blank, "gate", GATE)[1]) as api:
        api.say(fork, write("forked.txt"))
        assert written(own(fork)) - written(own(old)) == {"forked.txt"}

        api.send(new, delegate(write(default / "held.txt"), write("free-child.txt")))
        until((blank.site.root / "waiting").exists)
        blank.change("scratch", "disable", "--workspace", str(default))
        (blank.site.root / "go").touch()
        api.say(old, "\n".join([write("free.txt"), *reach_out]))
    assert {path.name for path in default.glob("*.txt")} == {"held.txt", "free-child.txt", "free.txt", "shell.txt"}
    assert written(extra) == {"tool.txt", "shell.txt"}
    assert moves(blank, old) == []


def test_a_dsh_that_still_runs_an_older_plugin_refuses_until_it_is_restarted(blank):
    project = blank.site.workspace("project")
    # Earlier versions named what they found by purpose, not by member.
    older = answering(blank, hello={"result": {"internals": {"unload": True, "registry": True, "sandbox": True}}})
    with blank.plugged(older) as api:
        session = api.new(project, "Open")
        api.say(session, "Hello.")
        before = blank.log(session).read_bytes()
        for command in [("rm", session), ("turn", "rm", session, "1"), ("scratch", "enable", "--workspace", project)]:
            assert blank.change(*map(str, command), status=1)["error"]["code"] == "plugin-outdated"
        assert (blank.log(session).read_bytes(), journal(blank), os.listdir(project)) == (before, [], [])
        assert "Run `dshkeep install`, then restart DSH." in blank.run("status").stdout

        (blank.site.root / "answering.mjs").write_text("export function apply() {}")  # Only the old process has it.
        blank.change("install")
        blank.change("restart")
        api.open(session)
        assert blank.change("rm", session)["pending"] == [] and session not in api.sessions()


def test_status_reports_a_host_that_cannot_say_what_it_holds_open(blank):
    failure = {"error": {"code": "host-failed", "details": {"cause": "out of order"}}}
    with blank.plugged(answering(blank, residents=failure, fences=failure)):
        (reported,) = blank.ask("status")["hosts"]
        assert reported["features"]["delete-open"] == ["residents"] and reported["features"]["commands"] == []
        assert reported["features"]["scratch"] == ["fences"]
        done = blank.run("status")
    assert "out of order" in done.stderr and "every feature" not in done.stdout
