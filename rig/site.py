"""A throwaway folder that holds a DSH home, its temp folder and its workspaces."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rig.shape import Shape


@dataclass(frozen=True)
class Site:
    root: Path
    shape: Shape = Shape.INSTALLED
    """The kind of DSH that `rig.host` starts here."""

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def temp(self) -> Path:
        """Spilled tool output lands here."""
        return self.root / "tmp"

    def workspace(self, name: str) -> Path:
        path = self.root / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def env(self) -> dict[str, str]:
        """The variables that keep DSH and dshkeep inside this site."""
        self.temp.mkdir(parents=True, exist_ok=True)
        places = {"DSH_HOME": str(self.home), "DSH_AGENTS_HOME": str(self.root / "agents")}
        return places | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(self.temp))


def scratch_root() -> Path:
    """Where sites go. Not /tmp: DSH's sandbox gives each shell call a new, empty one."""
    return Path(tempfile.gettempdir() if sys.platform == "win32" else "/var/tmp").resolve()


@contextmanager
def throwaway(shape: Shape = Shape.INSTALLED) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="dshkeep-", dir=scratch_root()) as name:
        yield Site(Path(name), shape)
