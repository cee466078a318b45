import os
from io import FileIO

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from dshkeep.dsh.home import find_home
from dshkeep.dsh.log import frames
from dshkeep.engine.store import Store
from dshkeep.operations.sessions.du import disk_usage
from tests.support.changes import listed
from tests.support.made import DAY, NOW, frame, row
from tests.support.rows import append_bytes


@pytest.mark.parametrize("release", ["0.1.2rc1", "0.1.5rc1", "0.2.1rc2"])
def test_a_listing_is_the_same_with_and_without_the_cache(recorded_home, release):
    def facts():
        sessions = Store(home).catalog.sessions
        return {s.id: (s.title, s.last_active, s.label, s.mode, s.problem) for s in sessions}

    home = find_home(str(recorded_home(release)))
    with_cache = facts()
    for cache in home.caches.iterdir():
        cache.unlink()
    assert facts() == with_cache
    assert sum(title is not None for title, *_ in with_cache.values()) >= 3


@pytest.mark.parametrize("plain", [False, True])
def test_rows_newer_than_the_cache_win(made, plain):
    log = made.session("one", "old", days_old=9, plain=plain)
    newer = frame(row("session/title", 4, title="new"), row("turn/end", 5, NOW - DAY), row("session/end-seed", 6))
    append_bytes(log, zstandard.decompress(newer) if plain else newer)
    info = listed(made)["one"]
    assert (info.title, round(info.last_active.timestamp() * 1000)) == ("new", NOW - DAY)


@pytest.mark.parametrize(
    ("old", "new"), [(b'"seq": 3', b'"seq": 30'), (b'"createdAt": 1', b'"createdAt": 2'), (b"{", b"[")]
)
def test_a_cache_about_another_log_is_ignored(made, old, new):
    made.session("one", "right")
    made.cache("one").write_bytes(made.cache("one").read_bytes().replace(b"right", b"wrong").replace(old, new))
    assert listed(made)["one"].title == "right"


def test_a_title_quoted_in_a_message_is_not_the_title(made):
    log = made.session("one", "right", cached=False)
    append_bytes(log, frame(row("tool/result", 4, meta={"type": "session/title", "title": "wrong"})))
    assert listed(made)["one"].title == "right"


def test_a_log_cut_at_any_byte_after_its_header_is_listed(made):
    log = made.session("one", "whole")
    data = log.read_bytes()
    for length in range(data.index(frames.MAGIC, 1), len(data)):
        log.write_bytes(data[:length])
        assert listed(made)["one"].problem is None


def test_odd_ids_paths_and_titles_are_read_as_written(made):
    made.session("im:房间:7", "half \ud83d", cwd="C:\\Users\\张三\\项目")
    made.session("cached", "half \ud83d")
    sessions = listed(made)
    assert [sessions[id].title for id in ("im:房间:7", "cached")] == ["half \ufffd"] * 2
    assert list(listed(made, workspace="c:/users/张三/项目/")) == ["im:房间:7"]


def test_damage_is_named_and_hides_nothing(made):
    made.session("sound")
    made.session("empty").write_bytes(b"")
    made.session("junk").write_bytes(os.urandom(300))
    made.session("lock-only").unlink()
    made.session("future", version=5)
    append_bytes(made.session("spoiled", "kept", cached=False), b"\0" * 50)
    (copied := made.session("copied").parent).rename(copied.with_name("elsewhere"))
    sessions = listed(made)
    assert {id: info.problem for id, info in sessions.items()} == {
        "sound": None,
        "empty": "unreadable",
        "junk": "unreadable",
        "lock-only": "no-log",
        "future": "newer-format",
        "spoiled": "damaged",
        "copied": "misplaced",
    }
    assert sessions["spoiled"].title == "kept"
    assert set(listed(made, leftovers=True)) == {"empty", "junk", "lock-only"}


def test_kinds_come_from_headers_and_team_rows(made):
    lead = made.session("lead")
    for id in ("mate", "helper"):
        made.session(id, parent="lead")
    made.session("fork", fork_of="lead")
    made.session("lost", parent="gone")
    made.session("lost-child", parent="lost")
    append_bytes(lead, frame(row("team/member", 4, member={"id": "mate"})))
    kinds = {id: info.kind for id, info in listed(made).items()}
    assert [kinds[id] for id in ("lead", "mate", "helper", "fork")] == ["session", "teammate", "subagent", "fork"]
    assert set(listed(made, orphans=True)) == {"lost", "lost-child"}


def test_the_index_never_outlives_a_change(made):
    logs = [made.session(f"s{n}") for n in range(120)]
    store = made.store()
    assert store.catalog.reread == 120
    store.remember()
    append_bytes(logs[7], frame(row("session/title", 4, title="renamed")))
    catalog = made.store().catalog
    assert (catalog.reread, catalog.by_id["s7"].title) == (1, "renamed")
    (made.home.state / "index.json").write_text("{")
    assert made.store().catalog.reread == 120


def test_usage_adds_up_to_the_bytes_on_disk(made):
    made.rich()
    (upload := made.root / "attachments" / "object").parent.mkdir()
    upload.write_bytes(b"x" * 500)
    os.link(upload, upload.with_name("same"))
    on_disk = sum(path.stat().st_size for path in made.root.parent.rglob("*") if path.is_file())
    usage = disk_usage(made.store())
    assert usage.bytes == on_disk - 500
    assert {group.kind: group.count for group in usage.freeable} == {"archived": 1, "old-generations": 1}


@given(st.lists(st.lists(st.text(st.characters(exclude_characters="\n"), max_size=3000), min_size=1), max_size=8))
def test_a_log_reads_the_same_from_both_ends(tmp_path_factory, groups):
    plain = ["".join(f"{line}\n" for line in group).encode("utf-8", "replace") for group in groups]
    for name, content in (("log", b"".join(plain)), ("log.zstd", b"".join(map(zstandard.compress, plain)))):
        (path := tmp_path_factory.getbasetemp() / name).write_bytes(content)
        with FileIO(path) as log:
            assert b"".join(frames.chunks(log)) == b"".join(plain)
            assert b"".join(reversed(list(frames.chunks_backwards(log, len(content))))) == b"".join(plain)
