import hashlib
import os
import shutil
import stat
import zipfile

import pytest

from dshkeep.dsh import attachments
from dshkeep.engine import unpacked
from dshkeep.engine.recovery import recover
from dshkeep.errors import Problem
from dshkeep.operations.carry import sources, unpacking
from rig import logs
from tests.support.arriving import bring
from tests.support.made import Made, snapshot

IMAGE, UPLOAD = (hashlib.sha256(each).hexdigest() for each in (b"pixels", b"notes"))
posix = pytest.mark.skipif(os.name == "nt", reason="needs links")


@pytest.fixture
def other(tmp_path):
    return Made(tmp_path / "other")


@pytest.fixture
def exported(other):
    """The entries of DSH's export."""
    return {
        "session.v4.jsonl": other.session("alpha", plain=True).read_bytes(),
        "subagents/kid/session.v4.jsonl": other.session("kid", parent="alpha", plain=True).read_bytes(),
        f"media/sha256:{IMAGE}.png": b"pixels",
        f"files/{UPLOAD[:2]}/{UPLOAD}/session.v4.jsonl": b"notes",
    }


def zipped(made, entries, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path := made.root.parent / "source.zip", "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


def leftovers(made):
    return list(made.home.state.glob("unpacked-*"))


def refusal(made, source):
    with pytest.raises(Problem) as caught, sources.opened(made.store(), source):
        pass
    assert not leftovers(made)
    return caught.value.code


@pytest.mark.parametrize(
    "rename",
    [
        str,
        lambda name: f"./My export/{name}",
        lambda name: name.replace("/", "\\").replace(":", "_"),
        lambda name: name.replace(":", "\uf03a"),
        lambda name: name.replace(":", "%3A"),
    ],
)
def test_dsh_s_export_is_a_home_however_it_was_packed_again(made, exported, rename):
    entries = {
        rename(name): content.replace(b"\n", b"\r\n").removesuffix(b"\r\n") for name, content in exported.items()
    }
    found = bring(made.store(), zipped(made, entries | {"__MACOSX/session.v4.jsonl": b"\0"}))
    assert {id: each.rows for id, each in found.items()} == {"alpha": 4, "kid": 4}
    assert b"".join(logs.frames(found["alpha"].path_in(made.home))) == exported["session.v4.jsonl"]
    assert attachments.is_intact(made.home, f"sha256:{IMAGE}")
    assert [each.name for each in attachments.names_of(made.home, f"sha256:{UPLOAD}")] == ["session.v4.jsonl"]
    assert not leftovers(made) and not made.told


def test_dsh_s_export_can_be_a_folder(made, exported, tmp_path):
    with zipfile.ZipFile(zipped(made, exported)) as archive:
        archive.extractall(tmp_path / "outer/inner")
    before = snapshot(tmp_path / "outer")
    assert set(bring(made.store(), tmp_path / "outer")) == {"alpha", "kid"}
    assert snapshot(tmp_path / "outer") == before and not leftovers(made)


def test_of_a_packed_home_only_what_travels_is_unpacked(made, other):
    other.session("alpha")
    entries = {f".dsh/{path.relative_to(other.root).as_posix()}": raw for path, raw in snapshot(other.root).items()}
    with sources.opened(made.store(), zipped(made, entries | {".dsh/.credentials.yaml": b"key"})) as source:
        assert source.catalog.by_id["alpha"].title == "title of alpha"
        assert sorted(os.listdir(source.home.root)) == ["sessions", "storages"]


@pytest.mark.parametrize("folder", ["", "sessions"])
def test_a_home_is_read_in_place_and_never_written(made, other, folder):
    other.session("alpha")
    before = sorted(other.root.rglob("*"))
    with sources.opened(made.store(), other.root / folder) as source:
        assert list(source.catalog.by_id) == ["alpha"]
        source.memory.unindexed = 10_000
        source.remember()
        with pytest.raises(Problem):
            source.locked()
    assert sorted(other.root.rglob("*")) == before


@pytest.mark.parametrize("name", ["../x", "a/../../x", "/x", "..\\x", "C:\\x", "\\\\server\\x"])
def test_an_entry_that_points_outside_refuses_the_archive(made, exported, name):
    assert refusal(made, zipped(made, exported | {name: b""})) == "source-outside"


def test_other_bad_sources_are_refused_by_name(made, exported, tmp_path, monkeypatch):
    link = zipfile.ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    assert refusal(made, zipped(made, exported | {link: b"elsewhere"})) == "source-link"
    assert refusal(made, zipped(made, exported, zipfile.ZIP_BZIP2)) == "source-method"
    assert refusal(made, zipped(made, {"notes.txt": b""})) == refusal(made, made.temp) == "not-a-source"
    assert refusal(made, zipped(made, {"session.v4.jsonl": b"junk\n"})) == "source-bad-log"
    twice = {"copy/session.v4.jsonl": exported["session.v4.jsonl"].replace(b"hello", b"howdy")}
    assert refusal(made, zipped(made, exported | twice)) == "source-id-twice"
    assert refusal(made, tmp_path / "nothing") == "source-missing"
    os.truncate(cut := zipped(made, exported), 300)
    assert refusal(made, cut) == "source-bad-zip"
    monkeypatch.setattr(unpacking, "ANY_EXPANSION_UP_TO", 1 << 20)
    assert refusal(made, zipped(made, {"session.v4.jsonl": bytes(2 << 20)})) == "source-bomb"
    monkeypatch.setattr(unpacking, "_LARGEST_DIRECTORY", 1 << 17)
    assert refusal(made, zipped(made, {f"{number:01000}": b"" for number in range(200)})) == "source-too-many"


def test_an_attachment_that_is_not_its_hash_is_left_out(made, exported, tmp_path):
    bring(made.store(), zipped(made, exported | {f"media/sha256:{IMAGE}.png": b"other pixels"}))
    assert [each.code for each in made.told] == ["source-attachment-altered"]
    assert not attachments.stored(made.home, f"sha256:{IMAGE}")
    (path := tmp_path / "object").write_bytes(b"pixels")
    assert b"".join(sources.checked_blocks(path, f"sha256:{IMAGE}")) == b"pixels"
    with pytest.raises(Problem):
        list(sources.checked_blocks(path, f"sha256:{UPLOAD}"))


@posix
@pytest.mark.parametrize("name", ["attachments", "attachments/v1/objects", "storages/workspace.json", "dshkeep"])
def test_a_link_in_a_folder_is_not_followed(made, other, name):
    other.session("alpha")
    (other.root / name).parent.mkdir(parents=True, exist_ok=True)
    (other.root / name).symlink_to(made.temp)
    assert refusal(made, other.root) == "source-link"


def test_a_plan_and_its_applying_share_one_copy_and_a_kill_leaves_none_for_long(made, exported):
    source, store = zipped(made, exported), made.store()
    with unpacked.keeping():
        with sources.opened(store, source) as first:
            (mark := first.home.root / "mark").touch()
        recover(store)
        with sources.opened(store, source) as second:
            assert mark.exists() and second.home == first.home
            shutil.copytree(first.home.root, abandoned := made.home.state / "unpacked-killed-0")
    assert leftovers(made) == [abandoned]
    recover(store)
    assert not leftovers(made)
