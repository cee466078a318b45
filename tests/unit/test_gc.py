import os
from contextlib import suppress
from hashlib import sha256

import pytest

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.errors import Problem
from dshkeep.operations.doctor.doctor import Fix
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.gc import retention
from dshkeep.operations.gc.gc import OPTIONAL, Gc
from dshkeep.operations.sessions.du import disk_usage
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.undo import Undo, history
from dshkeep.operations.turns.rm import RemoveTurns
from tests.support.attachments import aged, attachment, citing
from tests.support.changes import gc, rm
from tests.support.machine import a_day_later
from tests.support.made import CWD, Made, do, frame, row, snapshot
from tests.support.world import plain_bytes


def remove_turn(made):
    return do(made.store(), RemoveTurns("alpha", (1,)).plan)


def everything(made):
    return snapshot(made.root, made.temp)


def littered(made):
    log = made.session("alpha")
    made.session("alpha", version=3, cached=False)
    made.session("orphan", parent="nobody")
    made.session("gone").unlink()
    (gone := log.parents[1] / "gone").joinpath("session.lock").unlink()
    gone.rmdir()
    made.registry(["alpha", "gone"])
    made.spill("gone")
    upload = attachment(made, b"an upload", "file-objects")
    (names := made.root / "attachments/v1/files" / upload.name[:2] / upload.name).mkdir(parents=True)
    os.link(upload, names / "report.pdf")
    aged(log.parents[1] / "empty" / "session.lock", b"")
    aged(log.with_name(f"{log.name}.ab12.tmp"))
    aged(made.root / "cache/attachments/request-images/ab" / ("ab" * 32))
    return made


def test_every_category_is_counted_taken_and_returned(tmp_path):
    made = littered(Made(tmp_path))
    strangers = made.spill("of-another-home")
    before = everything(made)
    categories = {each.kind: each for each in Gc().plan(made.store()).categories}
    assert len(categories) == 8 and categories["unused-attachments"].bytes == len(b"an upload")
    assert gc(made).complete
    assert made.ids() == {"alpha", "orphan"} and made.members() == ["alpha"] and strangers.exists()
    assert [each.kind for each in Gc().plan(made.store()).categories] == ["old-generations", "orphans"]
    assert gc(made, *OPTIONAL).complete
    assert made.ids() == {"alpha"} and not Gc().plan(made.store()).categories
    for _ in range(2):
        assert do(made.store(), Undo(None).plan).complete
    assert everything(made) == before


def test_attachments_that_are_cited_anywhere_or_new_beside_dsh_stay(tmp_path, monkeypatch):
    made = Made(tmp_path)
    current, older, trashed, unused = (attachment(made, bytes([number])) for number in range(4))
    new = attachment(made, b"new", days=0.9)
    made.session("alpha", text=citing(current))
    made.session("alpha", text=citing(older), version=3, cached=False)
    made.session("beta", text=citing(trashed))
    rm(made, "beta")
    monkeypatch.setattr(Hosts, "unmanaged_pids", lambda self: {1})
    assert [(each.code, each.details) for each in gc(made).plan.remarks] == [("attachments-new", {"count": 1})]
    assert [path.exists() for path in (current, older, trashed, new, unused)] == [True] * 4 + [False]


def test_an_unreadable_log_keeps_every_attachment(tmp_path):
    made = Made(tmp_path)
    log = made.session("alpha")
    log.write_bytes(log.read_bytes() + b"junk" * 9 + frame({"type": "x"}))
    unused = attachment(made, b"unused")
    assert [each.code for each in gc(made).plan.remarks] == ["attachments-stay"] and unused.exists()


def test_an_older_log_does_not_return_without_its_session(tmp_path):
    made = littered(Made(tmp_path))
    gc(made)
    operation = gc(made, "old-generations").operation
    rm(made, "alpha")
    with pytest.raises(Problem, match="generation-alone"):
        Undo(operation).plan(made.store())


def test_a_purge_frees_only_what_it_alone_used(tmp_path):
    made = Made(tmp_path)
    own, shared = attachment(made, b"own"), attachment(made, b"shared")
    made.session("alpha", text=citing(own, shared))
    made.session("beta", text=citing(shared))
    assert rm(made, "alpha", purge=True).complete
    assert (own.exists(), shared.exists(), made.store().trashed()) == (False, True, [])


