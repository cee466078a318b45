"""Restarting where a process cannot replace itself, as on Windows: a new one waits for the old one's port."""

from __future__ import annotations

import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

_SHELLS = {"bash", "cmd", "dash", "explorer", "fish", "nu", "powershell", "pwsh", "sh", "windowsterminal", "zsh"}
_PATIENCE_SECONDS = 60


def launcher_of(pid: int) -> str | None:
    """The program that started DSH, unless it is only a shell. It would see DSH exit, and lose the new one."""
    with suppress(psutil.Error):
        parent = psutil.Process(pid).parent()
        if parent and parent.name().lower().removesuffix(".exe") not in _SHELLS:
            return parent.name()
    return None


def hand_over(pid: int, port: int, command: Sequence[str]) -> int:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline and not _is_free(port):
        time.sleep(0.02)
    with suppress(psutil.Error):
        # Its locks go a moment after its port.
        while time.monotonic() < deadline and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
    subprocess.Popen(command)
    return 0


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False
