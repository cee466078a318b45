"""Commands keep reaching the plugin when its socket is taken away, and when DSH has a launcher."""

import json
import shutil
import stat
import sys
from pathlib import Path

import pytest

from rig import host, plugin
from rig.waiting import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a named pipe is in no folder")


def address(world):
    (record,) = world.home.glob("dshkeep/hosts/*.json")
    return Path(json.loads(record.read_bytes())["address"])


def test_open_sessions_are_deleted_after_logout_and_after_the_temp_folder_is_cleaned(world, ids):
    world.change("install")
    runtime = world.site.workspace("run")
    with host.web(world.model, world.site, env={"XDG_RUNTIME_DIR": str(runtime)}) as web:
        plugin.state(web.api)
        for id in (ids.plain, ids.pinned):
            web.api.say(id, "One more thing.")
        assert address(world).is_relative_to(runtime)

        shutil.rmtree(runtime)
        until(lambda: address(world).exists())
        web.api.change("sessions", verb="rm", ids=[ids.plain])

        address(world).unlink()
        until(lambda: address(world).exists())
        assert stat.S_IMODE(address(world).parent.stat().st_mode) == 0o700
        assert world.change("rm", ids.pinned)["pending"] == []
        assert {ids.plain, ids.pinned}.isdisjoint(web.api.sessions())
    assert world.trashed() == {ids.plain, ids.pinned}
    assert not list(world.site.temp.glob("dshkeep-*"))


def test_a_dsh_under_the_apps_name_is_one_host_and_starts_without_its_runtime_folder(world):
    (app := world.site.root / "DeepSeek Harness").symlink_to(shutil.which("timeout"))
    gone = {"XDG_RUNTIME_DIR": str(world.site.root / "gone")}
    with host.web(world.model, world.site, env=gone, under=[str(app), "600"]) as web:
        (without,) = world.ask("status")["hosts"]
        assert without["pid"] != web.pid
        world.change("install")
        plugin.state(web.api)
        (plugged,) = world.ask("status")["hosts"]
        assert plugged["pid"] == without["pid"] and plugged != without and address(world).exists()
