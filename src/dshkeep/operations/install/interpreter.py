"""The command with which the plugin will start the engine, today and after the next cache clean-up."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import dshkeep
from dshkeep.errors import Problem

_PROBE = "import dshkeep, msgspec, sys; sys.exit(dshkeep.__file__ != sys.argv[1])"


def engine_command() -> list[str]:
    for place in (sys.prefix, os.path.dirname(dshkeep.__file__)):
        if cache := _cache_holding(Path(place).resolve()):
            raise Problem("throwaway-python", path=str(cache), source=_source())
    # DSH is started from another shell, or from none.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # Both flags keep a workspace's files from being imported. -I also hides what `pip install --user` put in.
    for flag in ("-I", "-P"):
        probe = [sys.executable, flag, "-c", _PROBE, dshkeep.__file__]
        if subprocess.run(probe, env=environment, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0:
            return [sys.executable, flag, "-m", "dshkeep"]
    raise Problem("not-importable", python=sys.executable, source=_source())


def _cache_holding(path: Path) -> Path | None:
    """uv and pipx tag their caches. uv also tags every environment, lasting or not."""
    tagged = (folder for folder in path.parents if (folder / "CACHEDIR.TAG").exists())
    return next((folder for folder in tagged if not (folder / "pyvenv.cfg").exists()), None)


def _source() -> str:
    """Where this copy came from, as `uv tool install` takes it."""
    try:
        origin = json.loads(metadata.distribution("dshkeep").read_text("direct_url.json") or "")
        return f"git+{origin['url']}" if "vcs_info" in origin else str(origin["url"])
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return "FOLDER"
