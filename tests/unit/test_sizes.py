"""A session's size includes the attachments that only it uses, and an attachment goes by its name."""

import json
import os
import shutil
from hashlib import sha256
from types import SimpleNamespace

import pytest

from dshkeep.dsh.log import frames
from dshkeep.engine import store as store_module
from dshkeep.engine.store import Memory, Store
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.gc.gc import Gc
from dshkeep.operations.sessions.du import disk_usage
from dshkeep.operations.sessions.ls import list_sessions
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.sessions.show import describe
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.undo import Undo, history
from dshkeep.present.change import TrashChange
from dshkeep.present.documents import trash_documents
from dshkeep.present.text.changes import plan_lines
from dshkeep.present.text.sessions import details_lines, usage_lines
from dshkeep.present.text.trash import trash_lines
from dshkeep.server import slash
from tests.support.attachments import attachment
from tests.support.changes import erase
from tests.support.made import frame, row


def upload(made, name, size):
    stored = attachment(made, name[0].encode() * size, "file-objects")
    (names := made.root / "attachments/v1/files" / stored.parent.name / stored.name).mkdir(parents=True, exist_ok=True)
    os.link(stored, names / name)
    return {"type": "file", "attachment": {"attachmentId": f"sha256:{stored.name}", "name": name, "bytes": size}}


def image(made, name, size):
    id = f"sha256:{attachment(made, name[0].encode() * size).name}"
    about = {"attachmentId": id, "mediaType": "image/png", "width": 1, "height": 1, "bytes": size, "name": name}
    return {"type": "image", "attachment": about}


def sent(*blocks):
    return frame(row("user/message", 4, role="user", content=list(blocks)))


def send(log, *blocks):
    with log.open("ab") as file:
        file.write(sent(*blocks))
    return log


def sizes(made, store=None):
    store = store or made.store()
    infos = list_sessions(store, Filters())
    store.remember()
    return {info.id: (info.attachment_bytes, info.shared_bytes) for info in infos}


def change(made, request):
    shown = (doing := TrashChange(made.store(), request.plan)).plan()
    return shown, doing.apply(shown.digest)


def in_trash(made):
    return trash_documents(store := made.store(), store.trashed())


@pytest.fixture
def home(made):
    film, logo = upload(made, "film.mp4", 200_000), image(made, "logo.png", 3000)
    chart = image(made, "chart.png", 500)
    send(made.session("alpha"), film, film, logo)
    send(made.session("beta", days_old=1), logo)
    made.session("lead")
    send(made.session("one", parent="lead"), chart, image(made, "draft.png", 70))
    send(made.session("two", parent="lead"), chart)
    upload(made, "never sent.txt", 9)
    return made


@pytest.fixture
def indexing(monkeypatch):
    monkeypatch.setattr(store_module, "_WORTH_INDEXING", 1)


@pytest.fixture
def unpacked(monkeypatch):
    """The bytes that each reading of a log for its rows has gone through."""
    read = []

    def counted(chunks):
        return lambda *arguments: (read.append(len(chunk)) or chunk for chunk in chunks(*arguments))

    monkeypatch.setattr(frames, "chunks", counted(frames.chunks))
    return read


def test_an_attachment_counts_once_for_the_session_whose_deletion_would_free_it(home):
    expected = {"alpha": (200_000, 3000), "beta": (0, 3000), "lead": (500, 0), "one": (70, 500), "two": (0, 500)}
    assert sizes(home) == expected
    assert [info.id for info in list_sessions(home.store(), Filters(larger_than=100_000))] == ["alpha"]


def test_a_fork_shares_until_its_source_is_purged(home):
    send(home.session("fork", fork_of="alpha"), upload(home, "f.mp4", 200_000))
    assert sizes(home)["fork"] == (0, 200_000)
    change(home, Remove(("alpha",)))
    assert sizes(home)["fork"] == (0, 200_000)
    change(home, Purge(everything=True))
    assert sizes(home)["fork"] == (200_000, 0)


