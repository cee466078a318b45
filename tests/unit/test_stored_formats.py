"""What a release has stored must open in every later one. The home here is never regenerated."""

import shutil
from pathlib import Path

from tests.unit.made import snapshot

HOMES = Path(__file__).parents[1] / "homes"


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
