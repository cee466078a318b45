"""What the plugin saw of its DSH at the last start of each profile. It still holds when that DSH is not running."""

from __future__ import annotations

from contextlib import suppress

from msgspec import field

from dshkeep import jsonio
from dshkeep.dsh.home import Home
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem


class Sighting(Record, kw_only=True):
    """`$DSH_HOME/dshkeep/seen/<profile>.json`. Paths are absolute, and None where DSH did not say."""

    profile: str
    time: int
    home: str
    """Another than ours if the home has been moved or copied since."""
    dsh_version: str | None = None
    sessions: str | None = None
    storages: str | None = None
    spills: str | None = None
    """The folder for spilled output, if the profile names one."""
    temps: list[str] = field(default_factory=list)
    """Every temp folder that this profile has been started with."""
    event_types: list[str] | None = None


_read = jsonio.Reader(Sighting)


def sightings(home: Home) -> list[Sighting]:
    """Newest first."""
    found = []
    for path in home.state.glob("seen/*.json"):
        with suppress(Problem):  # The next start writes it anew.
            found.append(read_record(path, _read))
    return sorted(filter(None, found), key=lambda sighting: -sighting.time)
