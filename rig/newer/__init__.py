"""What DSH 0.2.2 and later do differently. The shim is preloaded by `rig.host` on a site of a newer shape."""

from __future__ import annotations

import json
from pathlib import Path

from rig.model import Json

SHIM = Path(__file__).with_name("shim.cjs")

ROW_WRITER: Json = {"insert": [{"id": "newer-rows", "name": str(Path(__file__).with_name("rows.mjs"))}]}
"""The patch that makes DSH obey `during` and `after`."""

WORKTREES: Json = {
    "insert": [{"id": name, "name": f"@deepseek-ai/dsh-experimental-{name}"} for name in ("worktree", "tool-worktree")]
}
"""The patch that switches on the worktree bundle."""


def during(kind: str, /, **data: object) -> str:
    """The script line that puts a row inside the turn."""
    return f"DURING {kind} {json.dumps(data, ensure_ascii=False)}"


def after(kind: str, /, **data: object) -> str:
    """The script line that puts a row after the turn's end."""
    return f"AFTER {kind} {json.dumps(data, ensure_ascii=False)}"
