import os

import pytest

from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.carry.mapping import PathMap, absolute_here, suggestion
from dshkeep.operations.doctor.mv import Move
from tests.support.changes import rm, undo
from tests.support.made import CWD, do

posix = pytest.mark.skipif(os.name == "nt", reason="its new paths are POSIX's")


@posix
@pytest.mark.parametrize(
    ("typed", "path", "expected"),
    [
        (["/a/=/n/"], "/a/b", "/n/b"),
        (["/a=/n"], "/ab", "/ab"),
        (["/a=/n"], "/A/b", "/A/b"),
        (["/=/n"], "/a", "/n/a"),
        (["/a=/n", "/a/b=/m"], "/a/b/c", "/m/c"),
        (["/a=/n"], "/a/x\\y", "/n/x\\y"),
        (["c:/users/ANN/=/n"], "C:\\Users\\Ann\\My App", "/n/My App"),
        (["C:=/n"], "\\\\?\\c:\\x", "/n/x"),
        (["\\\\Server\\share=/n"], "\\\\server\\share\\x", "/n/x"),
        (["/a=1=/n=2"], "/a=1/b", "/n=2/b"),
        (["/a=D:\\n"], "/a/b", "/mnt/d/n/b"),
    ],
)
def test_the_longest_prefix_of_whole_names_is_replaced(typed, path, expected):
    assert PathMap.parse(typed)(path) == expected


@pytest.mark.parametrize("typed", ["/a", "=/b", "/a=", "/a=/b=/c"])
def test_a_mapping_that_is_not_clear_is_refused(typed):
    with pytest.raises(BadUsage):
        PathMap.parse([typed])


@posix
def test_a_missing_workspace_gets_the_likeliest_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "me"))
    for name in ("me/app", "me/src/app", "data/site"):
        (tmp_path / name).mkdir(parents=True)
    assert suggestion("C:\\Users\\ann\\src\\app") == str(tmp_path / "me/src/app")
    assert suggestion("/Users/ann/site", [str(tmp_path / "data/other")]) == str(tmp_path / "data/site")
    assert suggestion("/Users/ann/unheard-of") is None
    assert absolute_here("\\\\wsl.localhost\\Ubuntu\\home\\ann") == "/home/ann"


def workspaces(made):
    registry = made.read("workspace")
    records = [registry["tables"]["workspaces"][id] for id in registry["global"]["workspaceIds"]]
    return {each["path"]: each["sessionIds"] for each in records}


@pytest.fixture
def projects(made):
    places = {"alpha": CWD, "beta": "/projects/gone", "gamma": "/projects/src/app", "delta": "/projects-too"}
    for id, cwd in places.items():
        made.session(id, cwd=cwd)
    records = {id: {"path": cwd, "title": f"My {id}", "sessionIds": [id]} for id, cwd in places.items()}
    state = {"workspaceIds": list(places), "archivedSessionIds": [], "pinnedSessionIds": []}
    made.write("workspace", 2, state, {"workspaces": records})
    for name in ("demo", "src/app"):
        (made.project / name).mkdir(parents=True)


@posix
def test_mv_takes_a_prefix_and_neither_it_nor_its_undo_leaves_an_empty_workspace(made, projects):
    before, request = made.state(), Move("/projects/", str(made.project))
    assert [each.details["path"] for each in request.plan(made.store()).remarks] == ["/projects/gone"]
    do(made.store(), request.plan)
    moved = {str(made.project / "demo"): ["alpha"], str(made.project / "src/app"): ["gamma"]}
    assert workspaces(made) == moved | {"/projects/gone": ["beta"], "/projects-too": ["delta"]}
    with pytest.raises(Problem, match="workspace-stays"):
        request.plan(made.store())
    undo(made)
    assert made.state() == before


def test_mv_keeps_the_workspace_of_a_session_in_the_trash(made):
    made.project.mkdir()
    made.session("alpha")
    made.session("beta")
    made.registry(["alpha", "beta"])
    rm(made, "beta")
    do(made.store(), Move(CWD, str(made.project)).plan)
    assert workspaces(made) == {str(made.project): ["alpha"], CWD: []}
