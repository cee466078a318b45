"""Finding DSH in the process list: an idle host holds no lock, yet keeps the stores in memory."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import psutil

from dshkeep.dsh.commandline import CommandLine, read_command_line
from dshkeep.dsh.home import Home, default_root

_PYTHON = re.compile(r"python[\d.]*w?(\.exe)?", re.IGNORECASE)
_SET_IN_DSH_SHELLS = ("DSH_SHELL", "DSH_SESSION_ID")


@dataclass(frozen=True)
class _Process:
    line: CommandLine
    boots: bool
    uses_home: bool
    shell: tuple[str | None, ...]
    ancestors: tuple[int, ...]
    starter: int | None
    """The nearest ancestor but Python, through which the wheel's `dsh.exe` starts the host."""


def running_hosts(home: Home, reported: Collection[int] = ()) -> set[int]:
    """Process ids of the DSH hosts that use this home, without their launchers and helpers.

    `reported` are the ids that plugins gave. Those are hosts whatever their command lines say.
    """
    found = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error):  # Gone by now, or another user's.
            line, is_reported = read_command_line(process.cmdline()), process.pid in reported
            if is_reported or (line and not line.is_helper):
                found[process.pid] = _describe(process, line or CommandLine(()), home, is_reported)
    launchers = {
        each.starter for each in found.values() if each.starter in found and _launched(found[each.starter], each)
    }
    # One that names no profile is a helper of the DSH above it. With none above, it may be a host that we cannot read.
    return {
        pid for pid, each in found.items() if each.uses_home and (each.boots or found.keys().isdisjoint(each.ancestors))
    } - launchers.difference(reported)


def _describe(process: psutil.Process, line: CommandLine, home: Home, is_reported: bool) -> _Process:
    environment = process.environ()
    ancestors, starter = [], None
    with suppress(psutil.Error):
        parent = process.parent()
        while parent and parent.pid not in ancestors:
            ancestors.append(parent.pid)
            if starter is None and not _PYTHON.fullmatch(parent.name()):
                starter = parent.pid
            parent = parent.parent()
    shell = tuple(map(environment.get, _SET_IN_DSH_SHELLS))
    return _Process(line, is_reported or bool(line.profile), _uses(process, home), shell, tuple(ancestors), starter)


def _launched(parent: _Process, child: _Process) -> bool:
    """Whether `parent` only started the host `child`: it is the app, or it passed its own arguments on."""
    if not child.boots or child.shell != parent.shell:
        return False
    passed = child.line.arguments
    return not parent.boots or (bool(passed) and parent.line.arguments[-len(passed) :] == passed)


def _uses(process: psutil.Process, home: Home) -> bool:
    environment = process.environ()
    root = default_root(environment.get("DSH_HOME"))
    if root.startswith("~"):
        root = environment.get("USERPROFILE" if os.name == "nt" else "HOME", os.path.expanduser("~")) + root[1:]
    if not os.path.isabs(root):
        root = os.path.join(process.cwd(), root)
    theirs = os.path.realpath(root)
    return theirs in (os.path.realpath(home.root), os.path.realpath(home.storages.parent))
