"""Every write that dshkeep makes passes through here, so that tests can fail each one in turn."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dshkeep.dsh.home import LOCK_NAME, log_format
from dshkeep.dsh.owner import hand_over, other_owner
from dshkeep.dsh.spill import temp_of

TEMP_SUFFIX = ".dshkeep.tmp"
# On Windows a file cannot be moved while a virus scanner or the indexer has it open.
RETRY_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()
_BLOCK = 1 << 20
_LONGEST_NAME = 255
_POURING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | getattr(os, "O_BINARY", 0)


class Disk:
    """Changes are durable after `sync`. The methods named `_os_*` are the only ones that touch the disk."""

    def __init__(self) -> None:
        self._unsynced: set[Path] = set()

    def write(self, path: Path, content: bytes | Iterable[bytes]) -> None:
        """Create or replace `path` in one step, keeping the mode and owner of what it replaces."""
        self.publish(self.stage(path, content), path)

    def create(self, path: Path, content: bytes) -> None:
        """Create `path` in place. Raises FileExistsError if it is there, so it can serve as a lock."""
        self._os_create(path, [content], None, keep_times=False)

    def stage(
        self, path: Path, content: bytes | Iterable[bytes], like: Path | None = None, mode: int | None = None
    ) -> Path:
        """Write the next version of `path` beside it, under a name that DSH ignores."""
        self.make_folder(path.parent)
        temp = staged_name(path)
        self.remove(temp)
        model = like or path
        try:
            blocks = [content] if isinstance(content, bytes) else content
            self._os_create(temp, blocks, model.stat() if model.exists() else None, keep_times=like is not None)
            if mode is not None:
                os.chmod(temp, mode)
        except BaseException as error:
            with suppress(OSError):  # Recovery sweeps up what stays.
                self.remove(temp)
            if isinstance(error, OSError) and not error.filename:
                error.filename = str(path)
            raise
        return temp

    def pour(self, root: str, place: str, blocks: Iterable[bytes], mode: int = 0o600) -> int:
        """For many files in a folder that nothing reads yet. Returns the size. None is safe before `sync_poured`."""
        try:
            return self._os_pour(f"{root}/{place}", blocks, mode)
        except FileNotFoundError as error:
            if "/" not in place or error.filename != f"{root}/{place}":
                raise
        self.pour_folder(root, place.rpartition("/")[0])
        return self._os_pour(f"{root}/{place}", blocks, mode)

    def pour_folder(self, root: str, place: str) -> None:
        """Never makes `root` itself: if that has gone, its drive has."""
        try:
            self._os_pour_folder(f"{root}/{place}")
        except FileNotFoundError:
            if "/" not in place:
                raise
            self.pour_folder(root, place.rpartition("/")[0])
            self._os_pour_folder(f"{root}/{place}")

    def sync_poured(self, root: Path) -> None:
        if other_owner(root.parent):
            for path in (root, *root.rglob("*")):
                hand_over(path, root.parent.stat())
        self._os_sync_volume(root)
        self._os_sync_folder(root)  # It is what flushes the drive's own cache on macOS, and under FUSE.

    def publish(self, staged: Path, path: Path) -> None:
        self._os_rename(staged, path)
        self._unsynced |= {staged.parent, path.parent}

    def move(self, source: Path, target: Path) -> None:
        """Move a file or folder, also to another file system or into a half-made copy. Never overwrites."""
        if not os.path.lexists(target):
            self._make_room(source, target)
            try:
                return self.publish(source, target)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
        if clash := first_clash(source, target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(clash))
        self._copy(source, target, {})
        self.sync()
        return self.remove_session_safely(source)

    def _make_room(self, source: Path, target: Path) -> None:
        """Make the target's folder. /tmp is root's, so a folder made in it gets the owner of `source` instead."""
        temp = temp_of(str(target))
        missing = [each for each in target.parents[:2] if temp in each.parents and not each.exists()] if temp else []
        self.make_folder(target.parent)
        for folder in missing:
            hand_over(folder, source.lstat())

    def remove_session_safely(self, path: Path) -> None:
        """Like `remove`, for what may be a session's folder that DSH can see."""
        logs = [each for each in _children(path) if log_format(each.name) is not None] if is_folder(path) else []
        for older in logs[:-1]:
            self.remove(older)
            self.sync()  # Or a power cut could bring it back alone, and the session with it.
        self.remove(path)

    def _copy(self, source: Path, target: Path, copies: dict[tuple[int, int], Path]) -> None:
        """`copies` has the first copy of each file with hard links, by the device and inode of the original."""
        status = source.lstat()
        inode = status.st_dev, status.st_ino
        if is_folder(source):
            self.make_folder(target, stat.S_IMODE(status.st_mode) | 0o700)
            hand_over(target, status)
            self.sweep(target)
            # The newest generation of a log arrives first, so DSH never sees an older one alone.
            for child in reversed(_children(source)):
                if not child.name.endswith(TEMP_SUFFIX):
                    self._copy(child, target / child.name, copies)
                    if child.name.startswith("session."):
                        self.sync()
        elif source.is_symlink():
            if not os.path.lexists(target):
                self._os_symlink(os.readlink(source), target)
                self._unsynced.add(target.parent)
        elif source.is_file():
            if not os.path.lexists(target) and not (inode in copies and self.link(copies[inode], target)):
                self.publish(self.stage(target, read_blocks(source), like=source), target)
            if status.st_nlink > 1 and target.stat().st_size == status.st_size:
                copies.setdefault(inode, target)

    def link(self, existing: Path, path: Path) -> bool:
        """False where the file system has no hard links, as FAT has none."""
        try:
            self._os_link(existing, path)
        except OSError as error:
            if error.errno in (errno.EPERM, errno.ENOTSUP, errno.EINVAL, errno.EMLINK, errno.EXDEV):
                return False
            raise
        self._unsynced.add(path.parent)
        return True

    def remove(self, path: Path) -> None:
        """Remove a file, a link or a whole folder, if it is there. Links are never followed."""
        if is_folder(path):
            if not os.access(path, os.R_OK | os.W_OK | os.X_OK):  # Some build tools make their folders read-only.
                with suppress(PermissionError):  # Another user's folder can still go, if it is empty.
                    os.chmod(path, 0o700)
            for child in _children(path):
                self.remove(child)
            self._os_rmdir(path)
        elif os.path.lexists(path):
            self._os_unlink(path)
        else:
            return
        self._unsynced.add(path.parent)

    def remove_if_empty(self, folder: Path) -> None:
        if is_folder(folder) and not os.listdir(folder):
            self._os_rmdir(folder)
            self._unsynced.add(folder.parent)

    def sweep(self, folder: Path) -> None:
        """Remove what an interrupted `stage` left in `folder`."""
        for temp in folder.glob(f"*{TEMP_SUFFIX}"):
            self.remove(temp)

    def make_folder(self, path: Path, mode: int = 0o700) -> None:
        if not path.is_dir():
            self.make_folder(path.parent, mode)
            self._os_mkdir(path, mode)
            # At once: a file moved into a folder that a power cut then forgets would be gone.
            self._os_sync_folder(path.parent)

    def distrust(self, folders: Iterable[Path]) -> None:
        """Sync these too: a process that was killed may have left changes in them unsynced."""
        self._unsynced.update(folders)

    def sync(self) -> None:
        for folder in sorted(self._unsynced):
            if folder.is_dir():
                self._os_sync_folder(folder)
        self._unsynced.clear()

    def _os_create(self, path: Path, blocks: Iterable[bytes], like: os.stat_result | None, keep_times: bool) -> None:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines(blocks)
            file.flush()
            if like and sys.platform != "win32" and os.geteuid() == 0:
                os.chown(path, like.st_uid, like.st_gid)
            else:
                hand_over(path)
            if like and keep_times:
                os.utime(path, ns=(like.st_atime_ns, like.st_mtime_ns))
            if like:
                os.chmod(path, stat.S_IMODE(like.st_mode))
            # On the handle that wrote: Windows refuses to sync one opened for reading.
            _flush(file.fileno())

    def _os_pour(self, path: str, blocks: Iterable[bytes], mode: int) -> int:
        descriptor, size = os.open(path, _POURING, mode), 0
        try:
            for block in blocks:
                size += len(block)
                while block:
                    block = block[os.write(descriptor, block) :]
            if sys.platform != "linux":
                os.fsync(descriptor)
        finally:
            os.close(descriptor)
        return size

    def _os_pour_folder(self, path: str) -> None:
        with suppress(FileExistsError):
            os.mkdir(path, 0o700)

    def _os_sync_volume(self, folder: Path) -> None:
        """Only Linux can sync a whole file system and wait for it. Elsewhere, each file was synced as it was poured."""
        if sys.platform == "linux":
            import ctypes

            descriptor = os.open(folder, os.O_RDONLY)
            try:
                if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
                    raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(folder))
            finally:
                os.close(descriptor)

    def _os_rename(self, source: Path, target: Path) -> None:
        _patiently(os.replace, source, target)

    def _os_unlink(self, path: Path) -> None:
        if sys.platform == "win32" and not path.is_symlink():
            os.chmod(path, stat.S_IWRITE)  # Windows does not delete a read-only file.
        _patiently(os.unlink, path)

    def _os_mkdir(self, path: Path, mode: int) -> None:
        path.mkdir(mode, exist_ok=True)
        hand_over(path)

    def _os_rmdir(self, path: Path) -> None:
        _patiently(os.rmdir, path)

    def _os_symlink(self, destination: str, path: Path) -> None:
        os.symlink(destination, path)
        hand_over(path)

    def _os_link(self, existing: Path, path: Path) -> None:
        os.link(existing, path)

    def _os_sync_folder(self, folder: Path) -> None:
        if sys.platform != "win32":  # Windows cannot open a folder.
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                _flush(descriptor)
            finally:
                os.close(descriptor)


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the data in the drive's own cache. Network and FUSE file systems offer nothing more.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, errno.ENOTTY):
                raise
    os.fsync(descriptor)


