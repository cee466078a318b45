"""Sessions in which nothing was ever said."""

from __future__ import annotations

from io import FileIO

from dshkeep.dsh.log import frames
from dshkeep.dsh.session import Session

_SIGNS_OF_USE = (b'"turn/start"', b'"user/message"', b'"assistant/message"', b'"agent/inbox/')


def is_blank(session: Session) -> bool:
    """False when unsure. A fork's inherited turns count, and so does a message that is still queued."""
    if session.problem or not session.log_path or session.last_active > session.created:
        return False
    try:
        for path in session.log_paths():
            with FileIO(path) as log:
                if any(sign in chunk for chunk in frames.chunks(log) for sign in _SIGNS_OF_USE):
                    return False
    except (OSError, ValueError):
        return False
    return True
