import os
import shutil
from pathlib import Path

import pytest

from dshkeep.dsh import attachments
from dshkeep.dsh.home import Home
from dshkeep.dsh.log.images import Shown, image_tokens
from dshkeep.errors import Problem
from dshkeep.operations.images.ls import list_images
from dshkeep.operations.images.pictures import picture
from dshkeep.operations.images.source_files import source_part
from dshkeep.operations.inventory.citations import citations
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns
from rig.swatches import png
from tests.support.attachments import attach, seen
from tests.support.machine import posix_only
from tests.support.made import NOW, do
from tests.support.planners import offloading


@pytest.fixture
def pictured(made):
    made.session("alpha")
    attach(made, "alpha", 1, 2)
    return made


def deleting_turn(turn):
    return RemoveTurns("alpha", (turn,)).plan


def undoing(operation):
    return Undo(operation).plan


@pytest.mark.parametrize(("size", "tokens"), [((640, 480), 206), ((1280, 720), 578), ((1920, 1080), 968)])
def test_tokens_are_those_that_dsh_counts(size, tokens):
    assert image_tokens(*size) == tokens


def test_resized_copies_are_found_without_the_providers_records(tmp_path):
    root = shutil.copytree(Path(__file__).parents[1] / "homes/0.2.1rc2", tmp_path / "home")
    shutil.rmtree(root / "llm-deepseek")
    ids = [f"sha256:{path.name}" for path in root.glob("attachments/v1/objects/*/*")]
    found = attachments.resized_copies(Home(root, root, root, root), ids)
    pairs = {(id[7:11], path.name[:4]) for id, paths in found.items() for path in paths}
    assert pairs == {("0436", "6977"), ("1741", "8b27")}


def test_a_picture_needs_a_real_id_and_a_real_image(pictured):
    id = list_images(pictured.store(), "alpha")[0].attachment
    assert picture(pictured.home, id, thumbnail=False).data == png(1, 32, 20)
    attachments.stored(pictured.home, id).write_text("<svg/>")
    for bad in (id, "", "sha256:../x", id + "\n"):
        with pytest.raises(Problem, match="no-picture"):
            picture(pictured.home, bad, thumbnail=False)


def read_from(path, *, time, attachment="converted"):
    return Shown(1, 0, attachment, None, "tool", str(path), 1, time, 32, 20, 100)


def test_a_source_file_goes_only_if_it_is_an_unchanged_image_of_the_users(made, tmp_path, monkeypatch):
    monkeypatch.setenv("DSH_INSTALL", str(tmp_path / "install"))
    for folder in (tmp_path, tmp_path / "install", tmp_path / "node_modules", made.root):
        folder.mkdir(exist_ok=True)
        (folder / "a.png").write_bytes(png(1, 32, 20))
    good, system = tmp_path / "a.png", os.environ.get("SYSTEMROOT", "/usr/share")
    (tmp_path / "text.png").write_text("not an image")
    later = NOW * 2
    assert source_part(made.home, read_from(good, time=later)).path == str(good)
    assert source_part(made.home, read_from(good, time=0, attachment=attachments.id_of_file(good))).path == str(good)
    for path, time, code in (
        (good, 0, "source-changed"),
        ("a.png", later, "source-gone"),
        (tmp_path / "none.png", later, "source-gone"),
        *((tmp_path / name, later, "source-not-image") for name in ("text.png", "temp")),
        *((tmp_path / name / "a.png", later, "source-protected") for name in ("install", "node_modules")),
        (made.root / "a.png", later, "source-protected"),
        (f"{system}/a.png", later, "source-protected"),
    ):
        with pytest.raises(Problem, match=code):
            source_part(made.home, read_from(path, time=time))


@posix_only
def test_a_link_is_no_source_file_and_no_way_into_the_home(made, tmp_path):
    (made.root / "a.png").write_bytes(png(1, 32, 20))
    (tmp_path / "link.png").symlink_to(made.root / "a.png")
    (tmp_path / "linked").symlink_to(made.root)
    for name, code in (("link.png", "source-not-image"), ("linked/a.png", "source-protected")):
        with pytest.raises(Problem, match=code):
            source_part(made.home, read_from(tmp_path / name, time=NOW * 2))


def test_an_unreadable_log_may_cite_anything(pictured):
    log = pictured.session("beta")
    log.write_bytes(log.read_bytes() + b"not a frame at all")
    assert [each.id for each in citations(pictured.store()).unreadable] == ["beta"]
    plan = do(pictured.store(), offloading(1, delete_stored=True)).plan
    assert [each.code for each in plan.spared] == ["citations-unknown"]
    assert seen(pictured)[0] == ("offloaded", True)


def test_an_object_that_the_session_shows_twice_is_shared(made):
    made.session("alpha")
    attach(made, "alpha", 1, 1)
    assert [each.code for each in offloading(1, delete_stored=True)(made.store()).spared] == ["object-shared"]
    do(made.store(), offloading(1, delete_stored=True, even_if_shared=True))
    assert seen(made) == [("offloaded", False)] * 2


def test_undo_finds_a_row_that_a_turn_deletion_trimmed(pictured):
    do(pictured.store(), offloading(1, 2, delete_stored=True))
    do(pictured.store(), deleting_turn(2))
    do(pictured.store(), undoing("op-1"))
    assert seen(pictured) == [("in-context", True)]
    do(pictured.store(), undoing("op-2"))
    assert seen(pictured) == [("in-context", True)] * 2


def test_undo_waits_for_a_turn_deletion_that_filled_its_row(pictured):
    do(pictured.store(), offloading(1))
    do(pictured.store(), deleting_turn(2))
    with pytest.raises(Problem, match="later-edit"):
        Undo("op-1").plan(pictured.store())
    for operation in ("op-2", "op-1"):
        do(pictured.store(), undoing(operation))
    assert seen(pictured) == [("in-context", True)] * 2


def test_a_deleted_turn_counts_as_a_user_and_brings_its_object_back(made):
    made.session("alpha")
    attach(made, "alpha", 1, 1)
    do(made.store(), deleting_turn(2))
    assert [each.code for each in offloading(1, delete_stored=True)(made.store()).spared] == ["object-shared"]
    do(made.store(), offloading(1, delete_stored=True, even_if_shared=True))
    do(made.store(), undoing("op-1"))
    assert seen(made) == [("in-context", True), ("offloaded", True)]


def test_an_offload_stays_once_its_object_is_purged(pictured):
    do(pictured.store(), offloading(1, delete_stored=True))
    do(pictured.store(), Purge(("op-1.2",)).plan)
    with pytest.raises(Problem, match="object-purged"):
        Undo("op-1").plan(pictured.store())


def test_a_restore_warns_of_an_object_that_was_purged(pictured):
    pictured.session("beta")
    attach(pictured, "beta", 1)
    do(pictured.store(), Remove(("beta",)).plan)
    do(pictured.store(), offloading(1, delete_stored=True, even_if_shared=True))
    do(pictured.store(), Purge(("op-2",)).plan)
    assert [each.code for each in Undo("op-1").plan(pictured.store()).remarks] == ["images-lost"]
