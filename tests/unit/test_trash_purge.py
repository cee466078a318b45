"""A purge that exits 0 has left nothing but copies in other sessions, each named. Otherwise it names what is left."""

import json
import os
import shutil
import uuid

import pytest

from dshkeep.engine.disk import Disk
from dshkeep.operations.sessions.rm import Remove
from tests.support.attachments import attachment, citing
from tests.support.documents import codes, run
from tests.support.machine import posix_only
from tests.support.made import CWD, Made, do, frame, row
from tests.support.rows import append, turn
from tests.support.world import plain_bytes

SAID = "the vault opens with swordfish"


def holding(made, text=SAID):
    files = (path for path in made.root.parent.rglob("*") if path.is_file())
    return {path for path in files if text.encode() in plain_bytes(path)}


@pytest.fixture
def log(made):
    made.session("bystander", days_old=1)
    return made.session("alpha", SAID, text=SAID)


def purge(cli, status=0):
    return run(cli, "rm", "alpha", "--purge", status=status)


@pytest.mark.parametrize("damage", ["lost header", "loose log"])
def test_what_doctor_trashed_goes_with_its_session(made, log, cli, damage):
    if damage == "lost header":
        log.write_bytes(log.read_bytes()[log.read_bytes().index(b"\x28\xb5\x2f\xfd", 1) :])
    else:
        shutil.move(log, log.parents[1] / log.name), shutil.rmtree(log.parent)
    run(cli, "doctor", "--fix")
    purge(cli)
    assert holding(made) == set()


def test_a_namesake_in_the_trash_keeps_its_own_items(made, cli):
    made.session("alpha", text=SAID, days_old=9)
    run(cli, "turn", "rm", "alpha", "1"), run(cli, "rm", "alpha")
    made.session("alpha", text="another session altogether")
    purge(cli)
    run(cli, "trash", "restore", "op-2"), run(cli, "undo", "op-1")
    assert holding(made)


def test_the_projects_own_files_stay_in_the_trash_without_the_title(made, log, cli):
    made.with_work()
    run(cli, "scratch", "keep", "alpha", "--overwrite")
    purge(cli)
    assert holding(made) == set() and SAID not in cli("history").stdout
    assert holding(made, "first")


@pytest.mark.parametrize(
    "name", ["alpha.sync-conflict-20270101-ABC.json", "alpha (conflicted copy).json", "alpha-LAPTOP.json", "copy"]
)
def test_a_copy_of_the_cache_goes_under_any_name_and_returns(made, log, cli, name):
    shutil.copy(made.cache("alpha"), made.home.caches / name)
    shutil.copy(log, log.parents[1] / "saved.bin")
    shutil.copy(made.cache("alpha"), made.home.storages / name)
    before = made.state()
    run(cli, "rm", "alpha"), run(cli, "undo")
    assert made.state() == before
    purge(cli)
    assert holding(made) == set() and made.cache("bystander").exists()


COPIES = {
    "log": lambda made, log: log.read_bytes(),
    "cache": lambda made, log: made.cache("alpha").read_bytes().replace(SAID.encode(), b"?"),
    "spill": lambda made, log: made.spill("alpha").write_text("x" * 99) and b"x" * 99,
    "words": lambda made, log: f"I wrote: {SAID}.".encode(),
}


@pytest.mark.parametrize("copied", COPIES)
def test_a_copy_that_is_not_ours_to_remove_is_named_and_kept(made, log, cli, copied):
    (copy := made.root / "backup" / "mine").parent.mkdir()
    copy.write_bytes(content := COPIES[copied](made, log))
    (left,) = purge(cli, status=1)["unreached"]
    assert (left["code"], left["id"], left["path"]) == ("file-mentions", "alpha", str(copy))
    assert copy.read_bytes() == content and SAID not in json.dumps(left)


def test_a_copy_in_another_sessions_folder_is_not_taken_for_that_sessions(made, log, cli):
    copy = shutil.copy(log, log.parents[1] / "bystander" / "old.zstd")
    assert [each["path"] for each in purge(cli, status=1)["unreached"]] == [str(copy)]