@pytest.mark.parametrize("cited_again", [False, True])
def test_beside_a_host_a_freed_attachment_waits_a_day(tmp_path, monkeypatch, cited_again):
    made = Made(tmp_path)
    monkeypatch.setattr(Hosts, "unmanaged_pids", lambda self: {1})
    own = attachment(made, b"own")
    made.session("alpha", text=citing(own))
    rm(made, "alpha", purge=True)
    retention.look_again(made.store())
    do(made.store(), Purge(everything=True).plan)
    assert not own.exists() and [item.kind for item in made.store().trashed()] == ["freed"]
    assert [entry.state for entry in history(made.store())] == ["permanent"]
    if cited_again:
        made.session("beta", text=citing(own))
    a_day_later(monkeypatch)
    retention.look_again(made.store())
    assert (own.exists(), made.store().trashed()) == (cited_again, [])


def test_retention_is_off_until_turned_on_and_spares_what_is_protected(tmp_path, monkeypatch):
    made = Made(tmp_path)
    for id in ("archived", "scheduled", "working", "pinned", "plain"):
        made.session(id, days_old=40)
    made.session("recent", days_old=3)
    for id, parent, days in (("finished", "plain", 40), ("young", "plain", 3), ("of-pinned", "pinned", 40)):
        made.session(id, parent=parent, days_old=days)
    made.registry([], pinned=["pinned"], archived=["archived", "scheduled", "working", "recent"])
    made.schedules("scheduled")
    made.scratch("working", notes="never kept")
    before, days = made.ids(), {"retain_archived_days": 30, "retain_trash_days": 7}
    retention.keep_house(made.store(), Settings(**days))
    assert made.ids() == before
    retention.keep_house(made.store(), Settings(retention=True, **days))
    assert before - made.ids() == {"archived", "finished"} and len(made.store().trashed()) == 2
    assert [(entry.verb, entry.automatic) for entry in history(made.store())] == [("retention", True)]
    rm(made, "pinned")
    a_day_later(monkeypatch, 8)
    retention.keep_house(made.store(), Settings(retention=True, **days))
    assert {item.subject.id for item in made.store().trashed()} == {"pinned", "of-pinned"}


@pytest.mark.parametrize("earlier", ["gc", "mv", "repair"])
def test_purging_a_turn_takes_the_copies_of_its_log_that_other_operations_trashed(made, earlier):
    log = made.session("alpha", text="REGRETTED")
    made.session("alpha", text="REGRETTED", version=3, cached=False)
    made.project.mkdir()
    if earlier == "repair":
        log.write_bytes(log.read_bytes() + frame(row("turn/start", 9, turn=5)))
    planner = {
        "gc": Gc(OPTIONAL).plan,
        "mv": Move(CWD, str(made.project)).plan,
        "repair": Fix().plan,
    }[earlier]
    assert do(made.store(), planner).operation
    operation = remove_turn(made).operation
    assert do(made.store(), Purge((operation,)).plan).complete
    assert not [path for path in made.root.rglob("*") if path.is_file() and b"REGRETTED" in plain_bytes(path)]


@pytest.mark.parametrize("taken_by", ["gc", "turn rm"])
def test_an_older_log_does_not_return_to_a_folder_that_its_session_has_left(made, taken_by):
    made.session("alpha")
    made.session("alpha", version=3, cached=False)
    made.project.mkdir()
    gc(made, *OPTIONAL) if taken_by == "gc" else remove_turn(made)
    do(made.store(), Move(CWD, str(made.project)).plan)
    with suppress(Problem):
        do(made.store(), Undo("op-1").plan)
    assert len(made.store().catalog.sessions) == 1
    assert [item.kind for item in made.store().trashed()] == ["generations" if taken_by == "gc" else "copies", "moved"]


def test_an_older_log_does_not_return_while_one_of_its_turns_is_deleted(made):
    made.session("alpha")
    made.session("alpha", version=3, cached=False)
    gc(made, *OPTIONAL)
    remove_turn(made)
    with pytest.raises(Problem, match="generation-has-turn"):
        Undo("op-1").plan(made.store())


