"""What a release has stored must open in every later one. The homes here are never regenerated."""

import json
import re
import shutil
from hashlib import sha256

import pytest

from rig import logs
from tests.support.made import snapshot
from tests.support.places import HOMES

ALL_KINDS = HOMES / "dshkeep-format-1-all-kinds"
FORMAT_1_KINDS = {
    "attachment",
    "copies",
    "files",
    "freed",
    "generations",
    "moved",
    "offload",
    "placed",
    "repair",
    "resized",
    "scratch",
    "session",
    "source-file",
    "spills",
    "temp",
    "turns",
    "unused",
    "vacant",
}
# The first operation is a purge, and the last removed an empty folder. Neither can be undone.
PURGE, *UNDOABLE, INTERRUPTED = (f"op-{number}" for number in range(1, 17))
# A path that dshkeep recorded. DSH's JSON has a space after each colon, and a `cwd` must match its log's header.
RECORDED_ROOT = re.compile(rb'(?<=[:\[]")(?<!"cwd":")/home/user/demo')


def logs_in(home):
    return {path.relative_to(home): data for path, data in snapshot(home / "sessions").items() if ".jsonl" in path.name}


def test_a_format_1_trash_and_journal_are_recovered_and_restored(made, cli):
    shutil.copytree(HOMES / "dshkeep-format-1", made.root, dirs_exist_ok=True)
    history = cli("history", "--json").document
    assert [entry["verb"] for entry in history] == ["rm", "turn-rm", "rm"]
    assert not list(made.root.glob("dshkeep/journal/*"))
    for _ in history:
        assert cli("undo", "--yes", "--json").document["applied"]
    assert cli("trash", "ls", "--json").document == []
    assert logs_in(made.root) == logs_in(HOMES / "0.2.1rc2")


@pytest.fixture
def site(made):
    """The folder that stands for /home/user/demo: the home with all kinds, and what lay beside it."""
    site = made.root.parent.resolve()
    shutil.copytree(ALL_KINDS, made.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("beside"))
    shutil.copytree(ALL_KINDS / "beside", site, dirs_exist_ok=True, ignore=shutil.ignore_patterns("before.json"))
    made.temp = site / "tmp"
    (site / "shop").mkdir()
    (made.root / "sessions/--home-user-old--").mkdir()
    (made.root / "dshkeep").chmod(0o700)
    here = json.dumps(site.as_posix())[1:-1].encode()
    for path in made.root.glob("dshkeep/**/*.json"):
        path.write_bytes(RECORDED_ROOT.sub(lambda _: here, path.read_bytes()))
    return site


def read_json(path):
    return json.loads(path.read_bytes())


def frozen_items():
    manifests = ALL_KINDS.glob("dshkeep/trash/*/manifest.json")
    return [item for manifest in manifests for item in read_json(manifest)["items"]]


def change(cli, *arguments):
    result = cli(*arguments, "--yes", "--json")
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.document["applied"]
    assert result.document["plan"]["skipped"] == result.document["unreached"] == result.document["pending"] == []


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_the_frozen_trash_holds_every_kind_of_format_1_item():
    assert {item["kind"] for item in frozen_items()} == FORMAT_1_KINDS


def test_every_format_1_item_and_operation_is_listed(site, cli):
    # Recovery finishes the interrupted operation, and with that its item leaves the trash.
    items = [item for item in frozen_items() if item["kind"] != "vacant"]
    listed = cli("trash", "ls", "--json").document
    assert {each["item"]: (each["content"], each["id"], each["bytes"]) for each in listed} == {
        item["key"]: (item["kind"], item["subject"]["id"], sum(part["size"] for part in item.get("parts", ())))
        for item in items
    }
    states = {PURGE: "permanent", **dict.fromkeys(UNDOABLE, "undoable"), INTERRUPTED: "permanent"}
    states["op-2"] = "blocked"  # Until the later changes are undone.
    assert cli("undo", "op-2", "--dry-run").returncode == 1
    assert {entry["id"]: entry["state"] for entry in cli("history", "--json").document} == states
    for command, names in ((("trash", "ls"), [item["key"] for item in items]), (("history",), states)):
        result = cli(*command)
        assert (result.returncode, result.stderr) == (0, "")
        assert set(names) <= set(result.stdout.split())


def test_format_1_pending_edits_are_made_by_the_next_command(site, cli):
    home, pending = site / "home", read_json(ALL_KINDS / "dshkeep/pending.json")
    (deleted,), (shortened,) = pending["marks"]["storages"], pending["caches"]
    ((parent, (child,)),) = pending["listings"].items()
    (log,) = home.glob(f"sessions/*/{parent}/*.zstd")
    cache = home / f"storages/session_projcache/sessions/{shortened}.json"
    # As the DSH that was running might have written it back from memory.
    stale = read_json(cache)
    stale["record"]["rows"]["turnOutline"] = {"ver": 1, "seq": 0, "val": "a deleted prompt"}
    cache.write_text(json.dumps(stale))

    def traces():
        return [
            deleted.encode() in (home / "storages/workspace.json").read_bytes(),
            any(row["type"] == "subagent/catalog" and row["data"]["childId"] == child for row in logs.rows(log)),
            b"a deleted prompt" in cache.read_bytes(),
        ]

    assert traces() == [True, True, True]
    assert cli("ls").returncode == 0
    assert traces() == [False, False, False]


def test_undoing_every_format_1_operation_brings_every_file_back(site, cli):
    for operation in reversed(UNDOABLE):
        change(cli, "undo", operation)
    change(cli, "trash", "restore", PURGE)  # The attachment that it freed.
    assert cli("trash", "ls", "--json").document == []
    assert not files_in(site / "home/dshkeep/trash")

    before = read_json(ALL_KINDS / "beside/before.json")
    theirs = {name for name in files_in(site) if not name.startswith("home/dshkeep/")}
    assert theirs == {*before["files"], *before["logs"], *before["stores"], *before["caches"]}
    assert {name: sha256((site / name).read_bytes()).hexdigest() for name in before["files"]} == before["files"]
    assert {name: read_json(site / name) for name in before["stores"]} == before["stores"]
    for name, was in before["logs"].items():
        lines = b"".join(logs.frames(site / name)).splitlines()
        assert sha256(b"\n".join(lines[: was["lines"]])).hexdigest() == was["sha256"], name
        assert all(json.loads(line)["type"].startswith("plugin:dshkeep/") for line in lines[was["lines"] :]), name
    for name, was in before["caches"].items():
        record = read_json(site / name)["record"]
        assert {"identity": record["identity"], "title": record["rows"]["title"]["val"]} == was
    folders = cli("scratch", "status", "--workspace", site / "fenced", "--json").document["folders"]
    assert sorted(folder["id"] for folder in folders) == before["scratch"]


def test_a_trash_of_every_format_1_kind_is_purged_whole(site, cli):
    sessions = {session["id"] for session in cli("ls", "--json").document}
    project = snapshot(site / "fenced", ours=True)
    change(cli, "trash", "purge", "--all")
    assert cli("trash", "ls", "--json").document == []
    assert not files_in(site / "home/dshkeep/trash")
    assert {session["id"] for session in cli("ls", "--json").document} == sessions
    assert snapshot(site / "fenced", ours=True) == project
