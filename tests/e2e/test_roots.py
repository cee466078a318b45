"""Logs on a drive that is away, or in a folder that the profile names, under the real DSH."""

import json
import os
import time

import pytest

from rig import swatches
from rig.api import Refused
from tests.support.world import plain_bytes, shared_files

KEY = "sk-4f9a1c77e0b2d6a3"
TWO_DAYS_AGO = (time.time() - 2 * 86_400,) * 2


def age_attachments(world):
    for path in (files := shared_files(world)):
        os.utime(path, TWO_DAYS_AGO)
    return files


def test_gc_refuses_while_the_drive_is_away_and_dsh_carries_on_once_it_is_back(world, ids):
    drive = (world.home / "sessions").rename(world.site.root / "drive")
    (world.home / "sessions").symlink_to(drive)
    age_attachments(world)
    away = drive.rename(world.site.root / "away")
    before = world.files()
    assert world.change("gc", status=1)["error"]["code"] == "root-unmounted"
    assert world.files() == before
    away.rename(drive)
    with world.dsh() as api:
        assert world.continues(api, ids.pictured, "")


@pytest.mark.parametrize("source", ["profile", "command line"])
def test_gc_and_erase_follow_dsh_to_its_own_folder_of_logs(blank, source):
    logs = blank.site.root / "logs"
    patch = [{"id": "session-persistence-jsonl", "config": {"root": str(logs)}}]
    blank.change("install")
    if source == "profile":
        (blank.home / "profiles/web/cordis.patch.yml").write_text(json.dumps([patch.pop()]))
    with blank.dsh(*patch) as api:
        session = api.new(blank.site.workspace("project"), "Pictures")
        api.say(session, f"Use {KEY}.", swatches.upload(1, 640, 480))
        files = age_attachments(blank)
        assert files and blank.change("gc")["plan"]["items"] == []
        for folder in (blank.site.root / "project-typo", blank.site.workspace("project")):
            api.rpc("settings/update", ns="dshkeep", patch={"storagesRoot": str(folder)})
            with pytest.raises(Refused, match=r"no-folder|not-storages-folder"):
                api.change("sessions", verb="gc", chosen=[])
        assert blank.listed().keys() == {session}
    assert blank.change("gc")["plan"]["items"] == [] and shared_files(blank) == files
    (log,) = logs.glob("*/*/*.zstd")
    assert KEY.encode() in plain_bytes(log)
    blank.erase(KEY)
    assert KEY.encode() not in plain_bytes(log)
    with blank.dsh(*patch) as api:
        assert blank.continues(api, session, "Use ")
