import shutil
from dataclasses import astuple

import pytest

from rig import sample
from rig.model import Model
from rig.site import throwaway
from tests.e2e.world import World


@pytest.fixture(scope="session")
def _written():
    """DSH writes the sample once. Its logs name their own paths, so each test gets it back in the same place."""
    with throwaway() as site, throwaway() as spare:
        ids = sample.write(site)
        shutil.copytree(site.root, spare.root, symlinks=True, dirs_exist_ok=True)
        yield site, spare, ids


@pytest.fixture
def ids(_written):
    return _written[2]


@pytest.fixture
def everyone(ids):
    return set(astuple(ids))


@pytest.fixture
def family(ids):
    return {ids.parent, ids.child, ids.grandchild, ids.sibling}


@pytest.fixture
def world(_written):
    """The sample home, as DSH left it."""
    site, spare, _ = _written
    for entry in site.root.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    shutil.copytree(spare.root, site.root, symlinks=True, dirs_exist_ok=True)
    with Model() as model:
        yield World(site, model)


@pytest.fixture
def blank():
    """A site with no home yet."""
    with throwaway() as site, Model() as model:
        yield World(site, model)
