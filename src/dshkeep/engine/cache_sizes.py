"""The sizes of DSH's caches, measured again only if their folder has changed. DSH replaces a cache by renaming."""

from __future__ import annotations

import os
import stat
import time
from contextlib import suppress

from dshkeep.dsh.stamps import stamp_of
from dshkeep.engine.store import Store

# A folder's time is coarse, so a write just after ours might not move it.
_SETTLED_NS = 2 * 10**9
_FILES_LIKE_ONE_SESSION = 200


def cache_sizes(store: Store) -> dict[str, int]:
    """By file name. Do not change them."""
    memory, folder, now = store.memory, str(store.home.caches), time.time_ns()
    stamp, (earlier, sizes) = stamp_of(folder), memory.caches
    if stamp is None or stamp != earlier:
        sizes = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            for name in os.listdir(folder):
                try:
                    status = os.lstat(f"{folder}{os.sep}{name}")
                except FileNotFoundError:
                    continue
                if not stat.S_ISDIR(status.st_mode):
                    sizes[name] = status.st_size
        is_settled = stamp is not None and stamp[2] < now - _SETTLED_NS
        memory.caches = stamp if is_settled else None, sizes
        memory.unindexed += is_settled * len(sizes) // _FILES_LIKE_ONE_SESSION
    return sizes
