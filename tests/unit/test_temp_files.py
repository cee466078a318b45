"""What DSH leaves in temp folders goes with the session that produced it, and with no other."""

from dshkeep.operations.inventory.citations import referrers
from dshkeep.operations.remove import Removal, plan_removal
from tests.unit.made import do, frame, row


def rm(made, *ids, **options):
    return do(made.store(), lambda store: plan_removal(store, Removal(ids, **options)))


def append(log, *rows):
    log.write_bytes(log.read_bytes() + frame(*rows))


def test_sessions_that_mention_another_are_found_also_in_the_trash(made):
    source = {"kind": "session-reference", "references": [{"sessionId": "named"}]}
    append(made.session("present"), row("user/message", 4, source=source))
    append(made.session("trashed"), row("agent/inbox/spliced", 4, inserted=[{"source": source}]))
    made.session("talker", text=str(source).replace("'", '"'))
    rm(made, "trashed")
    found = {(each.id, bool(each.item)) for each in referrers(made.store(), {"named"})}
    assert found == {("present", False), ("trashed", True)}
    assert referrers(made.store(), {"present"}) == []
