"""The real DSH, started on a copy of the backup."""

import shutil

from rig import swatches
from tests.support.world import shared_files


def test_dsh_goes_on_from_a_backup_that_was_made_while_it_ran(world, ids, everyone):
    drive = world.site.root / "backup"
    with world.dsh() as api:
        session = api.new(world.site.workspace("project"), "Pictured")
        api.say(session, "Look at this.\nSAY Seen.", swatches.upload(1), api.upload(session, "a:b.txt", b"data"))
        assert world.ask("backup", str(drive))["unreached"] == []
        api.say(session, "And later.\nSAY Noted.")
    marks, titles = world.marks(), {id: each["title"] for id, each in world.listed().items()}
    stored = {path.read_bytes() for path in shared_files(world) if "attachments/v1" in path.as_posix()}
    world.ask("backup", str(drive))
    world.change("rm", ids.parent, session)
    assert world.ask("backup", str(drive))["sessions"] == len(everyone) + 1

    shutil.rmtree(world.home)
    shutil.copytree(drive, world.home)
    assert world.marks() == marks
    assert {id: each["title"] for id, each in world.listed().items()} == titles
    assert {path.read_bytes() for path in shared_files(world)} == stored
    with world.dsh() as api:
        assert api.sessions().keys() == {*everyone, session}
        assert world.continues(api, session, "And later.")
