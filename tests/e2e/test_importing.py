"""The real DSH on the other home lists what was imported, resumes it, and sends the model the same."""

import json

from rig.site import throwaway
from tests.support.conversations import sent
from tests.support.world import World


def test_dsh_goes_on_with_imported_sessions_cold_and_live(world, ids, everyone, family):
    with world.dsh() as api:
        titles = api.titles()
        with throwaway(world.site.shape) as site:
            other = World(site, world.model)
            other.change("import", world.home, ids.parent)
            assert other.loadable() == family
            with other.plugged() as theirs:
                assert theirs.titles()[ids.parent] == titles[ids.parent]
                done = other.change("import", world.home, "--schedules")
                assert not done["pending"] and not done["unreached"]
                assert set(theirs.sessions()) == set(api.sessions()) and theirs.titles() == titles
                ours, arrived = world.marks(), other.marks()
                assert (arrived["pinned"], arrived["archived"]) == (ours["pinned"], ours["archived"])
                for name, members in ours["members"].items():  # In a new home, DSH itself lists the subagents too.
                    assert set(arrived["members"].get(name, ())) - (family - {ids.parent}) == set(members)
                assert arrived["schedules"].keys() == ours["schedules"].keys()
                for session in (ids.parent, ids.fork, ids.pictured):
                    here, there = (
                        json.loads(sent(*each, session))["messages"] for each in ((world, api), (other, theirs))
                    )
                    assert said(there) == said(here)
                assert any(block["type"] == "image" for block in said(there))

                # Both went on, each its own way. Then the version that was kept beside goes further, while it is open.
                beside = {
                    each["title"]: each["id"] for each in other.change("import", world.home, ids.fork)["plan"]["items"]
                }
                theirs.open(beside := beside[titles[ids.fork]])
                api.say(ids.fork, "SAY Only at the source.")
                forward = other.change("import", world.home, ids.fork)
                assert [each["id"] for each in forward["plan"]["items"]] == [beside]
                assert other.continues(theirs, beside, "Only at the source.")
                assert not other.change("import", world.home, ids.fork)["plan"]["items"]
            assert other.loadable() == everyone | {beside}


def said(messages):
    """What was said before the new prompt. A note beside an image has the home's path in it."""
    blocks = [block for message in messages for block in message["content"]]
    blocks = blocks[: [block.get("text") for block in blocks].index("SAY Going on.")]
    return [block for block in blocks if "attachments/v1" not in str(block.get("text"))]
