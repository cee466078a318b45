"""The plugin inside the Windows build of `dsh web`, which the engine reaches through a named pipe."""

import sys

import pytest

from rig import host, keeper, plugin
from rig.model import Model
from rig.site import Site
from tests.support.world import World


@pytest.fixture
def world(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper, "command", lambda *arguments: [sys.executable, "-m", "dshkeep", *arguments])
    with Model() as model:
        yield World(Site(tmp_path), model)


def test_an_open_session_is_edited_deleted_and_restored_from_the_page_and_the_terminal(world):
    world.change("install")
    with host.web(world.model, world.site) as web:
        api = web.api
        assert plugin.state(api)["fault"] is None
        session = api.new(world.site.workspace("project"), "标题")
        for word in ("FIRST", "SECOND"):
            api.say(session, f"SAY {word}")
        (status,) = world.ask("status")["hosts"]
        assert status["plugin"] and all(status["internals"].values())

        api.change("turns", verb="turn-rm", session=session, turns=[2])
        assert world.continues(api, session, "FIRST") and "SECOND" not in world.model.last_prompt()
        operation = api.change("sessions", verb="rm", ids=[session])["operation"]
        assert session not in api.sessions() and world.trashed() == {session}
        api.change("sessions", verb="undo", operation=operation)
        assert api.titles()[session] == "标题" and world.continues(api, session, "FIRST")

        world.change("rm", session)
        assert session not in api.sessions()
        assert world.change("restart", status=1)["error"]["code"] == "restart-under-launcher"
        world.change("shutdown")
        assert web.process.wait(60) == 0
