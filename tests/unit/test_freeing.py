"""What a purge counts is freed, by the same rules in `du` and `gc`; and deleting one upload."""

import pytest

from dshkeep.engine.apply import apply
from dshkeep.engine.hosts.adapter import Claim
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.engine.steps import take
from dshkeep.errors import Problem
from dshkeep.operations.gc.gc import OPTIONAL, Gc
from dshkeep.operations.sessions.du import disk_usage
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.uploads.ls import list_uploads
from dshkeep.operations.uploads.rm import RemoveUploads
from dshkeep.present.documents import plan_document
from tests.support.attachments import attachment, citing, send_upload
from tests.support.changes import erase, purge, rm, undo
from tests.support.made import do, snapshot

pytestmark = pytest.mark.usefixtures("repeatable")


def codes(problems):
    return [each.code for each in problems]


def delete(made, id, *names, **options):
    return do(made.store(), RemoveUploads(id, names, **options).plan)


def stored(made):
    return snapshot(made.root / "attachments")


@pytest.fixture
def blind_host(monkeypatch):
    monkeypatch.setattr(Hosts, "unmanaged_pids", lambda self: {1})


def test_what_must_wait_is_not_counted_and_now_overrides_the_wait(made, blind_host):
    for id in ("alpha", "beta"):
        made.session(id)
        send_upload(made, id, "big.bin", id.encode() * 100_000)
    waiting = rm(made, "alpha", purge=True)
    assert plan_document(made.home, waiting.plan).bytes < 10_000 and codes(waiting.unreached) == ["attachment-waits"]
    assert purge(made, everything=True, now=True).complete and not made.store().trashed()
    freed = rm(made, "beta", purge=True, now=True)
    assert freed.complete and plan_document(made.home, freed.plan).bytes > 400_000 and not stored(made)


def test_reclaiming_for_good_leaves_even_old_attachments_to_a_host_that_cannot_tell(made, blind_host):
    made.session("alpha")
    unused = attachment(made, b"unused")
    assert codes(do(made.store(), Gc(purge=True).plan).plan.skipped) == ["attachments-unknown"] and unused.exists()
    assert do(made.store(), Gc(purge=True, now=True).plan).complete
    assert not unused.exists() and not made.store().trashed()


def test_reclaiming_for_good_frees_what_du_says_and_keeps_the_attachments_of_sessions_that_stay(made):
    kept, unused, orphans = (attachment(made, content) for content in (b"kept", b"unused", b"an orphan's"))
    made.session("alpha", text=citing(kept))
    made.session("alpha", version=3, cached=False)
    made.session("orphan", parent="nobody", text=citing(orphans))
    said = {each.kind: each.bytes for each in disk_usage(made.store()).freeable if each.kind != "leftovers"}
    outcome = do(made.store(), Gc(OPTIONAL, purge=True).plan)
    assert said == {each.kind: each.bytes for each in outcome.plan.categories if each.kind != "orphans"}
    assert said["unused-attachments"] == 6 and outcome.complete and not made.store().trashed()
    assert (kept.exists(), unused.exists(), orphans.exists(), made.ids()) == (True, False, False, {"alpha"})


def test_a_claim_keeps_the_object_and_its_own_name_even_with_now(made, monkeypatch):
    made.session("alpha")
    made.session("drafting")
    own = send_upload(made, "alpha", "own.txt")
    (drafted := own.with_name("draft.txt")).hardlink_to(own)
    monkeypatch.setattr(Hosts, "unlogged", lambda self: ([Claim(citing(own.parent), "draft.txt", "drafting")], True))
    assert codes(delete(made, "alpha", "own.txt", even_if_shared=True).plan.skipped) == ["attachment-unsent"]
    outcome = rm(made, "alpha", purge=True, now=True)
    assert outcome.complete and codes(outcome.plan.spared) == ["attachment-unsent"]
    assert not own.exists() and drafted.exists() and not Gc(purge=True, now=True).plan(made.store()).items


@pytest.mark.parametrize("newcomer", ["fork", "host"])
def test_a_purge_is_rolled_back_if_a_fork_or_a_host_appears_after_its_plan(made, monkeypatch, newcomer):
    image, pids = attachment(made, b"image"), set()
    made.session("alpha", text=citing(image))
    monkeypatch.setattr(Hosts, "unmanaged_pids", lambda self: set(pids))

    def move_out(store, items):
        pids.add(1) if newcomer == "host" else made.session("fork", fork_of="alpha", text=citing(image))
        take.move_out(store, items)

    monkeypatch.setattr("dshkeep.engine.apply.move_out", move_out)
    planner = Remove(("alpha",), purge=True).plan
    with pytest.raises(Problem, match="stale-plan"):
        apply(made.store(), planner, planner(made.store()).digest)
    assert image.exists() and "alpha" in made.ids()


def test_an_upload_leaves_alone_returns_and_is_purged(made):
    log = made.session("alpha")
    report, other = send_upload(made, "alpha", "report.pdf"), send_upload(made, "alpha", "b.txt", b"other")
    before, rows = stored(made), log.read_bytes()
    assert plan_document(made.home, delete(made, "alpha", "report.pdf").plan).bytes == 21
    assert [each.stored for each in list_uploads(made.store(), "alpha")] == [False, True]
    assert codes(delete(made, "alpha", "1").plan.spared) == ["upload-missing"]
    assert undo(made).complete and stored(made) == before
    delete(made, "alpha", "1")
    assert purge(made, everything=True).complete and not made.store().trashed()
    assert set(stored(made).values()) == {b"other"} and other.exists() and not report.parent.exists()
    assert log.read_bytes() == rows


def test_a_shared_upload_goes_only_when_forced_and_a_name_of_its_own_goes_alone(made):
    for id in ("alpha", "beta", "gamma"):
        made.session(id)
    shared, _, own = (send_upload(made, *each) for each in (("alpha", "a.txt"), ("beta", "a.txt"), ("gamma", "c.txt")))
    assert list_uploads(made.store(), "alpha")[0].shared_with == ["beta", "gamma"]
    (refusal,) = delete(made, "alpha", "a.txt").plan.skipped
    assert (refusal.code, refusal.details["ids"]) == ("upload-shared", ["beta"])
    assert "upload-bytes-stay" in codes(delete(made, "gamma", "c.txt").plan.remarks)
    assert shared.exists() and not own.exists()
    assert "upload-forced" in codes(delete(made, "alpha", "a.txt", even_if_shared=True).plan.remarks)
    assert not stored(made)


def test_a_name_must_mean_one_upload(made):
    made.session("alpha")
    first, second = (send_upload(made, "alpha", "a.txt", content) for content in (b"one", b"two"))
    for typed, code in (("a.txt", "ambiguous-upload"), ("../a.txt", "unknown-upload"), ("3", "unknown-upload")):
        with pytest.raises(Problem, match=code):
            delete(made, "alpha", typed)
    assert delete(made, "alpha", "#2").complete and first.exists() and not second.exists()


def test_erasing_reaches_the_name_of_a_deleted_upload(made):
    made.session("alpha")
    send_upload(made, "alpha", "hunter2-Zq81xv7Kp.txt")
    delete(made, "alpha", "1")
    erase(made.store(), "hunter2-Zq81xv7Kp")
    assert not any(
        "hunter2" in str(path) or b"hunter2" in data for path, data in snapshot(made.root, ours=True).items()
    )
    assert undo(made).complete and list_uploads(made.store(), "alpha")[0].stored
