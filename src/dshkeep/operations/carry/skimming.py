"""Finding a few sessions in a large source. Of the others, only the header is read, which says whose they are."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from io import FileIO

from dshkeep.dsh.home import log_format
from dshkeep.dsh.log.rows import read_header
from dshkeep.dsh.session import Session
from dshkeep.engine.catalog import session_folders
from dshkeep.engine.store import Store
from dshkeep.operations.common.ids import Ids

_TRUSTED = 1
"""A scan that is not thorough takes a session with any stamp as it is."""


def read_only_these(source: Store, typed: Sequence[str]) -> None:
    """In `source.catalog`, only the named sessions and their subagents then have titles, sizes and times."""
    if source.memory.sessions is None:
        skimmed = map(_skimmed, session_folders(source.home, [], []))
        source.memory.sessions = {each.folder: each for each in skimmed if each}
    catalog = source.catalog
    for id in map(Ids(catalog.by_id).resolve, typed):
        for session in catalog.with_subagents(catalog.by_id[id]):
            session.stamp = 0
    source.refresh()


def _skimmed(folder: str) -> Session | None:
    """None leaves the folder to the scan."""
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        logs = ((log_format(each.name), each.name) for each in entries if each.is_file(follow_symlinks=False))
        version, name = max((version, name) for version, name in logs if version is not None)
        with FileIO(f"{folder}{os.sep}{name}") as log:
            header = read_header(log)
        session = Session(folder, header.id, _TRUSTED, name, version, cwd=header.cwd, parent=header.parent_session)
        session.is_subagent = header.origin == "subagent"
        session.seeded = header.is_seeded or header.seed_length > 0 or (bool(session.parent) and not header.origin)
        return session
    return None
