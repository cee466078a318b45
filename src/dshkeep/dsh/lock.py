"""DSH's write lock on a session: flock on POSIX, a named semaphore on Windows."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

from dshkeep.dsh.home import LOCK_NAME
from dshkeep.dsh.owner import hand_over
from dshkeep.dsh.session import Session

Release = Callable[[], None]


def semaphore_name(path: str) -> str:
    import hashlib
    import ntpath

    # Exactly `lower`: `casefold` and `normcase` give another name than DSH's on some paths.
    return "Local\\dsh-session-lock-" + hashlib.sha256(ntpath.abspath(path).lower().encode()).hexdigest()


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _WAIT_TIMEOUT = 258
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateSemaphoreW.argtypes = [wintypes.LPVOID, wintypes.LONG, wintypes.LONG, wintypes.LPCWSTR]
    _kernel.CreateSemaphoreW.restype = wintypes.HANDLE
    _kernel.WaitForSingleObject.argtypes = [wintypes.HANDLE, wintypes.DWORD]
    _kernel.WaitForSingleObject.restype = wintypes.DWORD
    _kernel.ReleaseSemaphore.argtypes = [wintypes.HANDLE, wintypes.LONG, wintypes.LPVOID]
    _kernel.CloseHandle.argtypes = [wintypes.HANDLE]

    def try_lock(path: str) -> Release | None:
        """Take the lock that `path` names, or return None if it is held."""
        handle = _kernel.CreateSemaphoreW(None, 1, 1, semaphore_name(path))
        if not handle:
            raise ctypes.WinError(ctypes.get_last_error())
        outcome = _kernel.WaitForSingleObject(handle, 0)
        if outcome != 0:
            error = ctypes.get_last_error()
            # An open handle would keep the semaphore taken after its holder died.
            _kernel.CloseHandle(handle)
            if outcome == _WAIT_TIMEOUT:
                return None
            raise ctypes.WinError(error)

        def release() -> None:
            _kernel.ReleaseSemaphore(handle, 1, None)
            _kernel.CloseHandle(handle)

        return release

    def lock_session(folder: str, lying_at: str | None = None) -> Release | None:
        """Lock the session that DSH knows at `folder`, whose files are now `lying_at` another place."""
        return try_lock(os.path.join(folder, LOCK_NAME))

    def is_live(folder: str) -> bool:
        release = lock_session(folder)
        if release:
            release()
        return release is None

else:
    import fcntl
    import resource

    def try_lock(path: str) -> Release | None:
        """Take the lock that `path` names, or return None if it is held."""
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # The file may have been moved away between the two calls above.
            if os.path.samestat(os.fstat(descriptor), os.lstat(path)):
                hand_over(path)
                return lambda: os.close(descriptor)
        except (BlockingIOError, FileNotFoundError):
            pass
        except OSError:
            os.close(descriptor)
            raise
        os.close(descriptor)
        return None

    def lock_session(folder: str, lying_at: str | None = None) -> Release | None:
        """Lock the session that DSH knows at `folder`, whose files are now `lying_at` another place."""
        _allow_many_open_files()
        folder = lying_at or folder
        path = os.path.join(folder, LOCK_NAME)
        if os.path.lexists(path):
            return try_lock(path)
        if (unlock := try_lock(path)) is None:
            return None
        # Old formats have no lock file. Ours goes again, wherever the folder is by then.
        moving_folder = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

        def release() -> None:
            with suppress(OSError):
                os.unlink(LOCK_NAME, dir_fd=moving_folder)
            os.close(moving_folder)
            unlock()

        return release

    def is_live(folder: str) -> bool:
        try:
            descriptor = os.open(os.path.join(folder, LOCK_NAME), os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except OSError:
            return False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
        return False

    def _allow_many_open_files() -> None:
        """A family holds one descriptor per member, and macOS starts at 256."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else min(hard, 10_240)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def live_ids(sessions: Iterable[Session]) -> set[str]:
    """The sessions whose lock is held. On Linux, only the files that the kernel lists as locked are tried."""
    if sys.platform == "linux":
        with suppress(OSError), open("/proc/locks") as table:
            inodes = {int(word.rpartition(":")[2]) for word in table.read().split() if word.count(":") == 2}
            sessions = [session for session in sessions if session.lock_inode in inodes]
    return {session.id for session in sessions if is_live(session.folder)}
