"""Asking the plugin inside a running DSH, as its page does."""

from __future__ import annotations

from urllib.error import HTTPError

from rig.api import Api
from rig.model import Json
from rig.waiting import until


def state_now(api: Api) -> Json | None:
    """None while DSH has no such route."""
    try:
        reply = api.post("/api/dshkeep/core", {"method": "state", "params": {}, "language": "en"})
    except HTTPError as error:
        if error.code != 404:
            raise
        return None
    if not reply["ok"]:
        raise RuntimeError(reply["error"])
    value: Json = reply["value"]
    return value


def state(api: Api) -> Json:
    """Waits for DSH to load the plugin."""
    return until(lambda: state_now(api))
