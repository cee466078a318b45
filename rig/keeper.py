"""The installed `dshkeep` command, pointed at a site."""

from __future__ import annotations

import os
import sysconfig
from pathlib import Path

from rig.site import Site


def command(*arguments: str) -> list[str]:
    return [str(Path(sysconfig.get_path("scripts"), "dshkeep")), *arguments]


def environment(site: Site) -> dict[str, str]:
    return os.environ | site.env()
