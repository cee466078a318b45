"""A string to erase, and a form in which DSH stores one."""

import json

from rig import logs
from tests.support.made import snapshot

KEY = "k3y-0123456789abcdefghijklmnop"


def transcript(text):
    """As DSH spills it for a session that is mentioned with `@`."""
    lines = (json.dumps(text[at : at + 64], ensure_ascii=False) for at in range(0, len(text), 64))
    return "\n".join(["## Session", "", "### Message 1: user", "", *lines, ""])


def holding(made, text=KEY):
    files = snapshot(made.root, made.temp, ours=True)
    plain = {path: b"".join(logs.frames(path)) if path.suffix == ".zstd" else data for path, data in files.items()}
    return [path for path, data in plain.items() if text.encode() in data or text in path.name]
