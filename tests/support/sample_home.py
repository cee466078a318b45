"""The sample home, for the tests that need the real DSH."""

import shutil
from contextlib import contextmanager

from rig import sample
from rig.model import Model
from rig.shape import Shape
from rig.site import throwaway
from tests.support.world import World


@contextmanager
def written_once(*, installed, shape=Shape.INSTALLED):
    """Yields the sample's ids, and a way to get it back as it was. Its logs name their paths, so it stays in place."""
    with throwaway(shape) as site, throwaway() as spare:
        ids = sample.write(site)
        if installed:
            World(site, None).change("install")
        shutil.copytree(site.root, spare.root, symlinks=True, dirs_exist_ok=True)

        @contextmanager
        def afresh(shape=shape):
            for entry in site.root.iterdir():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
            shutil.copytree(spare.root, site.root, symlinks=True, dirs_exist_ok=True)
            with Model() as model:
                yield World(site, model).shaped(shape)

        yield ids, afresh
