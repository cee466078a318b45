"""DSH runs as the home's owner, and lists nothing once it meets a folder that only root can read."""

from __future__ import annotations

import os
import stat
import sys
from pathlib import Path


def hand_over(created: Path | str, like: os.stat_result | None = None) -> None:
    """Give what root has just created to the owner of `like`, or else of the folder that it lies in."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner, now = like or os.stat(os.path.dirname(created)), os.lstat(created)
        is_only_here = stat.S_ISDIR(now.st_mode) or now.st_nlink == 1
        if now.st_uid == 0 != owner.st_uid and is_only_here:
            os.chown(created, owner.st_uid, owner.st_gid, follow_symlinks=False)
