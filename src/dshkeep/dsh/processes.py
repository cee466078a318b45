"""Finding DSH in the process list: an idle host holds no lock, yet keeps the stores in memory."""

from __future__ import annotations

import os
import re

import psutil

from dshkeep.dsh.home import Home, default_root

_PROGRAM = re.compile(r"(dsh|deepseek[- ]harness(-sdk-runtime-[a-z0-9]+-[a-z0-9]+)?)(\.exe)?", re.IGNORECASE)
_SCRIPT = re.compile(r"(^|[\\/])dsh$|@deepseek-ai[\\/]dsh[\\/]")
_NODE = re.compile(r"(node|nodejs|bun)(\.exe)?", re.IGNORECASE)


def running_hosts(home: Home) -> set[int]:
    """Process ids of the DSH hosts that use this home."""
    found = {}
    for process in psutil.process_iter():
        try:
            if _is_dsh(process.cmdline()) and _uses(process, home):
                found[process.pid] = process.ppid()
        except psutil.Error:
            continue  # Gone by now, or another user's.
    # A host runs its helpers from its own executable.
    return {pid for pid, parent in found.items() if parent not in found}


def _is_dsh(command: list[str]) -> bool:
    program = os.path.basename(command[0]) if command else ""
    if _NODE.fullmatch(program):
        script = next((word for word in command[1:] if not word.startswith("-")), "")
        return bool(_SCRIPT.search(script))
    return bool(_PROGRAM.fullmatch(program))


def _uses(process: psutil.Process, home: Home) -> bool:
    environment = process.environ()
    root = default_root(environment.get("DSH_HOME"))
    if root.startswith("~"):
        root = environment.get("USERPROFILE" if os.name == "nt" else "HOME", os.path.expanduser("~")) + root[1:]
    if not os.path.isabs(root):
        root = os.path.join(process.cwd(), root)
    theirs = os.path.realpath(root)
    return theirs in (os.path.realpath(home.root), os.path.realpath(home.storages.parent))
