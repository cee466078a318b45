"""The profiles of a home: which have the plugin, and which are running."""

from __future__ import annotations

import json
import shutil
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from dshkeep.dsh.home import Home
from dshkeep.dsh.profile.manifest import MANIFEST, Manifest, profile_folders, profile_started_by
from dshkeep.errors import Problem

PACKAGE = "dshkeep"


class Profile(Struct, frozen=True):
    name: str
    installed: str | None
    """The plugin's version."""


def installed_profiles(home: Home) -> list[Profile]:
    return [Profile(name, installed_version(folder)) for name, folder in profile_folders(home).items()]


def installed_version(folder: Path) -> str | None:
    with suppress(Problem):
        if Manifest.read(folder / MANIFEST).names(PACKAGE):
            return version_of(folder / "node_modules" / PACKAGE)
    return None


def version_of(package: Path) -> str | None:
    try:
        return str(json.loads((package / MANIFEST).read_bytes())["version"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def missing_engines(home: Home) -> list[Problem]:
    """The profiles whose plugin would start an engine that is not there, as in a home from another computer."""
    problems = []
    for name, folder in profile_folders(home).items():
        try:
            program = json.loads((folder / "node_modules" / PACKAGE / "engine.json").read_bytes())["command"][0]
        except (OSError, ValueError, LookupError, TypeError):
            continue  # With no record, the plugin looks for an engine by itself.
        if installed_version(folder) and not shutil.which(str(program)):
            problems.append(Problem("engine-gone", profile=name, path=str(program)))
    return problems


def running_profiles(home: Home) -> set[str]:
    import psutil

    from dshkeep.dsh.processes import running_hosts

    found = set()
    for pid in running_hosts(home):
        with suppress(psutil.Error):
            found.add(profile_started_by(psutil.Process(pid).cmdline()))
    return found