@pytest.mark.parametrize("others", [0, 12])
def test_a_session_that_mentions_it_is_named_before_and_after(made, log, cli, others):
    recalled = turn(2, 4, "what was it?")
    recalled[1]["data"]["source"] = {"kind": "session-reference", "references": [{"sessionId": "alpha"}]}
    append(made.session("asker", days_old=1), recalled)
    more = [f"more{number}" for number in range(others) if made.session(f"more{number}", days_old=2)]
    result = run(cli, "rm", "alpha", *more, "--purge")
    assert [(each["id"], each["relation"]) for each in result["plan"]["copies"]] == [("asker", "reference")]
    assert [each["id"] for each in result["copies"]] == ["asker"]


def test_a_session_into_which_the_text_was_pasted_is_named_afterwards(made, log, cli):
    made.session("pasted", text=f"Earlier I said {SAID}", days_old=1)
    result = cli("rm", "alpha", "--purge", "--yes")
    assert result.returncode == 0 and "lives on in:\n  pasted  title of pasted  same text" in result.stdout


def test_a_turn_that_was_typed_again_is_no_failure(made, cli):
    append(made.session("alpha", text=SAID), turn(2, 4, SAID + " again"))
    run(cli, "turn", "rm", "alpha", "1")
    assert [each["id"] for each in run(cli, "trash", "purge", "--all")["copies"]] == ["alpha"]


def test_the_schedule_that_a_turn_made_is_named(made, cli):
    key = f"schedule-{uuid.uuid4()}"
    made_it = turn(2, 4, "remind me", *tool_call(f"Created {key}"))
    append(made.session("alpha"), made_it)
    made.write("schedule", 1, None, {"tasks": {key: {"sessionId": "alpha", "record": {"prompt": "water"}}}})
    assert codes(run(cli, "turn", "rm", "alpha", "2")["plan"]["remarks"]) == ["schedules-stay"]
    (left,) = run(cli, "trash", "purge", "--all", status=1)["unreached"]
    assert (left["code"], left["schedule"]) == ("schedule-has-text", key)


def tool_call(answer):
    place, call = {"turn": 2, "step": 1}, {"name": "tool", "arguments": "{}"}
    asking = {"id": "a", "role": "assistant", "source": {"kind": "model"}}
    asking["content"] = [{"type": "tool-call", "id": "c", **call}]
    result = {"id": "r", "role": "tool", "toolCallId": "c", "source": {"kind": "tool", "callId": "c"}}
    result["content"] = [{"type": "text", "text": answer}]
    return [
        row("step/start", 0, **place),
        row("assistant/message", 0, **place, message=asking, stream=[]) | {"surfaceOp": "append"},
        row("tool/call", 0, **place, callId="c", **call),
        row("tool/result", 0, **place, message=result) | {"surfaceOp": "append"},
        row("step/end", 0, **place),
    ]


def test_a_copy_of_the_log_with_later_turns_outlives_the_purge_of_a_turn_and_is_named(made, log, cli):
    longer = log.with_name("session.v4.jsonl.sync-conflict-1.zstd")
    longer.write_bytes(log.read_bytes() + frame(*turn(2, 4, "only here", time=7)))
    assert "copy-has-own-turns" in codes(run(cli, "turn", "rm", "alpha", "1")["plan"]["remarks"])
    assert [each["path"] for each in run(cli, "trash", "purge", "--all", status=1)["unreached"]] == [str(longer)]
    assert holding(made, "only here") == {longer}


@pytest.mark.parametrize("away", ["renamed", "unmounted"])
def test_a_scratch_folder_that_cannot_be_seen_is_named_and_keeps_its_record(made, log, cli, away):
    folder = made.scratch("alpha", notes=SAID)
    made.project.rename(elsewhere := made.project.with_name("elsewhere"))
    if away == "unmounted":
        made.project.mkdir()
    result = purge(cli, status=1)
    assert "scratch-unseen" in codes(result["plan"]["remarks"])
    assert [(each["code"], each["path"]) for each in result["unreached"]] == [("scratch-remains", str(folder))]
    shutil.rmtree(made.project, ignore_errors=True), elsewhere.rename(made.project)
    assert cli("scratch", "status", "--workspace", made.project, "--json").document["folders"][0]["gone"]


