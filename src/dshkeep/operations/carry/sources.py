"""Whatever sessions are imported from, as a home that can be read and never changes."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NoReturn

from dshkeep.dsh.home import Home, absolute, find_home, log_format, project_name
from dshkeep.dsh.stamps import stamp_of
from dshkeep.engine import unpacked
from dshkeep.engine.disk import read_blocks
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.carry.unpacking import plain_entries, unpack_folder, unpack_zip

_MOST_WRAPPERS = 3


class Source(Store):
    """It gets no index, no lock file and no recovery."""

    def has_unfinished_work(self) -> bool:
        return False

    def remember(self) -> None:
        pass

    def locked(self, patience: float = 0) -> NoReturn:
        raise Problem("source-is-read-only", lasting=True)


@contextmanager
def opened(store: Store, source: str | Path) -> Iterator[Store]:
    """Our ZIP, DSH's ZIP, either of them unpacked, a backup, another home, or a bare folder of logs.

    An archive is unpacked into `store`'s own folder until the block ends, or an `unpacked.keeping` around it does.
    """
    with ExitStack() as cleanup:
        try:
            home = _as_home(store, absolute(str(source)), cleanup)
        except OSError as error:
            raise Problem("source-unreadable", path=str(source), cause=cause_of(error)) from None
        yield Source(home, tell=lambda remark: store.tell(remark), progress=store.progress)


def checked_blocks(path: Path, id: str) -> Iterator[bytes]:
    """An attachment's bytes. Raises at their end unless they are those that `id` names, so stage them first."""
    digest = hashlib.sha256()
    for block in read_blocks(path):
        digest.update(block)
        yield block
    if f"sha256:{digest.hexdigest()}" != id:
        raise Problem("source-attachment-altered", name=str(path))


def _as_home(store: Store, path: Path, cleanup: ExitStack) -> Home:
    if path.is_dir():
        root = _unwrapped(path)
        if home := _home_at(root):
            _refuse_links(home)
            return home
        if not any(log_format(name) is not None for name in os.listdir(root)):
            raise Problem("not-a-source", path=str(path), lasting=True)
        fill = partial(unpack_folder, root, tell=store.tell)
    elif path.is_file():
        fill = partial(unpack_zip, path, tell=store.tell)
    else:
        raise Problem("not-a-source" if path.exists() else "source-missing", path=str(path), lasting=True)
    key = hashlib.sha256(ascii((str(path), stamp_of(str(path)))).encode()).hexdigest()[:8]
    return find_home(str(cleanup.enter_context(unpacked.folder(store.home, key, fill))))


def _unwrapped(folder: Path) -> Path:
    """Tools that unpack an archive like to put one more folder around it."""
    for _ in range(_MOST_WRAPPERS):
        inside = [each for each in os.scandir(folder) if each.name not in ("__MACOSX", ".DS_Store")]
        if len(inside) != 1 or not inside[0].is_dir(follow_symlinks=False) or _home_at(folder):
            break
        folder = Path(inside[0])
    return folder


def _home_at(root: Path) -> Home | None:
    """Its profiles are not asked where its files are: they could name any folder of this computer."""
    home = find_home(str(root))
    if os.path.lexists(home.sessions) or os.path.lexists(home.state / "carried.json"):
        return home
    is_project = (name == project_name(None) or name[:2] == name[-2:] == "--" for name in os.listdir(root))
    return home._replace(sessions=root) if any(is_project) else None


def _refuse_links(home: Home) -> None:
    """Only where reading would follow one. The catalog passes over those among the logs, and names them."""
    carried = home.state / "carried"
    searched = (home.storages, home.root / "attachments", carried)
    for path in (home.sessions, home.state, home.state / "carried.json", *searched):
        if path.is_symlink() and path != home.root:
            raise Problem("source-link", name=str(path), lasting=True)
    for folder in filter(Path.is_dir, searched):
        for _ in plain_entries(str(folder)):
            pass
