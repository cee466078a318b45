"""Our end of the plugin's private socket (on Windows, named pipe), a line at a time."""

from __future__ import annotations

import errno
import io
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any


class Channel:
    """Each read and write raises TimeoutError once it has waited for longer than it was told to."""

    def __init__(self, address: str, patience: float) -> None:
        self._end: Any
        if sys.platform == "win32":
            self._end = Pipe(address, patience)
            self._stream = io.BufferedRWPair(self._end, self._end)
        else:
            import socket

            with socket.socket(socket.AF_UNIX) as self._end:  # The stream keeps it open.
                self._end.settimeout(patience)
                self._end.connect(address)
                self._stream = self._end.makefile("rwb")

    def wait_up_to(self, seconds: float) -> None:
        self._end.settimeout(seconds)

    def read_line(self) -> bytes:
        line: bytes = self._stream.readline()
        return line

    def write_line(self, line: bytes) -> None:
        self._stream.write(line + b"\n")
        self._stream.flush()

    def close(self) -> None:
        with suppress(OSError, ValueError):
            self._stream.close()


class Pipe(io.RawIOBase):
    """A named pipe with a socket's timeout. Python has none for files, so a thread waits in our place."""

    def __init__(self, address: str, patience: float) -> None:
        self._patience = patience
        self._waiter: threading.Thread | None = None
        self._file = io.FileIO(address, "r+")

    def settimeout(self, seconds: float) -> None:
        self._patience = seconds

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._wait_for(self._file.read, len(buffer))  # Not into `buffer`, which an abandoned read outlives.
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        return int(self._wait_for(self._file.write, bytes(data)))

    def _wait_for(self, act: Callable[[Any], Any], argument: object) -> Any:
        if self._waiter:  # A late answer would be taken for the next one.
            raise TimeoutError(errno.ETIMEDOUT, "timed out")
        outcomes: SimpleQueue[Any] = SimpleQueue()

        def run() -> None:
            try:
                outcomes.put(act(argument))
            except (OSError, ValueError) as error:
                outcomes.put(error)

        self._waiter = threading.Thread(target=run, daemon=True)
        self._waiter.start()
        try:
            outcome = outcomes.get(timeout=self._patience)
        except Empty:
            raise TimeoutError(errno.ETIMEDOUT, "timed out") from None
        self._waiter = None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        if self.closed or not hasattr(self, "_file"):
            return
        super().close()
        if self._waiter:  # Windows does not close a file before the read or write on it has ended.
            threading.Thread(target=self._close_after, args=[self._waiter], daemon=True).start()
        else:
            self._file.close()

    def _close_after(self, waiter: threading.Thread) -> None:
        waiter.join()
        self._file.close()
