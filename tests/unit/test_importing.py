"""What an import brings, what it does with an id that is here, and what an undo takes away."""

import hashlib
import json
import random
import shutil
import sys

import pytest

from dshkeep.dsh.log.course import holds, read_course
from dshkeep.engine import unpacked
from dshkeep.errors import Problem
from dshkeep.operations.carry import unpacking
from dshkeep.operations.carry.backup.backup import back_up
from dshkeep.operations.carry.export import Export, export
from dshkeep.operations.carry.importing import Import
from dshkeep.operations.doctor.mv import Move
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns
from tests.support.attachments import attach, send_upload
from tests.support.documents import codes, run
from tests.support.made import CWD, NOW, Made, do, frame, row, snapshot
from tests.support.planners import purge
from tests.support.world import plain_bytes

pytestmark = pytest.mark.usefixtures("repeatable")


@pytest.fixture
def there(tmp_path):
    return Made(tmp_path / "there")


def log_of(made, id):
    (log,) = made.home.sessions.glob(f"*/{id}/session.v4.jsonl.zstd")
    return log


def append(made, id, rows):
    log = log_of(made, id)
    log.write_bytes(log.read_bytes() + frame(*rows(plain_bytes(log).count(b"\n") - 1)))


def say(made, id, text):
    turn, when = plain_bytes(log_of(made, id)).count(b'"turn/start"') + 1, NOW + random.Random(text).randrange(10**9)
    said = {"id": f"m{when}", "role": "user", "source": {"kind": "user"}, "content": [{"type": "text", "text": text}]}
    append(
        made,
        id,
        lambda seq: [
            row("turn/start", seq, when, turn=turn),
            row("user/message", seq + 1, when, **said) | {"surfaceOp": "append"},
            row("turn/end", seq + 2, when, turn=turn, reason={"kind": "completed"}),
        ],
    )


def view(made, id):
    append(made, id, lambda seq: [row("session/end-seed", seq)])


def bring(made, there, *ids, **options):
    return do(made.store(), Import(str(there.root), ids, **options).plan).plan


def why(problems):
    return [problem.code for problem in problems]


def texts(made):
    return b"".join(map(plain_bytes, made.home.sessions.glob("*/*/session.v4.jsonl.zstd")))


def both(made, there, *said):
    for home in (made, there):
        home.session("alpha")
        for text in said:
            say(home, "alpha", text)


def test_a_session_arrives_in_a_new_home_with_all_that_it_needs(made, there, cli):
    there.temp = made.temp
    spill = there.spill("alpha")
    there.session("alpha", cwd=str(there.project), text=f"Full formatted result stored at: {spill}. Use read")
    there.session("child", parent="alpha", cwd=str(there.project))
    there.session("beta")
    attach(there, "alpha", 1)
    upload = send_upload(there, "alpha", "report.pdf").relative_to(there.root)
    there.scratch("alpha", **{"deep/notes.txt": "theirs"})
    there.registry(["beta"], pinned=["alpha"], archived=["beta"])
    there.schedules("alpha")
    (carried := there.root / "dshkeep/carried/alpha/spills" / spill.relative_to(made.temp)).parent.mkdir(parents=True)
    spill.rename(carried)
    shutil.rmtree(made.root)
    made.project.mkdir()
    before = snapshot(there.root, ours=True)

    plan = run(cli, "import", there.root, "--map", f"{there.project}={made.project}")["plan"]
    assert snapshot(there.root, ours=True) == before
    listed = {each["id"]: each for each in run(cli, "ls")}
    assert listed["alpha"]["pinned"] and listed["beta"]["archived"]
    assert listed["child"]["workspace"] == str(made.project)
    (workspace,) = made.read("workspace")["tables"]["workspaces"].values()
    assert (workspace["path"], workspace["sessionIds"]) == (str(made.project), ["alpha"])
    assert json.loads(made.cache("alpha").read_bytes())["record"]["rows"]["title"]["val"] == "title of alpha"
    assert (made.root / upload).stat().st_nlink == 2 and len(list(made.root.glob("attachments/v1/objects/*/*"))) == 1
    assert spill.read_text() == "output of alpha"
    notes = made.project / ".dsh-scratch/alpha/deep/notes.txt"
    assert notes.read_text() == "theirs"
    assert [(each["path"], each["suggestion"], each["count"]) for each in plan["warnings"]] == [(CWD, None, 1)]
    assert "import-schedules-left" in codes(plan["remarks"]) and not (made.home.storages / "schedule.json").exists()

    shutil.rmtree(there.root)
    run(cli, "undo")
    assert not made.ids() and not notes.exists()
    run(cli, "undo", "op-2")
    assert made.ids() == {"alpha", "beta", "child"} and notes.read_text() == "theirs"