@pytest.mark.parametrize("links", ["kept", "lost in a copy"])
def test_the_totals_are_those_of_the_disk(home, links):
    if links != "kept":
        (name,) = home.root.rglob("film.mp4")
        os.replace(shutil.copy(name, home.temp / "copy"), name)
    change(home, Remove(("lead",)))
    usage, film = disk_usage(home.store()), 200_000 if links == "kept" else 400_000
    on_disk = {path.stat().st_ino: path.stat().st_size for path in home.root.rglob("*") if path.is_file()}
    assert usage.bytes == sum(on_disk.values())
    by_use = {share.kind.partition("-")[0]: share.bytes for share in usage.attachments}
    assert by_use == {"own": film, "shared": 3000, "trashed": 570, "uncited": 9}
    kinds = {share.kind: share.bytes for share in usage.kinds}
    assert sum(each.bytes for each in usage.workspaces) == kinds["logs"] + kinds["caches"] + film


def test_du_and_show_name_attachments_and_their_sessions(home):
    usage = disk_usage(home.store())
    assert usage.largest_sessions[0].id == "alpha"
    assert [(each.name, each.session, each.use) for each in usage.largest_attachments] == [
        ("film.mp4", "alpha", "own"),
        ("logo.png", "beta", "shared"),
        ("chart.png", "lead", "own"),
        ("draft.png", "one", "own"),
        ("never sent.txt", None, "uncited"),
    ]
    for lines in (usage_lines(usage), details_lines(store := home.store(), describe(store, "alpha"))):
        assert all(words in "\n".join(lines) for words in ("film.mp4", "logo.png", "shared by 2 sessions"))


def test_plans_the_trash_and_the_history_agree_with_ls(home):
    listed = {info.id: info.bytes for info in list_sessions(home.store(), Filters())}
    del listed["beta"]
    shown, result = change(home, Remove(("alpha", "lead")))
    for items in (shown.items, result.plan.items, in_trash(home)):
        assert {item.id: item.bytes for item in items} == listed
    assert history(home.store())[0].bytes == shown.bytes == change(home, Undo(None))[0].bytes


def test_a_plan_counts_what_its_sessions_share_among_themselves_once(home):
    shown, _ = change(home, Remove(("alpha", "beta")))
    assert sum(item.attachment_bytes for item in shown.items) == 203_000


def test_a_purge_names_what_it_frees_and_counts_it_once(home):
    change(home, Remove(("alpha", "lead")))
    shown, result = change(home, Purge(everything=True))
    for plan in (shown, result.plan):
        freed = {(item.title, item.session) for item in plan.items if item.kind == "data"}
        assert freed - {("chart.png", "one"), ("chart.png", "two")} == {("film.mp4", "alpha"), ("draft.png", "one")}
        assert len(freed) == 3 and 200_570 < plan.bytes < 210_000
    assert "sha256:" not in "\n".join(plan_lines(shown, every_item=True, every_path=True))


def test_a_purge_from_the_chat_logs_no_title_and_no_file_name(home):
    call = SimpleNamespace(change=lambda request: TrashChange(home.store(), request.plan))
    answer = slash.change(call, None, Remove(("alpha",), purge=True), confirmed=False).text
    assert "195.3 KiB" in answer
    assert "title of" not in answer and "film" not in answer


def test_the_trash_is_weighed_with_its_attachments(home):
    change(home, Remove(("alpha", "lead")))
    (promised,) = (each.bytes for each in disk_usage(home.store()).freeable if each.kind == "trash")
    assert promised == change(home, Purge(everything=True))[0].bytes


def test_an_unused_upload_keeps_its_name_in_the_plan_the_trash_and_the_history(home):
    shown, _ = change(home, Gc())
    assert [item.title for item in (*shown.items, *in_trash(home))] == ["never sent.txt"] * 2
    assert history(home.store())[0].title == "never sent.txt"
    assert "sha256" not in "\n".join(trash_lines(in_trash(home)))


