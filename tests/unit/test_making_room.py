"""What someone whose home is too big is told: sizes, names, and the next step."""

import pytest

from dshkeep.engine.hosts.adapter import Claim
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.operations.common.workspaces import workspace_names
from dshkeep.operations.sessions.du import disk_usage
from dshkeep.present.problems import describe
from tests.support.attachments import attachment, citing, send_upload
from tests.support.changes import erase, listed, rm
from tests.support.made import frame, row

MIB = 1 << 20


@pytest.fixture
def film(made):
    made.session("alpha", "Holiday")
    return send_upload(made, "alpha", "film.mp4", b"f" * 2 * MIB)


def add_turn(log, turn, *blocks):
    seq = 4 + 3 * (turn - 2)
    said = row("user/message", seq + 1, id=f"m{turn}", role="user", source={"kind": "user"}, content=list(blocks))
    end = row("turn/end", seq + 2, turn=turn, reason={"kind": "completed"})
    log.write_bytes(log.read_bytes() + frame(row("turn/start", seq, turn=turn), said | {"surfaceOp": "append"}, end))


def image(made, name, content):
    about = {"attachmentId": citing(attachment(made, content)), "width": 1, "height": 1, "bytes": 1, "name": name}
    return {"type": "image", "attachment": about}


def test_deleting_an_upload_gives_its_size_and_the_way_to_free_it(film, cli):
    said = cli("upload", "rm", "alpha", "film.mp4", "--yes").stdout
    assert "Moved to the trash: upload film.mp4 (2.0 MiB)." in said and "To free it: dshkeep trash purge op-1" in said
    assert "Deleted for good: upload film.mp4 (2.0 MiB)." in cli("trash", "purge", "op-1", "--yes").stdout


def test_gc_gives_its_size(made, cli):
    made.session("alpha")
    attachment(made, b"x" * MIB)
    assert "Deleted for good: unused attachments (1.0 MiB)." in cli("gc", "--purge", "--yes").stdout


def test_a_purge_from_the_trash_reads_like_a_direct_one(made, film, cli):
    assert "dshkeep rm --purge alpha" in cli("purge", "alpha").stderr
    rm(made, "alpha")
    heading, session, upload = cli("purge", "alpha", "--dry-run").stdout.splitlines()[:3]
    assert heading == "Delete for good: 1 session, 2.0 MiB" and "Holiday" in session
    assert upload.split() == ["alpha", "film.mp4", "data", "2.0", "MiB"]


def test_a_turn_counts_the_attachments_that_only_it_uses(made, cli):
    own, again, shared = (image(made, name, name.encode() * MIB) for name in "abc")
    add_turn(log := made.session("alpha"), 2, own, again, shared)
    add_turn(log, 3, again)
    add_turn(made.session("beta"), 2, shared)
    assert "Moved to the trash: turn 2 (1.0 MiB)." in cli("turn", "rm", "alpha", "2", "--yes").stdout
    assert "1 item, 1.0 MiB" in cli("trash", "ls").stdout


def test_du_says_whose_draft_holds_a_file(made, monkeypatch):
    made.session("alpha", "Holiday")
    claim = Claim(citing(attachment(made, b"d" * 500, "file-objects")), "draft.bin", "alpha")
    attachment(made, b"x" * 70)
    monkeypatch.setattr(Hosts, "unlogged", lambda self: ([claim], True))
    usage = disk_usage(made.store())
    shares = {each.kind: each.bytes for each in usage.attachments}
    assert shares == {"unsent-attachments": 500, "uncited-attachments": 70}
    draft = usage.largest_attachments[0]
    assert (draft.name, draft.use, draft.title) == ("draft.bin", "unsent", "Holiday")


def test_a_mark_has_no_size_and_is_nothing_to_free(made, cli):
    made.session("alpha")
    assert "0 B" not in cli("pin", "alpha", "--yes").stdout
    assert disk_usage(made.store()).freeable == []


def test_workspaces_of_one_name_go_by_the_folders_above(made):
    paths = ["/p/old/app", "/p/new/app", "/p/site", "/app"]
    assert list(workspace_names(paths).values()) == ["old/app", "new/app", "site", "/app"]
    made.session("alpha", cwd=paths[0])
    made.session("beta", cwd=paths[1])
    assert list(listed(made, workspace="old/app")) == ["alpha"]
    assert not listed(made, workspace="ld/app") and not listed(made, workspace="/old/app")


def test_an_image_that_a_purge_leaves_goes_by_its_name(made, monkeypatch):
    monkeypatch.setattr(Hosts, "unmanaged_pids", lambda self: {1})
    add_turn(made.session("alpha"), 2, image(made, "chart.png", b"pixels"))
    (left,) = rm(made, "alpha", purge=True).unreached
    assert describe(left)["message"].startswith("chart.png of alpha waits in the trash")


def test_an_image_that_an_erase_leaves_goes_by_its_name(made):
    key = "sk-" + "a1B2c3D4" * 4
    add_turn(made.session("alpha", "Holiday"), 2, image(made, "chart.png", b"\0" + key.encode()))
    (left,) = erase(made.store(), key).unreached
    assert describe(left)["message"].startswith('chart.png of "Holiday" (alpha) holds the string')


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("top", "dshkeep du"), ("reclaim", "dshkeep gc"), ("ls --size", "--sort size"), ("upload rm --purge", "purge`")],
)
def test_guesses_lead_to_the_right_command(cli, typed, advice):
    assert advice in cli(*typed.split()).stderr