def test_the_users_files_stay_and_schedules_come_when_asked_for(made, there):
    there.session("alpha", cwd=str(made.project))
    there.scratch("alpha", **{"notes.txt": "theirs", "linked/more.txt": "more"})
    there.schedules("alpha")
    (folder := made.project / ".dsh-scratch/alpha").mkdir(parents=True)
    (folder / "notes.txt").write_text("mine")
    (folder / "linked").write_text("a file")
    assert why(bring(made, there, schedules=True).remarks) == ["import-file-left"] * 2
    assert list(made.read("schedule")["tables"]["tasks"]) == ["task-alpha"]
    assert b"remind" not in b"".join(snapshot(made.home.state, ours=True).values())
    do(made.store(), Undo(None).plan)
    assert (folder / "notes.txt").read_text() == "mine" and not made.read("schedule")["tables"]["tasks"]


def test_one_that_went_further_comes_forward_and_an_undo_keeps_its_turns_in_the_trash(made, there):
    both(made, there)
    made.project.mkdir()
    do(made.store(), Move(CWD, str(made.project)).plan)
    view(made, "alpha")
    assert not bring(made, there).items
    say(there, "alpha", "further")
    before = (log := log_of(made, "alpha")).read_bytes()
    bring(made, there)
    assert b"further" in plain_bytes(log) and made.store().catalog.by_id["alpha"].cwd == str(made.project)
    view(made, "alpha")
    undone = do(made.store(), Undo(None).plan)
    assert undone.complete and log.read_bytes() == before
    assert {item.kind for item in made.store().trashed()} == {"moved", "unimported"}
    do(made.store(), Undo(undone.operation).plan)
    assert b"further" in plain_bytes(log)


def test_an_undo_leaves_a_session_that_has_gone_on_and_its_subagents(made, there):
    for id, parent in (("alpha", None), ("child", "alpha"), ("beta", None)):
        there.session(id, parent=parent)
    bring(made, there)
    say(made, "alpha", "since")
    assert why(do(made.store(), Undo(None).plan).plan.skipped) == ["used-since"]
    assert made.ids() == {"alpha", "child"}
    with pytest.raises(Problem, match="used-since"):
        do(made.store(), Undo("op-1").plan)
    assert [item.subject.id for item in bring(made, there).items] == ["beta"]


def test_one_that_went_another_way_is_kept_beside_under_one_id(made, there):
    both(made, there)
    say(made, "alpha", "left")
    say(there, "alpha", "right")
    (item,) = bring(made, there).items
    do(made.store(), Undo(None).plan)
    say(there, "alpha", "onward")
    bring(made, there)
    assert made.ids() == {"alpha", item.subject.id}
    assert b"onward" in plain_bytes(log_of(made, item.subject.id)) and b"left" in plain_bytes(log_of(made, "alpha"))


@pytest.mark.parametrize("removal", ["rm", "purge", "turn", "erase"])
def test_what_was_removed_here_returns_only_by_name(made, there, cli, removal):
    both(made, there, "sk-a-leaked-key-0123", "later")
    say(there, "alpha", "further")
    if removal == "erase":
        assert cli("erase", "--yes", typed="sk-a-leaked-key-0123\n").returncode == 0
    else:
        do(made.store(), (RemoveTurns("alpha", (2,)) if removal == "turn" else Remove(("alpha",))).plan)
    if removal in ("purge", "turn"):
        do(made.store(), purge())
    reason = {"turn": "import-turn-deleted", "erase": "import-erased"}.get(removal, "import-deleted")
    assert why(bring(made, there).spared) == why(bring(made, there, "alpha", piped=True).spared) == [reason]
    assert b"leaked" not in texts(made)
    bring(made, there, "alpha")
    assert made.ids() == {"alpha"} and b"leaked" in texts(made) and b"further" in texts(made)


def test_a_named_session_brings_its_subagents_and_no_other(made, there):
    there.rich()
    plan = bring(made, there, "alp")
    assert [item.subject.title for item in plan.items] == ["title of alpha", "title of child"]
    assert made.ids() == {"alpha", "child"}


