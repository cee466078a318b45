"""Freeing attachments beside two real DSHs, and beside one that lacks what the plugin needs."""

import time

from dshkeep.dsh.home import Home
from dshkeep.engine.store import Store
from rig import plugin, swatches
from rig.model import call
from tests.support.documents import codes
from tests.support.plugins import faulty, mend, spoil
from tests.support.world import shared_files


def test_every_host_is_asked_and_one_that_cannot_tell_keeps_the_wait(blank):
    project = blank.site.workspace("project")
    with faulty(blank) as first, blank.dsh() as second:
        plugin.state(first), plugin.state(second)
        doomed, other = first.new(project, "Doomed"), second.new(project, "Other")
        first.say(doomed, "Both.", swatches.upload(1), first.upload(doomed, "a.txt", b"in both"))
        second.upload(other, "a.txt", b"in both")
        spoil(first, "remove", "attachments.saveFile")
        assert "attachments-held" in codes(blank.ask("rm", doomed, "--purge", "--dry-run")["plan"]["remarks"])
        mend(first)
        assert codes(first.change("sessions", verb="rm", ids=[doomed], purge=True)["plan"]["spared"]) == [
            "attachment-unsent"
        ]
        assert [path.read_bytes() for path in shared_files(blank)] == [b"in both"] * 2


def test_a_session_whose_tool_waits_to_store_an_image_can_be_stopped(blank):
    ((project := blank.site.workspace("project")) / "shot.png").write_bytes(swatches.png(1))
    store = Store(Home(blank.home, blank.home / "sessions", blank.home / "storages", blank.site.temp))
    with blank.plugged() as api:
        plugin.state(api)
        session = api.new(project, "Busy")
        with store.hosts.changing():
            assert store.hosts.unlogged() == ([], True)
            api.send(session, call("read_image", file_path="shot.png"))
            time.sleep(3)  # Nothing shows that the tool has begun to wait.
            assert api.sessions()[session]["running"] and not shared_files(blank)
            store.hosts.release([session], stop=True, archivable=[])
            assert session not in store.hosts.residents()
        store.hosts.disconnect()
