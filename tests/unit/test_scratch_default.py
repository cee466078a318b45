"""What `install` and `uninstall` decide and say about isolation."""

import json
import os

import pytest

from dshkeep.engine import scratch
from dshkeep.operations.install.effects import isolation_after_install
from dshkeep.operations.scratch.isolation import Isolate, isolation
from tests.support.changes import rm
from tests.support.made import do
from tests.support.profiles import run


@pytest.fixture
def default(made, tmp_path):
    (folder := tmp_path / "default-workspace").mkdir()
    registry = {
        "unit": {"name": "workspace", "version": 2},
        "global": {"defaultWorkspaceId": "w"},
        "tables": {"workspaces": {"w": {"path": str(folder), "sessionIds": []}}},
    }
    made.home.storages.mkdir(exist_ok=True)
    (made.home.storages / "workspace.json").write_text(json.dumps(registry))
    return folder


def state(made, afresh=True):
    return isolation_after_install(made.home, afresh=afresh)[1][0].state


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, "default") for name in (".DS_Store", "empty/Thumbs.db", "._x", ".dsh-scratch/a/file")),
        *((name, "default-holds-files") for name in ("AGENTS.md", ".agents/skills/a/SKILL.md", ".env")),
        (".dsh-isolate", "marked"),
    ],
)
def test_only_the_users_own_files_keep_isolation_off(made, default, name, expected):
    (default / name).parent.mkdir(parents=True, exist_ok=True)
    (default / name).touch()
    assert state(made) == expected


def test_a_missing_folder_is_not_taken_for_an_empty_one(made, default):
    default.rmdir()
    assert state(made) == "default-if-empty"


def test_a_second_install_keeps_the_verdict_and_one_after_an_uninstall_judges_anew(made, default, cli):
    assert f"will be isolated: {default}" in cli("install", "--yes").stdout
    (default / "later.md").touch()
    run(made.root, "install")
    assert isolation(made.store(), default).isolated
    run(made.root, "uninstall")
    assert [each.state for each in run(made.root, "install").isolated] == ["default-holds-files"]
    assert not isolation(made.store(), default).isolated


def test_an_upgrade_judges_by_the_files_from_before_the_first_install(made, default):
    made.home.state.mkdir(exist_ok=True)
    scratch.verdict_path(made.home).write_text('{"format":1,"since":1000000}')
    (default / "kept.md").touch()
    assert state(made, afresh=False) == "default"
    scratch.verdict_path(made.home).write_text('{"format":1,"since":99999999999999}')
    assert state(made, afresh=False) == "default-holds-files"


def test_on_again_is_as_before(made, default):
    for on in (False, True):
        do(made.store(), Isolate(str(default), on).plan)
        assert isolation(made.store(), default).isolated == on
    assert os.listdir(default) == []


def test_uninstall_names_the_scratch_folders_and_the_trash(made, cli):
    made.session("other")
    rm(made.rich().with_work(), "other")
    told = cli("uninstall", "--dry-run").stdout
    assert f"(1): {made.project / '.dsh-scratch'}" in told and str(made.home.state / "trash") in told
