"""A session's logs of older formats. An older DSH does not know the newer log, and goes on in its own."""

from __future__ import annotations

from pathlib import Path

from dshkeep.dsh.content import has_own_turns
from dshkeep.dsh.home import log_format
from dshkeep.dsh.session import Session
from dshkeep.errors import Problem


def _older_logs(session: Session) -> list[str]:
    return sorted(path for path in session.log_paths() if path != session.log_path) if session.has_other_files else []


def continued_logs(session: Session) -> list[str]:
    """The older logs in which an older DSH went on, and which therefore hold the only copy of a turn."""
    if session.problem or not (current := session.log_path):
        return []
    return [path for path in _older_logs(session) if has_own_turns(path, current)]


def superseded_logs(session: Session) -> list[Path]:
    continued = continued_logs(session)
    return [Path(path) for path in _older_logs(session) if path not in continued]


def logs_replaced_by(name: str, session: Session) -> list[str]:
    """A log that holds the only copy of a turn stays, unless DSH would read it in place of the one with this name."""
    version = log_format(name) or 0
    staying = {path for path in continued_logs(session) if (log_format(Path(path).name) or 0) < version}
    return sorted(set(session.log_paths()) - staying)


def continued_log_remarks(session: Session) -> list[Problem]:
    return [
        Problem("older-log-continued", id=session.id, title=session.title, path=path)
        for path in continued_logs(session)
    ]
