from dataclasses import astuple

import pytest

from rig.model import Model
from rig.site import throwaway
from tests.e2e.world import World
from tests.fixtures import written_once


@pytest.fixture(scope="session")
def _written():
    with written_once(installed=False) as written:
        yield written


@pytest.fixture
def ids(_written):
    return _written[0]


@pytest.fixture
def everyone(ids):
    return set(astuple(ids))


@pytest.fixture
def family(ids):
    return {ids.parent, ids.child, ids.grandchild, ids.sibling}


@pytest.fixture
def world(_written):
    """The sample home, as DSH left it."""
    with _written[1]() as fresh:
        yield fresh


@pytest.fixture
def blank():
    """A site with no home yet."""
    with throwaway() as site, Model() as model:
        yield World(site, model)