def test_an_export_and_a_backup_give_the_same_sessions(made, there, cli, tmp_path):
    attach(there.rich(), "beta", 1)
    for command in (("export", *there.ids(), "-o", tmp_path / "all.zip"), ("backup", tmp_path / "backup")):
        assert cli("--home", there.root, *command).returncode == 0
    run(cli, "import", tmp_path / "all.zip")
    assert made.ids() == there.ids() and len(list(made.root.glob("attachments/v1/objects/*/*"))) == 1
    assert not run(cli, "import", tmp_path / "backup")["plan"]["items"]


def test_all_that_an_export_holds_arrives_however_well_it_packs(made, there, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "ANY_EXPANSION_UP_TO", 1 << 20)
    there.session("alpha", cwd=str(there.project))
    there.session("beta", cwd=str(there.project))
    (there.scratch("alpha", **{"run.sh": "true", "disk.img": "\0" * (4 << 20)}) / "run.sh").chmod(0o755)
    there.scratch("beta", **{".env": "private"})
    converted = f"office-kit/outputs/session-{hashlib.sha256(b'alpha').hexdigest()[:24]}/1/report.pdf"
    (there.root / converted).parent.mkdir(parents=True)
    (there.root / converted).write_text("converted")
    export(there.store(), Export(), packed := tmp_path / "all.zip")
    made.project.mkdir()
    with unpacked.keeping():
        assert do(made.store(), Import(str(packed), map=(f"{there.project}={made.project}",)).plan).complete
    assert (made.root / converted).read_text() == "converted"
    scratch = made.project / ".dsh-scratch"
    assert (scratch / ".gitignore").read_text() == "*\n" and (scratch / "alpha/disk.img").stat().st_size == 4 << 20
    if sys.platform != "win32":
        assert [(scratch / name).stat().st_mode & 0o777 for name in ("alpha/run.sh", "beta/.env")] == [0o700, 0o600]


def test_turns_that_only_an_older_log_holds_are_named_and_never_displaced(made, there, tmp_path):
    both(made, there)
    older = made.session("alpha", version=3, days_old=1, text="only here", cached=False)
    assert why(export(made.store(), Export(), tmp_path / "all.zip").incomplete) == ["carry-older-log"]
    for _ in range(2):
        assert why(back_up(made.store(), str(tmp_path / "backup")).unreached) == ["carry-older-log"]
    say(there, "alpha", "further")
    bring(made, there)
    assert b"further" in texts(made) and b"only here" in plain_bytes(older)
    assert do(made.store(), Undo(None).plan).complete
    assert b"further" not in texts(made) and b"only here" in plain_bytes(older)


def test_a_mapping_to_a_missing_folder_names_that_folder(made, there):
    there.session("alpha")
    (warning,) = bring(made, there, map=(f"{CWD}={made.project}",)).warnings
    assert (warning.code, warning.details["target"]) == ("workspace-mapped-nowhere", str(made.project))


def test_what_is_damaged_is_named_and_the_rest_arrives(made, there):
    for id in ("alpha", "broken", "altered"):
        there.session(id)
    there.session("child", parent="broken")
    append(there, "broken", lambda seq: [row("turn/start", seq + 5, turn=9)])
    attach(there, "altered", 1)
    next(there.root.glob("attachments/v1/objects/*/*")).write_bytes(b"other")
    assert sorted(why(bring(made, there).skipped)) == ["import-altered", "import-invalid"]
    assert made.ids() == {"alpha"} and not (made.root / "attachments").exists()


@pytest.mark.parametrize("seed", range(8))
def test_importing_each_way_syncs_two_homes_and_then_settles(made, there, seed):
    chance, homes = random.Random(seed), (made, there)
    both(made, there)
    for step in range(24):
        home, other = chance.sample(homes, 2)
        id, deed = chance.choice(sorted(home.ids())), chance.random()
        if deed < 0.55:
            say(home, id, f"said {seed} {step}")
        elif deed < 0.7:
            view(home, id)
        elif deed < 0.8:
            home.session(f"new-{step}")
        else:
            bring(home, other)
            assert not bring(home, other).items

    def courses(home):
        return [read_course(str(log_of(home, id))) for id in home.ids()]

    said = courses(made) + courses(there)
    bring(made, there)
    bring(there, made)
    assert not bring(made, there).items and not bring(there, made).items
    for home in homes:
        kept = courses(home)
        assert all(any(holds(each, course) for each in kept) for course in said)
        assert all(each in said for each in kept)
