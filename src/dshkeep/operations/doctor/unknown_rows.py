"""Whose rows the ones that we do not know are: a newer DSH's are no damage, and a plugin's are."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from dshkeep.dsh.home import Home
from dshkeep.dsh.log.rules import NEWER_TYPES
from dshkeep.engine.hosts.sightings import sightings

_PLUGINS = "plugin:"


class Verdict(NamedTuple):
    sound: tuple[str, ...]
    """Known to this home's DSH, or to a release that we know of."""
    plugins: tuple[str, ...]
    doubtful: tuple[str, ...]
    """A newer DSH's or a plugin's."""
    refused: tuple[str, ...]
    """Those, of any of the kinds above, that the DSH seen last on this home does not load."""


class Judge:
    def __init__(self, home: Home) -> None:
        seen = [each for each in sightings(home) if each.event_types]
        self._known = {kind for each in seen for kind in each.event_types or ()}
        self.knows_no_unnamed_forks = bool(seen) and all(
            (each.dsh_version or "").partition("-")[0] == "0.2.1" for each in seen
        )
        self._last_seen = max((each.time for each in seen), default=None)

    def verdict(self, unknown: Mapping[str, int]) -> Verdict:
        """`unknown` has the time at which each type was last written."""
        names = sorted(unknown)
        strange = [name for name in names if name not in self._known]
        plugins = tuple(name for name in strange if name.startswith(_PLUGINS))
        doubtful = tuple(name for name in strange if name not in plugins and name not in NEWER_TYPES)
        # A later row may be from a later DSH that has not loaded our plugin. Members are not among the event types.
        is_seen_since = self._last_seen is not None and all(unknown[name] <= self._last_seen for name in strange)
        refused = tuple(name for name in strange if "/" in name) if is_seen_since else ()
        return Verdict(tuple(name for name in names if name not in (*plugins, *doubtful)), plugins, doubtful, refused)
