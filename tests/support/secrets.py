"""A string to erase, and a form in which DSH stores one."""

import json

KEY = "k3y-0123456789abcdefghijklmnop"


def transcript(text):
    """As DSH spills it for a session that is mentioned with `@`."""
    lines = (json.dumps(text[at : at + 64], ensure_ascii=False) for at in range(0, len(text), 64))
    return "\n".join(["## Session", "", "### Message 1: user", "", *lines, ""])
