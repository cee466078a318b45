"""A kind of trash item says what happens to it, and a newer dshkeep's kind is left for that version."""

import json
import subprocess
import sys
from pathlib import Path

from dshkeep.engine import kinds
from dshkeep.present import items
from tests.support.documents import codes, run
from tests.support.made import snapshot


def test_mypy_rejects_a_kind_that_leaves_an_answer_out(tmp_path):
    answers = ["on_purge=OnPurge.ROWS", "on_search=OnSearch.ROWS", "on_restore=OnRestore.NEVER", "on_erase=OnErase.ALL"]
    rows = [", ".join(each for each in answers if each != missing) for missing in (None, *answers)]
    added = "".join(f'    NEW_{number} = Handling("new-{number}", {row})\n' for number, row in enumerate(rows))
    (tmp_path / "kinds.py").write_text(Path(kinds.__file__).read_text("utf-8") + added, "utf-8")
    said = subprocess.run([sys.executable, "-m", "mypy", "kinds.py"], cwd=tmp_path, capture_output=True, text=True)
    errors = [line.split('"')[1] for line in said.stdout.splitlines() if "error:" in line]
    assert errors == ["on_purge", "on_search", "on_restore", "on_erase"]


def test_every_kind_has_a_name():
    assert items._NAMES.keys() == set(kinds.Kind)


def test_an_unknown_kind_is_listed_and_searched_but_neither_restored_nor_purged(made, cli):
    made.session("alpha", text="only in alpha")
    made.session("beta")
    made.session("gamma")
    run(cli, "rm", "alpha", "beta")
    manifest = made.home.state / "trash/op-1/manifest.json"
    stored = json.loads(manifest.read_bytes())
    newer = next(item for item in stored["items"] if item["subject"]["id"] == "alpha")
    newer |= {"kind": "bundle", "edit": {"more": [1]}}
    manifest.write_text(json.dumps(stored))
    files = snapshot(folder := manifest.parent / newer["parts"][0]["slot"], ours=True)

    listed = {each["id"]: each["content"] for each in cli("trash", "ls", "--json").document}
    assert listed == {"alpha": "bundle", "beta": "session"}
    assert "bundle" in cli("trash", "ls").stdout
    assert [entry["state"] for entry in cli("history", "--json").document] == ["blocked"]
    assert {hit["id"] for hit in run(cli, "search", "only in alpha", "--trash")} == {"alpha"}
    for command in (("undo",), ("trash", "restore", "alpha")):
        assert run(cli, *command, status=1)["error"]["code"] == "newer-item"
    assert codes(run(cli, "trash", "purge", "--all", status=1)["plan"]["skipped"]) == ["newer-item"]
    assert json.loads(manifest.read_bytes())["items"] == [newer]
    assert files and snapshot(folder, ours=True) == files
