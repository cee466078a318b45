"""An export is judged by the real DSH, with the unpacked ZIP as its home."""

import json
import shutil
import zipfile

from rig import sample
from rig.model import call
from tests.support.conversations import sent
from tests.support.world import plain_bytes

TOKEN = "ghp_" + "x7Qp2LmZ9vKd4TsW8bNc" + "3HjR6yFg1UaE5oXi"


def history(world, api, id):
    """What the model is sent before the new prompt, which has the time and DSH's port beside it."""
    return json.loads(sent(world, api, id))["messages"][:-1]


def test_the_unpacked_zip_is_a_home_in_which_the_model_is_sent_the_same(world, ids, everyone):
    with world.dsh() as api:
        leaky = api.new(world.site.workspace("project"), f"About {TOKEN}")
        script = [call("bash", command=f"seq -f '{TOKEN} %g' 9000", description="Print it"), f"SAY Noted: {TOKEN}"]
        api.say(leaky, "\n".join([f"Keep {TOKEN}", *script]), api.upload(leaky, "keys.txt", f"{TOKEN}\n".encode()))
        assert world.ask("export", leaky, "-o", str(world.site.root / "leaky.zip"))["secrets"]
        titles, marks = api.titles(), world.marks()
        done = world.ask("export", "--redact", "-o", str(world.site.root / "all.zip"))
        before = {id: history(world, api, id) for id in (ids.pictured, ids.fork, ids.parent)}
    assert done["redacted"] > 9000 and world.holding(TOKEN)

    shutil.rmtree(world.home)
    with zipfile.ZipFile(done["path"]) as archive:
        archive.extractall(world.home)
        for name in archive.namelist():
            assert TOKEN[:12].encode() not in plain_bytes(world.home / name).replace(b'","', b""), name
    assert len(list(world.home.glob(f"dshkeep/carried/{ids.fork}/spills/**/*.*"))) == 2
    assert world.marks() == marks
    with world.dsh() as api:
        assert api.titles() == titles | {leaky: "About [erased]"}
        assert api.titles()[ids.pinned] == sample.TITLES["pinned"]
        for id, messages in before.items():
            assert history(world, api, id) == messages
        assert '"image"' in json.dumps(before[ids.pictured])
        assert "Keep [erased]" in sent(world, api, leaky)
    assert world.loadable() == {*everyone, leaky}