def test_a_moved_home_still_owns_its_scratch_folders_and_a_copy_does_not(made, log, cli, tmp_path):
    folder = made.scratch("alpha", notes=SAID)
    shutil.copytree(made.root, tmp_path / "copy")
    assert cli("--home", tmp_path / "copy", "rm", "alpha", "--purge", "--yes").returncode == 0
    assert folder.exists()
    made.root.rename(tmp_path / "moved")
    assert cli("rm", "alpha", "--purge", "--yes", DSH_HOME=str(tmp_path / "moved")).returncode == 0
    assert holding(made) == set()


def test_an_attachment_that_must_stay_is_named_by_its_user_or_as_left(made, cli):
    shared, own = attachment(made, b"shared by two sessions"), attachment(made, b"used by one session only")
    append(made.session("alpha"), [row("plugin:demo/files", 4, ids=citing(shared, own)) | {"ignorable": True}])
    made.session("beta", text=citing(shared))
    made.session("unreadable").write_bytes(b"junk")
    result = purge(cli, status=1)
    assert [(each["id"], each["relation"]) for each in result["copies"]] == [("beta", "shared")]
    assert [(each["code"], each["path"]) for each in result["unreached"]] == [("attachment-remains", str(own))]


@pytest.mark.parametrize("purged", [False, True])
def test_a_file_that_did_not_go_raises_the_alarm(made, log, purged):
    class Forgetful(Disk):
        """Says that it has moved the cache, or removed the log, and has not."""

        def move(self, source, target):
            return None if source == made.cache("alpha") and not purged else super().move(source, target)

        def remove(self, path):
            return None if purged and path.name.endswith("-alpha") else super().remove(path)

    outcome = do(made.store(Forgetful()), Remove(("alpha",), purge=purged).plan)
    assert not outcome.complete and "still-there" in [problem.code for problem in outcome.unreached]


@pytest.mark.parametrize("by", ["mv", "doctor"])
def test_other_files_in_a_sessions_folder_move_with_it(tmp_path, cli, by):
    made = Made(tmp_path)
    folder = made.session("alpha").parent
    (folder / "drafts/old").mkdir(parents=True)
    theirs = {"notes.md": b"mine", "drafts/old/a.txt": b"nested", "session.v4.jsonl.sync-conflict-1.zstd": b"longer"}
    for name, content in theirs.items():
        (folder / name).write_bytes(content)
    if by == "doctor":
        folder.rename(folder.with_name("renamed"))
    before = made.state()
    command = ("mv", CWD, tmp_path) if by == "mv" else ("doctor", "--fix")
    run(cli, *command), run(cli, "undo")
    assert made.state() == before and len(list(made.home.sessions.glob("*/*"))) == 1
    run(cli, *command), run(cli, "trash", "purge", "--all")
    (moved,) = made.home.sessions.glob("*/alpha")
    assert {name: (moved / name).read_bytes() for name in theirs} == theirs


def test_undoing_a_move_never_drops_what_was_added_to_such_a_file(made, log, cli, tmp_path):
    (log.parent / "notes.md").write_text("mine\n")
    run(cli, "mv", CWD, tmp_path)
    (notes,) = made.home.sessions.glob("*/alpha/notes.md")
    notes.write_text("mine\nand more\n")
    cli("undo", "--yes")
    assert holding(made, "and more")


@posix_only
def test_a_link_in_the_folder_stops_the_move(made, log, cli, tmp_path):
    os.symlink(tmp_path, log.parent / "link")
    assert run(cli, "mv", CWD, tmp_path, status=1)["error"]["code"] == "folder-has-link"


