"""What another user, usually root, has left in a home so that its owner cannot read it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from dshkeep.dsh.home import Home
from dshkeep.errors import Problem


def closed_to_owner(home: Home) -> list[Problem]:
    """Goes by owners and modes, since root itself can read everything."""
    if sys.platform == "win32":
        return []
    if (owner := home.root.stat()).st_uid == 0:
        return []
    import pwd

    name, groups = str(owner.st_uid), {owner.st_gid}
    with suppress(KeyError):
        user = pwd.getpwuid(owner.st_uid)
        name, groups = user.pw_name, set(os.getgrouplist(user.pw_name, user.pw_gid))

    def closed(path: str) -> Iterator[str]:
        with suppress(OSError):
            status, is_folder = os.stat(path), os.path.isdir(path)
            shift = 6 if status.st_uid == owner.st_uid else 3 if status.st_gid in groups else 0
            needed = 0o5 if is_folder else 0o4
            if status.st_mode >> shift & needed != needed:
                yield path
            elif is_folder:
                for entry in list(os.scandir(path)):
                    yield from () if entry.is_symlink() else closed(entry.path)

    roots = (home.sessions, home.storages, home.root / "attachments", home.state)
    return [Problem("closed-to-owner", path=path, owner=name) for root in roots for path in closed(str(root))]