def test_with_no_dsh_running_nothing_waits_a_day(made):
    made.session("alpha")
    litter = attachment(made, b"unsent", "file-objects", days=0), aged(made.root / "attachments/v1/tmp/half", days=0)
    freeable = {each.kind: each.count for each in disk_usage(made.store()).freeable}
    assert freeable == {"unused-attachments": 1, "temp-files": 1}
    assert not gc(made).plan.remarks and not any(path.exists() for path in litter)
    assert not disk_usage(made.store()).freeable[1:]
    assert do(made.store(), Undo(None).plan).complete and all(path.exists() for path in litter)


def uploaded(made, name, by=None):
    """The same bytes each time."""
    digest = sha256(b"same").hexdigest()
    stored = made.root / "attachments/v1/file-objects" / digest[:2] / digest
    path = made.root / "attachments/v1/files" / digest[:2] / digest / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        os.link(stored if stored.exists() else attachment(made, b"same", "file-objects"), path)
    if by:
        sends(made, by, path)
    return path


def sends(made, id, path):
    block = {"type": "file", "attachment": {"attachmentId": citing(path.parent), "name": path.name, "bytes": 4}}
    log = made.session(id)
    seq = plain_bytes(log).count(b"\n") - 1
    log.write_bytes(log.read_bytes() + frame(row("plugin:test/sent", seq, content=[block]) | {"ignorable": True}))


@pytest.mark.parametrize("through_trash", [False, True])
def test_a_purge_takes_the_names_that_only_it_gave_to_a_shared_upload(made, through_trash):
    kept, own, unsent = uploaded(made, "共享.txt", "kept"), uploaded(made, "辞职.txt", "beta"), uploaded(made, "unsent")
    uploaded(made, kept.name, "twin")
    assert rm(made, "twin", purge=True).complete and rm(made, "beta", purge=not through_trash).complete
    assert own.exists() == through_trash
    assert do(made.store(), Purge(everything=True).plan).complete
    assert set(kept.parent.iterdir()) == {kept, unsent} and not made.store().trashed()
    gc(made)
    assert list(kept.parent.iterdir()) == [kept] and kept.read_bytes() == b"same"
    assert do(made.store(), Undo(None).plan).complete and unsent.exists()


@pytest.mark.parametrize("doubt", ["no name", "other case", "trashed", "unreadable"])
def test_a_name_that_another_session_may_need_stays(made, doubt):
    uploaded(made, "shared.txt", "kept")
    own = uploaded(made, "own.txt", "beta")
    if doubt == "no name":
        made.session("other", text=citing(own.parent))
    elif doubt == "unreadable":
        log = made.session("other")
        log.write_bytes(log.read_bytes() + b"junk" * 9 + frame({"type": "x"}))
    else:
        sends(made, "other", own.with_name("OWN.txt") if doubt == "other case" else own)
    if doubt == "trashed":
        rm(made, "other")
    rm(made, "beta", purge=True)
    gc(made)
    assert own.exists() and "beta" not in made.ids()


@pytest.mark.parametrize("cited_again", [False, True])
def test_beside_a_host_a_freed_name_waits_a_day(made, monkeypatch, cited_again):
    monkeypatch.setattr(Hosts, "unmanaged_pids", lambda self: {1})
    kept, own = uploaded(made, "shared.txt", "kept"), uploaded(made, "own.txt", "beta")
    assert [each.code for each in rm(made, "beta", purge=True).plan.skipped] == ["upload-names-held"]
    retention.look_again(made.store())
    for request in (Purge(everything=True), Purge((made.store().trashed()[0].key,))):
        assert [each.code for each in request.plan(made.store()).skipped] == ["attachments-young"]
    assert not retention.plan_purging(made.store(), Settings(retain_trash_days=1e-9)).skipped
    assert not own.exists() and [item.kind for item in made.store().trashed()] == ["freed"]
    if cited_again:
        sends(made, "later", own)
    a_day_later(monkeypatch)
    retention.look_again(made.store())
    assert (kept.exists(), own.exists(), made.store().trashed()) == (True, cited_again, [])