@pytest.mark.parametrize(("key", "left"), [("attachmentId", ["attachments-unseen"]), ("dockerImage", [])])
def test_attachments_that_cannot_be_seen_are_not_taken_for_gone(made, log, cli, key, left):
    append(log, [row("plugin:demo/files", 4, **{key: f"sha256:{'a' * 64}"}) | {"ignorable": True}])
    assert codes(purge(cli, status=len(left))["unreached"]) == left


def test_a_copy_of_the_caches_that_sessions_share_stays_and_is_named(made, log, cli):
    made.session("beta", "the words of beta", days_old=1)
    records = {id: json.loads(made.cache(id).read_bytes())["record"] for id in ("alpha", "beta")}
    made.write("session_projcache", 3, None, {"sessions": records})
    shared = made.home.storages / "session_projcache.json"
    copy = shutil.copy(shared, shared.with_stem("session_projcache (conflicted copy)"))
    before = copy.read_bytes()
    assert [each["path"] for each in purge(cli, status=1)["unreached"]] == [str(copy)]
    assert copy.read_bytes() == before
    assert cli("erase", "--yes", typed="the words of beta").returncode == 0
    assert copy.read_bytes() == before.replace(b"the words of beta", b"[erased]")


def erase(cli, status):
    result = cli("erase", "--yes", "--json", typed="swordfish-42")
    assert result.returncode == status, result.stdout
    return codes(result.document["unreached"])


@pytest.mark.parametrize("form", ["gztar", "zip"])
def test_an_archive_of_the_session_in_the_home_is_named(made, log, cli, tmp_path, form):
    shutil.move(shutil.make_archive(tmp_path / "backup", form, made.root, "sessions"), made.root)
    assert erase(cli, 1) == ["erase-archive"]
    assert codes(purge(cli, status=1)["unreached"]) == ["file-mentions"]


def test_a_temp_folder_that_a_log_names_and_that_is_missing_is_not_taken_for_empty(made, cli, tmp_path):
    spill = tmp_path / "unmounted/dsh-spill-AbC123/session-0123456789ab/0123456789ab-bash.txt"
    made.session("alpha", text=f"Full formatted result stored at: {spill}. Use read.")
    assert erase(cli, 1) == ["erase-unseen"]
    assert codes(purge(cli, status=1)["unreached"]) == ["temp-unseen"]


@pytest.mark.parametrize(("key", "left"), [("attachmentId", ["erase-unseen"]), ("dockerImage", [])])
def test_an_erase_is_not_done_while_uploads_cannot_be_seen(made, log, cli, key, left):
    append(log, [row("plugin:demo/files", 4, **{key: f"sha256:{'a' * 64}"}) | {"ignorable": True}])
    assert erase(cli, len(left)) == left


def test_an_erase_names_an_upload_in_utf_16(made, cli):
    made.session("alpha", text=citing(attachment(made, "PASSWORD=swordfish-42".encode("utf-16"), "file-objects")))
    assert erase(cli, 1)


def test_what_a_purged_turn_wrote_in_the_scratch_folder_is_named(made, log, cli):
    made.scratch("alpha", notes=SAID)
    run(cli, "turn", "rm", "alpha", "1")
    assert [each["relation"] for each in run(cli, "trash", "purge", "--all")["copies"]] == ["written"]


def test_a_copy_of_the_list_of_workspaces_is_no_alarm(made, log, cli):
    made.registry(["alpha"])
    shutil.copy(made.home.storages / "workspace.json", made.home.storages / "workspace.sync-conflict-1.json")
    purge(cli)


def test_a_parent_that_repeats_a_purged_turn_of_its_subagent_is_named_however_much_else_goes(made, cli):
    others = [f"other-{number}" for number in range(12)]
    for id in others:
        made.session(id, text=f"something else, in {id}")
    made.session("parent", text=SAID)
    append(made.session("child", parent="parent"), turn(2, 4, SAID))
    run(cli, "rm", *others)
    run(cli, "turn", "rm", "child", "2")
    assert [each["id"] for each in run(cli, "trash", "purge", "--all")["copies"]] == ["parent"]
