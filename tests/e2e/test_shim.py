"""The rig's 0.2.2 shape really differs from the installed DSH, or the tests that run in it would prove nothing."""

import json
import shutil

import psutil
import pytest

from rig import host, logs, newer, oracle
from rig.shape import Shape


@pytest.mark.shapes(Shape.NEWER)
def test_the_newer_sample_is_sound_for_the_newer_dsh_only(world, ids, everyone):
    header, *rows = logs.rows(world.log(ids.archived))
    logs.write(world.log(ids.archived), logs.framed(header | {"origin": "side"}, rows))
    assert world.loadable() == everyone
    sound_before = {id for id, error in oracle.load(world.home).items() if not error}
    assert everyone - sound_before == {ids.plain, ids.parent, ids.child, ids.fork, ids.spiller, ids.archived}

    assert "parentSession" not in logs.rows(world.log(ids.fork))[0]
    task = next(row["data"] for row in logs.rows(world.log(ids.sibling)) if row["type"] == "user/message")
    assert task["source"]["kind"] == "agent-message"
    store = json.loads((world.home / "storages/schedule.json").read_bytes())
    assert store["unit"]["version"] == 2
    assert [row["target"]["sessionId"] for row in store["tables"]["tasks"].values()] == [ids.pinned]


@pytest.mark.shapes(Shape.DESKTOP)
def test_the_desktop_host_is_a_child_of_the_app_and_ends_with_it(blank):
    with host.web(blank.model, blank.site) as web:
        app = psutil.Process(web.pid)
        (child,) = app.children()
        assert app.exe().endswith("/DeepSeek Harness") and "--profile" in child.cmdline()
    assert not child.is_running()


@pytest.mark.shapes(Shape.NEWER)
def test_dsh_does_not_start_if_a_patch_misses_even_a_module_that_is_not_loaded(blank, monkeypatch):
    copy = shutil.copytree(newer.SHIM.parent, blank.site.root / "shim")
    patches = copy / "patches.cjs"
    patches.write_text(patches.read_text().replace("listMembers(agent)", "noSuchMethod(agent)"))
    monkeypatch.setattr(newer, "SHIM", copy / newer.SHIM.name)
    with pytest.raises(RuntimeError, match="does not fit dsh-experimental-agent-team"), blank.dsh():
        pass
