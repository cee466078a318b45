"""The fixtures of the tests that start the real DSH."""

from contextlib import ExitStack
from dataclasses import astuple
from functools import cache

import pytest

from rig.model import Model, call
from rig.shape import Shape
from rig.site import throwaway
from tests.support.sample_home import written_once
from tests.support.world import World


@pytest.fixture(scope="session")
def _written():
    """`_written(shape)` is the sample as that kind of DSH writes it. The desktop app writes what its host does."""
    with ExitStack() as stack:
        write = cache(lambda shape: stack.enter_context(written_once(installed=False, shape=shape)))
        yield lambda shape: write(Shape.NEWER if shape.is_newer else shape)


@pytest.fixture
def ids(_written, shape):
    return _written(shape)[0]


@pytest.fixture
def everyone(ids):
    return set(astuple(ids))


@pytest.fixture
def family(ids):
    return {ids.parent, ids.child, ids.grandchild, ids.sibling}


@pytest.fixture
def world(_written, shape):
    """The sample home, as DSH left it."""
    with _written(shape)[1](shape) as fresh:
        yield fresh


@pytest.fixture
def blank(shape):
    """A site with no home yet."""
    with throwaway(shape) as site, Model() as model:
        yield World(site, model)


@pytest.fixture
def talk(blank):
    """`talk(api, "A", "B")` makes a session whose turns ask ASK-A, and get SAID-A, and so on."""

    def start(api, *names, session=None):
        if session is None:
            workspace = api.rpc("workspace/create", request={"path": str(blank.site.workspace("project"))})
            session = api.rpc("session/create", request={"workspaceId": workspace["workspace"]["workspaceId"]})[
                "sessionId"
            ]
        for name in names:
            write = call("write", file_path=f"{name}.txt", content=f"WROTE-{name}")
            api.say(session, f"ASK-{name}{' and more' * 150}\n{write}\nSAY SAID-{name}")
        return session

    return start
