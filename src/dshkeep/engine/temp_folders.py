"""The temp folders that this home's DSH has used. It may have had another `TMPDIR` than we have."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dshkeep.dsh import spill
from dshkeep.dsh.home import Home
from dshkeep.dsh.owner import other_owner
from dshkeep.dsh.spill import Changes, SpillFile
from dshkeep.engine.hosts.sightings import sightings

_CLOCK_SLACK_SECONDS = 5


class TempFolders:
    """Each folder is listed once, under the first of its names."""

    def __init__(self, home: Home) -> None:
        seen = sightings(home)
        self.recorded = [home.temp, *(Path(temp) for each in seen for temp in each.temps)]
        """Ours, and those that the plugin saw."""
        self.owner = other_owner(home.root)
        self._configured = home.spills
        self._names: dict[str, Path] = {}
        self._listed: dict[Path, list[SpillFile]] = {}

    def named(self, more: Iterable[Path] = ()) -> list[Path]:
        return self._once([*self.recorded, *sorted(set(more))])

    def _once(self, folders: Iterable[Path]) -> list[Path]:
        return list(dict.fromkeys(self._names.setdefault(os.path.realpath(each), each) for each in folders))

    def files(self, more: Iterable[Path] = ()) -> list[SpillFile]:
        """In the recorded folders, in those that profiles name, and in `more`."""
        temps = self.named(more)
        for temp in temps:
            if temp not in self._listed:
                self._listed[temp] = spill.spill_files(temp, self.owner)
        lists = [self._listed[temp] for temp in temps]
        lists += [spill.results_in(root, self.owner) for root in self._once(self._configured)]
        return list({file.path: file for files in lists for file in files}.values())

    def changes(self, more: Iterable[Path] = ()) -> list[Changes]:
        return [each for temp in self.named(more) for each in spill.tagged_changes(temp, self.owner)]


def announced_temps(paths: Iterable[str]) -> set[Path]:
    one_a_folder = {os.path.dirname(path): path for path in paths}
    return set(filter(None, map(spill.temp_of, one_a_folder.values())))


def temps_of(pids: Iterable[int]) -> set[Path]:
    """What these processes have been told to use."""
    found = set()
    for pid in pids:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(pid)
            names = ("TEMP", "TMP") if os.name == "nt" else ("TMPDIR", "TMP", "TEMP")
            given = next(filter(None, map(process.environ().get, names)), "/tmp")
            found.add(Path(given) if os.path.isabs(given) else Path(process.cwd(), given))
    return found


def is_running(pid: int, since_ms: int) -> bool:
    """Whether the process that had this id at that time still runs. Ids are used again."""
    import psutil

    try:
        process = psutil.Process(pid)
        is_as_old = process.create_time() <= since_ms / 1000 + _CLOCK_SLACK_SECONDS
        return is_as_old and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.NoSuchProcess, OverflowError):
        return False
    except psutil.Error:
        return True