def test_a_damaged_log_counts_as_far_as_it_can_be_read_and_du_says_so(home):
    with send(home.session("torn"), image(home, "x.png", 40)).open("ab") as file:
        file.write(b"junk that is no frame")
    assert sizes(home)["torn"] == (40, 0)
    assert disk_usage(home.store()).unreadable == 1


def test_a_home_without_attachments_has_no_log_read_through(made, unpacked):
    made.session("alpha")
    assert sizes(made) == {"alpha": (0, 0)}
    assert unpacked == []


@pytest.mark.usefixtures("indexing")
def test_only_new_bytes_are_read(home, unpacked):
    log = send(home.session("long", text="words " * 5000), image(home, "x.png", 40))
    change(home, Remove(("beta",)))
    before = sizes(home)
    unpacked.clear()
    assert (sizes(home), unpacked) == (before, [])
    send(log, image(home, "y.png", 2))
    assert sizes(home)["long"] == (42, 0)
    assert 0 < sum(unpacked) < 1000


@pytest.mark.usefixtures("indexing")
def test_a_rewritten_log_and_a_half_written_frame_are_read_afresh(home):
    log = send(home.session("edited"), image(home, "x.png", 40))
    sizes(home)
    send(home.session("edited", text=sha256().hexdigest() * 9), image(home, "y.png", 2), image(home, "z.png", 1))
    assert sizes(home)["edited"] == (3, 0)
    whole = log.read_bytes() + sent(image(home, "w.png", 10))
    log.write_bytes(whole[:-30])
    sizes(home)
    log.write_bytes(whole)
    assert sizes(home)["edited"] == (13, 0)


@pytest.mark.usefixtures("indexing")
def test_the_index_follows_the_caches(home):
    def size():
        sizes(home)
        return next(info.bytes for info in list_sessions(home.store(), Filters()) if info.id == "beta")

    os.utime(home.home.caches, (0, 0))
    before = size()
    assert b"beta.json" in (home.home.state / "index.json").read_bytes()
    home.cache("beta").with_suffix(".json.bak.1").write_bytes(b"12345")
    assert size() == before + 5


@pytest.mark.usefixtures("indexing")
def test_a_purge_takes_names_out_of_the_index_and_no_server_writes_them_back(home):
    memory, index = Memory(), home.home.state / "index.json"
    change(home, Remove(("alpha",)))
    sizes(home, Store(home.home, memory=memory))
    assert b"film.mp4" in index.read_bytes()
    change(home, Purge(everything=True))
    assert not index.exists()
    home.session("new")
    sizes(home, Store(home.home, memory=memory))
    assert b"film.mp4" not in index.read_bytes()


@pytest.mark.usefixtures("indexing")
def test_an_erased_name_is_in_no_listing_and_not_in_the_index(home):
    secret, memory = "k3y-0123456789abcdefghij", Memory()
    send(home.session("leak"), image(home, f"{secret}.png", 40))
    sizes(home, Store(home.home, memory=memory))
    assert secret in (index := home.home.state / "index.json").read_text()
    erase(home.store(), secret)
    assert not index.exists()
    (store := Store(home.home, memory=memory)).refresh(thoroughly=True)
    assert secret not in repr(disk_usage(store))
    store.remember()
    assert secret not in index.read_text()


@pytest.mark.usefixtures("indexing")
def test_nothing_is_destroyed_on_the_word_of_the_index(home):
    sizes(home)
    index = json.loads((path := home.home.state / "index.json").read_bytes())
    (beta,) = (each for each in index["sessions"] if each[1] == "beta")
    next(each for each in beta if isinstance(each, list) and dict in map(type, each))[3] = None
    path.write_text(json.dumps(index))
    assert sizes(home)["alpha"] == (203_000, 0)
    change(home, Remove(("alpha",), purge=True))
    assert sizes(home)["beta"] == (3000, 0)
