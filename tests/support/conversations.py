"""Talking to the scripted model through the real DSH, and seeing what DSH sends it."""

import json

from rig.model import call


def write(path, content="x"):
    return call("write", file_path=str(path), content=content)


def bash(command, **options):
    return call("bash", command=command, description="Run it", **options)


def sent(world, api, session):
    """The whole of the next request, the log upload included. No message in it is empty."""
    api.say(session, "SAY Going on.")
    request = next(each for each in reversed(world.model.requests) if each.get("tools"))
    assert all(message["content"] for message in request["messages"])
    assert api.sessions()[session]["projections"]["values"]["turnOutline"][-1]["response"] == "Going on."
    return json.dumps(request)


def knows(world, api, session):
    sent(world, api, session)
    return {name for name in "ABCDE" if f"SAID-{name}" in world.model.last_prompt()}


def compact(api, session):
    assert api.command(session, "/compact")["result"]["kind"] == "success"
