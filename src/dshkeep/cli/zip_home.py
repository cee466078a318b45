"""`--home FILE.zip`."""

from __future__ import annotations

from tempfile import TemporaryDirectory

import click

from dshkeep.cli.progress import progress_line
from dshkeep.cli.terminal import teller
from dshkeep.dsh.home import find_home
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.carry.sources import opened

_READERS = {"ls", "show", "du", "search", "cat", "secrets", "export", "turn ls", "image ls", "upload ls"}


def open_zip(path: str) -> Store:
    """It is unpacked into a private folder, until the command ends. There need be no home on this computer."""
    context = click.get_current_context()
    if context.command_path.partition(" ")[2] not in _READERS:
        raise Problem("zip-read-only", path=path)
    folder = context.with_resource(TemporaryDirectory(prefix="dshkeep-zip-"))
    store = context.with_resource(opened(Store(find_home(folder), tell=teller(), progress=progress_line), path))
    # What lies in this computer's temp folder is not the ZIP's.
    store.home = store.home._replace(temp=store.home.state / "temp")
    return store
