"""Our end of the plugin's private socket (on Windows, named pipe), a line at a time."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import IO, Any


class Channel:
    def __init__(self, address: str, patience: float) -> None:
        self._socket: Any = None
        self._stream = self._open(address, patience)

    def _open(self, address: str, patience: float) -> IO[bytes]:
        if sys.platform == "win32":
            import io

            pipe = io.FileIO(address, "r+")
            return io.BufferedRWPair(pipe, pipe)  # type: ignore[return-value]
        import socket

        self._socket = socket.socket(socket.AF_UNIX)
        with self._socket:  # The stream keeps it open.
            self._socket.settimeout(patience)
            self._socket.connect(address)
            stream: IO[bytes] = self._socket.makefile("rwb")
            return stream

    def wait_up_to(self, seconds: float) -> None:
        if self._socket:
            self._socket.settimeout(seconds)

    def read_line(self) -> bytes:
        return self._stream.readline()

    def write_line(self, line: bytes) -> None:
        self._stream.write(line + b"\n")
        self._stream.flush()

    def close(self) -> None:
        with suppress(OSError, ValueError):
            self._stream.close()
