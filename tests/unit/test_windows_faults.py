"""What Windows refuses although Linux and Wine allow it."""

import errno
import os
import sys
from pathlib import Path

import psutil
import pytest

from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem
from dshkeep.operations.gc.gc import Gc
from tests.support.changes import erase
from tests.support.faults import FaultyDisk
from tests.support.made import do
from tests.support.secrets import KEY
from tests.support.trial import OPERATIONS, Trial, remove

pytestmark = pytest.mark.usefixtures("repeatable")


def denied(path):
    return PermissionError(errno.EACCES, "Access is denied", str(path))


@pytest.fixture
def sharing(monkeypatch):
    """Nothing is renamed, replaced or deleted while it, or a file in it, is open. The locks are no files there."""

    def guarded(act):
        def refuse_or_act(*paths, **options):
            held = [Path(file.path) for file in psutil.Process().open_files() if not file.path.endswith("lock")]
            if busy := [path for path in paths if any(file.is_relative_to(path) for file in held)]:
                raise denied(busy[0])
            return act(*paths, **options)

        return refuse_or_act

    for name in ("replace", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))


@pytest.mark.skipif(sys.platform == "win32", reason="Wine does not list open files")
class TestOpenFiles:
    @pytest.mark.parametrize("other_disks", [False, True])
    @pytest.mark.parametrize("operation", OPERATIONS)
    def test_no_operation_stands_in_its_own_way(self, tmp_path, sharing, operation, other_disks):
        assert Trial(tmp_path, operation, other_disks).outcome.complete

    def test_nor_does_erase(self, made, sharing):
        made.rich().session("leaky", KEY, text=KEY)
        made.spill("leaky").write_text(KEY)
        assert erase(made.store(), KEY) == (4, [], [])

    def test_a_folder_that_another_program_has_open_is_named_and_nothing_changes(self, made, sharing):
        before = made.rich().state()
        with next(made.home.sessions.glob("*/beta/*.zstd")).open("rb"), pytest.raises(Problem) as refusal:
            do(made.store(), remove)
        assert "Access is denied" in refusal.value.details["cause"] and "beta" in refusal.value.details["cause"]
        assert made.state() == before


def test_a_virus_scanner_that_holds_each_file_for_a_moment_is_waited_for(made, monkeypatch):
    replace, tried = os.replace, set()

    def at_the_second_try(source, target):
        if (source, target) not in tried:
            tried.add((source, target))
            raise denied(source)
        replace(source, target)

    made.rich()
    monkeypatch.setattr(os, "replace", at_the_second_try)
    monkeypatch.setattr("dshkeep.engine.disk.RETRY_PAUSES", (0,))
    assert do(made.store(), remove).complete and made.ids() == {"bystander"}


def test_a_read_only_store_is_named_and_nothing_changes(made):
    class ReadOnly(Disk):
        def _os_rename(self, source, target):
            if target.name == "workspace.json":
                raise denied(target)
            super()._os_rename(source, target)

    before = made.rich().state()
    with pytest.raises(Problem, match=r"write-failed.*workspace\.json"):
        do(made.store(ReadOnly()), remove)
    assert made.state() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a real link")
def test_a_link_that_cannot_be_made_on_the_other_disk_loses_nothing(made):
    class Unprivileged(FaultyDisk):
        def _os_symlink(self, destination, path):
            raise OSError(errno.EPERM, "A required privilege is not held by the client", str(path))

    (link := made.rich().scratch("alpha", **{"a.txt": "work", "z.txt": "more"}) / "link").symlink_to("a.txt")
    before = made.state()
    with pytest.raises(Problem, match="privilege"):
        do(made.store(Unprivileged(made.root.parent / "attic", mounts=(made.project,))), remove)
    assert made.state() == before and link.is_symlink()


def test_sessions_whose_paths_are_too_long_are_named_and_never_taken_for_gone(made, monkeypatch):
    near, far = made.session("near"), made.session("far", text=KEY, cwd="/projects/" + "笔记" * 5)
    monkeypatch.setattr("dshkeep.engine.catalog.longest_path", lambda: len(str(near)) + 20)
    assert made.ids() == {"near"}
    assert not Gc().plan(made.store()).items
    (unreached,) = erase(made.store(), KEY).unreached
    assert (unreached.code, unreached.details["path"]) == ("path-too-long", str(far.parents[1]))
