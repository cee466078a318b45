"""When a session had a command running. DSH names a command's output file in the log only if the model reads it."""

from __future__ import annotations

import math
from contextlib import suppress
from io import FileIO

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import lines_with, read_json
from dshkeep.dsh.session import Session

_SHELLS = ("bash", "pwsh", "run_code")
_SLACK_MS = 1000  # Some file systems keep only whole seconds.


def command_times(session: Session) -> list[tuple[float, float]]:
    """From each call to its result. One that has none, or that went on as a job, may never have ended."""
    begun: dict[str, int] = {}
    ended: dict[str, int] = {}
    if not session.log_path:
        return []
    try:
        with FileIO(session.log_path) as log:
            for line in (line for chunk in frames.chunks(log) for line in lines_with(chunk, b'"tool/')):
                with suppress(KeyError, TypeError):
                    row = read_json(line)
                    if row["type"] == "tool/call" and row["data"]["name"] in _SHELLS:
                        begun[row["data"]["callId"]] = int(row["time"])
                    elif row["type"] == "tool/result" and b"job" not in line:
                        ended[row["data"]["message"]["source"]["callId"]] = int(row["time"])
    except (OSError, ValueError):
        return [(session.created, math.inf)]
    own = (call for call, time in begun.items() if time >= session.created)
    return [(begun[call] - _SLACK_MS, ended.get(call, math.inf) + _SLACK_MS) for call in own]
