"""Which session produced a temp file. A log that merely quotes another's notice gains no right to the file."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from dshkeep.dsh import spill
from dshkeep.dsh.log.notices import OF_COMMANDS, Notices, notices_in
from dshkeep.dsh.log.shell_calls import command_times
from dshkeep.dsh.session import Session
from dshkeep.dsh.spill import SpillFile

_SLACK_MS = 60_000
# A job can go on writing long after its session's last row.
_LONGEST_JOB_MS = 86_400_000

Announced = dict[str, int]
"""By a file's key, the time of the first row that announces it."""


def by_key(notices: Notices) -> Announced:
    latest_first = sorted(notices.items(), key=lambda notice: -notice[1])
    return {spill.key_of(path): time for path, time in latest_first}


class Producers:
    """`sessions` are all that may have produced `files`. `read` has, by folder, the logs that were read already."""

    def __init__(
        self, files: Sequence[SpillFile], sessions: Sequence[Session], read: Mapping[str, Announced] = {}
    ) -> None:
        self._files, self._sessions = files, sessions
        named = {each.spill_folder(): each.id for each in sessions} if any(f.folder for f in files) else {}
        self.ids = {file.key: named[file.folder] for file in files if file.folder in named}
        """By a file's key."""
        self._proven = set(self.ids)
        written: dict[str, int] = {}
        for file in files:
            if not file.folder:
                written[file.key] = min(file.modified_ms, written.get(file.key, file.modified_ms))
        for time, _, id, key in sorted(self._announcements(written, read), reverse=True):
            self.ids[key] = id  # Newest first, so that the first session to announce a file wins.
            if abs(time - written[key]) < _SLACK_MS:
                self._proven.add(key)

    def _announcements(
        self, written: Mapping[str, int], read: Mapping[str, Announced]
    ) -> Iterable[tuple[int, int, str, str]]:
        quoted = (time for announced in read.values() for key, time in announced.items() if key in written)
        times = sorted([*written.values(), *quoted])
        if written:
            for each in self._sessions:
                announced = read.get(each.folder)
                # Only a session that was at work when one of the files was written is worth reading.
                was_at_work = bisect(times, each.created - _SLACK_MS) < bisect(times, each.last_active + _SLACK_MS)
                if announced is None and was_at_work:
                    announced = by_key(notices_in(each.log_path, OF_COMMANDS)[0])
                for key, time in (announced or {}).items():
                    if key in written and (each.created <= written[key] + _SLACK_MS or _is_inherited(each, time)):
                        yield time, each.created, each.id, key

    def unclaimed(self) -> list[SpillFile]:
        """Command output that has no tag, and that no log announces."""
        return [file for file in self._files if not file.folder and file.pid and file.key not in self.ids]

    def own_folders(self, running: Collection[int] = ()) -> set[Path]:
        """Each DSH has a folder of its own for command output, and one home. `running` are this home's, by pid."""
        return {file.path.parent for file in self._files if file.key in self._proven or file.pid in running}

    def at_work(self, suspects: Sequence[Session]) -> dict[SpillFile, list[str]]:
        """The unclaimed files that were written while one of `suspects` ran a command, with all who then did."""
        known: dict[str, list[tuple[float, float]]] = {}

        def was_running(session: Session, time: int) -> bool:
            if not session.created - _SLACK_MS <= time <= session.last_active + _LONGEST_JOB_MS:
                return False
            if session.folder not in known:
                known[session.folder] = command_times(session)
            return any(start <= time <= end for start, end in known[session.folder])

        return {
            file: sorted({each.id for each in self._sessions if was_running(each, file.modified_ms)})
            for file in self.unclaimed()
            if any(was_running(each, file.modified_ms) for each in suspects)
        }


def _is_inherited(session: Session, time: int) -> bool:
    return session.seeded and time <= session.created


def inherits(session: Session, file: SpillFile, announced: int) -> bool:
    """Whether a file that is marked as another session's is one of this fork's ancestors'."""
    if not session.seeded:
        return False
    if session.parent and file.folder == spill.folder_name(session.parent):
        return True
    # The header names only the nearest ancestor, if any.
    has_others = not session.parent or len(session.read_descent().cuts) > 1
    return has_others and _is_inherited(session, announced)