def _patiently(act: Callable[..., None], *paths: Path) -> None:
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            return act(*paths)
        time.sleep(pause)
    return act(*paths)


def staged_name(path: Path) -> Path:
    if len(os.fsencode(name := path.name + TEMP_SUFFIX)) > _LONGEST_NAME:
        import hashlib

        name = hashlib.sha256(os.fsencode(path.name)).hexdigest() + TEMP_SUFFIX
    return path.with_name(name)


def read_blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            yield block


def first_clash(source: Path, target: Path) -> Path | None:
    """A file at `target` that stands in the way. One that holds all of the source's bytes, or more, does not."""
    if not os.path.lexists(target) or source.name.endswith(TEMP_SUFFIX):
        return None
    if is_folder(source) and is_folder(target):
        clashes = (first_clash(child, target / child.name) for child in _children(source))
        return next(filter(None, clashes), None)
    if source.is_symlink() or target.is_symlink():
        same = source.is_symlink() and target.is_symlink() and os.readlink(source) == os.readlink(target)
    elif same := source.is_file() and target.is_file():
        with target.open("rb") as theirs:
            same = all(theirs.read(len(block)) == block for block in read_blocks(source))
    return None if same else target


def measure(path: Path) -> tuple[int, int]:
    """Bytes and files at `path`. Links count as themselves."""
    try:
        if not is_folder(path):
            return path.lstat().st_size, 1
        inside = [measure(child) for child in path.iterdir()]
    except OSError:
        return 0, 0
    return sum(size for size, _ in inside), sum(files for _, files in inside)


def is_folder(path: Path) -> bool:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    # A Windows junction is a link that calls itself a folder.
    return stat.S_ISDIR(status.st_mode) and getattr(status, "st_reparse_tag", 0) != 0xA0000003


def _children(folder: Path) -> list[Path]:
    """In the order of removal: older generations of a log first, DSH's lock last."""
    return sorted(folder.iterdir(), key=lambda child: (child.name == LOCK_NAME, child.name))
