"""Git worktrees that a session made. DSH removes one, ignored files included, when its session is archived."""

from __future__ import annotations

from io import FileIO

from dshkeep.dsh.log import frames
from dshkeep.dsh.session import Session

_MADE = b'worktree/created"'
_TOOL = b'"create_worktree"'


def may_own_worktree(session: Session, *, busy: bool) -> bool:
    """True when unsure. A busy session that has the tool may be making one this moment."""
    if not session.log_path:
        return True
    signs = (_MADE, _TOOL) if busy else (_MADE,)
    try:
        with FileIO(session.log_path) as log:
            return any(sign in chunk for chunk in frames.chunks(log) for sign in signs)
    except (OSError, ValueError):
        return True
