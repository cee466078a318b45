"""Freeing attachments while the real DSH runs with the plugin."""

from concurrent.futures import ThreadPoolExecutor, wait

from dshkeep.dsh.home import Home
from dshkeep.engine.store import Store
from rig import plugin, swatches
from rig.model import call
from rig.waiting import until
from tests.support.documents import codes
from tests.support.plugins import plugin as small_plugin
from tests.support.world import shared_files

# Keeps each tool's result out of the log for as long as the file `stall` lies beside it.
STALLING = """
import { existsSync, writeFileSync } from "node:fs";
export function apply(ctx) {
  ctx.on("tools/post-execute", async (_call, _result, next) => {
    while (existsSync(new URL("stall", import.meta.url))) {
      writeFileSync(new URL("stalled", import.meta.url), "");
      await new Promise((wake) => setTimeout(wake, 20));
    }
    return next();
  });
}
"""


def test_a_live_purge_frees_at_once_all_but_what_dsh_has_not_logged(blank):
    project = blank.site.workspace("project")
    (project / "shot.png").write_bytes(swatches.png(2))
    store = Store(Home(blank.home, blank.home / "sessions", blank.home / "storages", blank.site.temp))
    with blank.plugged(small_plugin(blank, "stalling", STALLING)[1]) as api, ThreadPoolExecutor() as pool:
        plugin.state(api)
        doomed, other = api.new(project, "Doomed"), api.new(project, "Other")
        files = api.upload(doomed, "own.bin", b"x" * 100_000), api.upload(doomed, "sent.txt", b"in both")
        api.say(doomed, call("read_image", file_path="shot.png"), swatches.upload(1), *files)
        assert len(list(blank.home.glob("attachments/v1/objects/*/*"))) == 2
        assert store.hosts.unlogged() == ([], True)
        draft = api.upload(other, "draft.txt", b"in both")
        (stall := blank.site.root / "stall").touch()
        api.send(other, call("read_image", file_path="shot.png"))
        until(stall.with_name("stalled").exists)

        plan = blank.change("rm", doomed, "--purge")["plan"]
        assert [(each["name"], each["id"]) for each in plan["spared"]] == [("shot.png", other), ("draft.txt", other)]
        assert plan["bytes"] > 100_000 and not blank.trashed()
        (image,) = blank.home.glob("attachments/v1/objects/*/*")
        assert [path.read_bytes() for path in shared_files(blank) - {image}] == [b"in both"] * 2
        assert codes(blank.change("gc", "--purge", "--now")["plan"]["spared"]) == ["attachment-unsent"] * 2
        stall.unlink()
        api.say(other, "Sent at last.", draft)

        # From our question to the end of the change, DSH stores nothing, and so cannot reuse what we remove.
        with store.hosts.changing():
            assert store.hosts.unlogged() == ([], True)
            late = (
                pool.submit(api.upload, other, "late.txt", b"late"),
                pool.submit(api.send, other, "See.", swatches.upload(3)),
            )
            until(lambda: any(blank.home.glob("attachments/v1/tmp/*")))
            assert not wait(late, timeout=0.5).done and list(blank.home.glob("attachments/v1/objects/*/*")) == [image]
        assert [each.result(30) is None for each in late] == [False, True]
        (claim,), is_complete = store.hosts.unlogged()
        assert (claim.name, claim.session, is_complete) == ("late.txt", other, True)
        store.hosts.disconnect()

        blank.change("upload", "rm", other, "draft.txt")
        blank.change("trash", "purge", "--all")
        assert not blank.holding("in both") and blank.continues(api, other, "Sent at last.")
    assert blank.loadable() == {other}


def test_a_plugin_that_came_after_a_session_was_opened_cannot_tell(blank):
    with blank.dsh() as api:
        session = api.new(blank.site.workspace("project"), "Early")
        api.say(session, "Look.", swatches.upload(1))
        blank.change("install")
        plugin.state(api)
        assert "attachments-held" in codes(blank.ask("rm", session, "--purge", "--dry-run")["plan"]["remarks"])
        blank.change("rm", session, "--purge", "--now")
        assert not shared_files(blank) and not blank.trashed()
