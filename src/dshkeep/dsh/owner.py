"""DSH runs as the home's owner, and lists nothing once it meets a folder that only root can read."""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path


def other_owner(root: Path) -> int | None:
    """The user whose home this is, if root is working on it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            return root.stat().st_uid or None
    return None


def folder_of_other_owner(root: Path) -> str | None:
    """That user's `~`."""
    if sys.platform != "win32" and (uid := other_owner(root)):
        import pwd

        with suppress(KeyError):
            return pwd.getpwuid(uid).pw_dir
    return None


def is_ours(status: os.stat_result, owner: int | None) -> bool:
    """For what lies in a temp folder. `owner` is `other_owner`; root's own count too, as it may have run DSH there."""
    return not hasattr(os, "getuid") or status.st_uid in (os.getuid(), owner)


def hand_over(created: Path | str, like: os.stat_result | None = None) -> None:
    """Give what root has just created to the owner of `like`, or else of the folder that it lies in."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner, now = like or os.stat(os.path.dirname(created)), os.lstat(created)
        is_only_here = stat.S_ISDIR(now.st_mode) or now.st_nlink == 1
        if now.st_uid == 0 != owner.st_uid and is_only_here:
            os.chown(created, owner.st_uid, owner.st_gid, follow_symlinks=False)
