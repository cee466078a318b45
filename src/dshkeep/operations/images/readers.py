"""Which sessions have read an image from which file."""

from __future__ import annotations

import os
from collections import defaultdict
from io import FileIO
from typing import Any

from dshkeep.dsh.home import well_formed
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import lines_with, read_json
from dshkeep.dsh.session import Session
from dshkeep.engine.readings import Readings
from dshkeep.engine.store import Store


def file_key(path: str) -> str:
    """Equal for the paths by which tools may have reached one file."""
    return path if "\0" in path else os.path.normcase(os.path.realpath(path))


def other_readers(store: Store, but: str) -> tuple[dict[str, list[Session]], list[Session]]:
    """By `file_key`, the sessions that read each file. Then those that cannot be read, and so may have read any."""
    store.refresh(thoroughly=True)
    others = {each.log_path: each for each in store.catalog.sessions if each.id != but and each.log_path}
    readers, unreadable = defaultdict(list), []
    for log, paths in _readings.of({log: log for log in others}, store.progress).items():
        if paths is None:
            unreadable.append(others[log])
        for key in set(map(file_key, paths or ())):
            readers[key].append(others[log])
    return dict(readers), unreadable


def _paths_read(log: str) -> list[str] | None:
    try:
        with FileIO(log) as file:
            rows = (read_json(line) for chunk in frames.chunks(file) for line in lines_with(chunk, b'"attachmentId"'))
            metas = (row["data"].get("meta") for row in rows if row["type"] == "tool/result")
            paths = (meta.get("path") for meta in metas if isinstance(meta, dict))
            return list({well_formed(path) for path in paths if isinstance(path, str)})
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


_shape: Any = list[str] | None
_readings = Readings(_paths_read, _shape, lasts=lambda paths: paths is not None)
