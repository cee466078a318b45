"""An erase in homes as people have them: scratch folders, uploads, stray copies, and a history to undo."""

import hashlib
import json
import os
import shutil
import stat
import zlib

import pytest

from dshkeep.dsh.lock import lock_session
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.engine.journal import MOVING, Operation
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.erase.erase import Erasure
from rig import logs
from tests.support.changes import erase
from tests.support.machine import posix_only
from tests.support.made import CWD, NOW, frame, row, snapshot
from tests.support.secrets import KEY, holding, transcript


def run(cli, *arguments, typed=""):
    result = cli(*arguments, "--yes", "--json", typed=typed)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.document


def left(made):
    return [(each.code, each.details.get("path")) for each in erase(made.store(), KEY).unreached]


def upload(made, name, content):
    """Stores it as DSH does, and returns the block that cites it."""
    sha256, root = hashlib.sha256(content).hexdigest(), made.root / "attachments/v1"
    stored, named = root / "file-objects" / sha256[:2] / sha256, root / "files" / sha256[:2] / sha256 / name
    for path in (stored, named):
        path.parent.mkdir(parents=True, exist_ok=True)
    stored.write_bytes(content)
    os.link(stored, named)
    os.utime(stored, (0, 0))
    return {"type": "file", "attachment": {"attachmentId": f"sha256:{sha256}", "name": name, "bytes": len(content)}}


def with_blocks(log, *blocks):
    header, *rows = map(json.loads, b"".join(logs.frames(log)).splitlines())
    rows[1]["data"]["content"] += blocks
    log.write_bytes(frame(header) + frame(*rows))
    return log


def cited_content(made, log):
    """What the model would read at the path that it is given."""
    cited = json.loads(b"".join(logs.frames(log)).splitlines()[2])["data"]["content"][-1]["attachment"]
    sha256 = cited["attachmentId"].removeprefix("sha256:")
    content = (made.root / "attachments/v1/files" / sha256[:2] / sha256 / cited["name"]).read_bytes()
    assert (hashlib.sha256(content).hexdigest(), len(content)) == (sha256, cited["bytes"])
    assert (made.root / "attachments/v1/file-objects" / sha256[:2] / sha256).read_bytes() == content
    return content


def test_a_match_that_appears_after_the_plan_refuses_it(made):
    made.session("first", text=KEY)
    plan = (erasure := Erasure(made.store(), [KEY])).plan()
    made.session("second", text=KEY)
    before = made.state()
    with pytest.raises(Problem, match="stale-plan"):
        erasure.apply(plan.digest)
    assert made.state() == before


def test_the_digest_is_the_same_whatever_the_string(made):
    made.session("both", text=f"{KEY} {KEY[::-1]}")
    assert Erasure(made.store(), [KEY]).plan().digest == Erasure(made.store(), [KEY[::-1]]).plan().digest


def test_it_is_refused_in_the_sandbox(made, monkeypatch):
    made.session("leaky", text=KEY)
    monkeypatch.setattr(Hosts, "is_sandboxed", True)
    with pytest.raises(Problem, match="sandboxed"):
        erase(made.store(), KEY)


def test_an_unfinished_operation_holds_up_only_its_own_sessions(made, monkeypatch):
    stuck, _ = made.session("stuck", text=KEY), made.session("free", text=KEY)
    operation = Operation("op-1", "rm", NOW, ["stuck"], 0, [], [], [], "sessions", "storages")
    made.store().journal.begin(operation, MOVING)
    monkeypatch.setattr("dshkeep.engine.apply.settle_journal", lambda store: [])
    assert left(made) == [("erase-after-unfinished", None)]
    assert holding(made) == [stuck]


@posix_only
def test_scratch_files_are_listed_first_and_the_project_s_own_never_change(made, cli):
    made.session("worker", text=KEY)
    folder = made.scratch("worker", **{"run.sh": f"export K={KEY}\r\n"})
    (folder / "run.sh").chmod(0o750)
    (own := made.project / "src" / "own.env").parent.mkdir()
    own.write_text(KEY)
    os.link(own, folder / "hard")
    (folder / "soft").symlink_to(own)
    (folder / "sources").symlink_to(own.parent)
    places = run(cli, "erase", typed=KEY)["plan"]["places"]
    assert [os.path.basename(each["path"]) for each in places] == ["hard", "run.sh", "session.v4.jsonl.zstd"]
    assert (own.read_text(), (folder / "hard").read_text(), (folder / "soft").is_symlink()) == (KEY, "[erased]", True)
    assert (folder / "run.sh").read_bytes() == b"export K=[erased]\r\n"
    assert stat.S_IMODE((folder / "run.sh").stat().st_mode) == 0o750


def test_the_files_of_a_session_that_may_be_at_work_are_skipped_and_named(made):
    release = lock_session(str(made.session("open").parent))
    files = made.spill("open"), made.scratch("open", out="") / "out"
    for file in files:
        file.write_text(KEY)
    (skipped,) = erase(made.store(), KEY).unreached
    release()
    assert (skipped.details["id"], set(skipped.details["paths"])) == ("open", set(map(str, files)))
    assert [file.read_text() for file in files] == [KEY, KEY]


def test_a_scratch_folder_that_cannot_be_seen_is_named(made):
    made.session("worker")
    folder = made.scratch("worker", out=KEY)
    made.project.rename(made.project.with_name("renamed"))
    assert left(made) == [("erase-scratch-unseen", str(folder))]


@pytest.mark.parametrize("name", ["config.json", "session.jsonl"])
def test_in_a_user_s_file_in_the_trash_only_the_string_changes(made, cli, name):
    text = '{ "key":   "%s",\n\t"n": 1.50 }'
    made.session("worker")
    made.scratch("worker", **{name: "new"})
    (made.project / name).write_text(text % KEY)
    run(cli, "scratch", "keep", "worker", "--overwrite")
    run(cli, "erase", typed=KEY)
    run(cli, "undo", "op-1")
    assert (made.project / name).read_text() == text % "[erased]"


@pytest.mark.parametrize(("name", "content"), [("prod.env", f"K={KEY}"), (f"{KEY}.txt", "text"), (KEY, KEY)])
def test_every_log_follows_a_cleaned_upload(made, cli, name, content):
    block = upload(made, name, content.encode())
    live, trashed = (with_blocks(made.session(id), block) for id in ("live", "trashed"))
    run(cli, "rm", "trashed")
    assert run(cli, "erase", typed=KEY)["plan"]["places"][0]["kind"] == "upload"
    assert holding(made) == []
    run(cli, "undo", "op-1")
    assert cited_content(made, live) == cited_content(made, trashed) == content.replace(KEY, "[erased]").encode()


def test_an_upload_stays_for_a_session_that_cannot_follow_it_yet(made):
    block = upload(made, "prod.env", KEY.encode())
    idle, held = (with_blocks(made.session(id), block) for id in ("idle", "held"))
    release = lock_session(str(held.parent))
    assert {code for code, _ in left(made)} == {"session-live", "erase-upload-waits"}
    release()
    assert (cited_content(made, idle), cited_content(made, held)) == (b"[erased]", KEY.encode())
    assert left(made) == holding(made) == [] and cited_content(made, held) == b"[erased]"


def test_an_upload_in_the_trash_returns_cleaned_under_its_new_hash(made, cli):
    made.session("bystander")
    upload(made, "prod.env", KEY.encode())
    run(cli, "gc")
    run(cli, "erase", typed=KEY)
    run(cli, "undo", "op-1")
    sha256 = hashlib.sha256(b"[erased]").hexdigest()
    stored = {path.name: content for path, content in snapshot(made.root / "attachments").items()}
    assert stored == {sha256: b"[erased]", "prod.env": b"[erased]"}


def test_a_binary_upload_is_named_by_file_and_session_and_its_hint_works(made, cli):
    with_blocks(made.session("uses"), upload(made, "dump.bin", b"\0" + KEY.encode()))
    (problem,) = erase(made.store(), KEY).unreached
    assert (problem.code, problem.details["id"]) == ("erase-upload", "uses")
    assert problem.details["path"].endswith("dump.bin")
    run(cli, "rm", "--purge", "uses")
    assert left(made) == []


@pytest.mark.parametrize("offset", range(50, 65, 2))
@pytest.mark.parametrize("secret", ["Tr0ub4dor-12", KEY])
def test_a_string_goes_whole_from_the_lines_of_a_mentioned_session(made, offset, secret):
    text = f"{'.' * offset}{secret}\n{'and on ' * 20}"
    shown = "\n".join(f"{number}: {line}" for number, line in enumerate(transcript(text).splitlines(), 1))
    log = made.session("mentions", text=shown)
    made.spill("mentions").write_text(transcript(text))
    assert erase(made.store(), secret).unreached == []
    read = logs.rows(log)[-3]["data"]["content"][0]["text"].splitlines()
    for lines in (made.spill("mentions", "x").with_name("0123456789ab-bash.txt").read_text().splitlines(), read):
        pieces = (json.loads(line[line.index('"') :]) for line in lines[4:])
        assert "".join(pieces) == text.replace(secret, "[erased]")


def test_a_short_piece_goes_from_the_titles_of_the_sessions_that_hold_the_string(made, cli):
    secret = "Tr0ub4dor-12"
    prompt = f"Connect-to-the-database using {secret}"
    for id in ("live", "trashed"):
        made.session(id, prompt[:40], text=prompt)
    made.legacy("live")
    legacy = made.home.storages / "session_projcache.json"
    legacy.write_bytes(legacy.read_bytes().replace("旧 live".encode(), prompt[:40].encode()))
    other = made.session("other", "Somebody-else's words, that end on Tr0ub")
    before = other.read_bytes()
    run(cli, "rm", "trashed")
    assert secret[:6] not in json.dumps(run(cli, "erase", typed=secret))
    assert holding(made, secret[:6]) == [] and other.read_bytes() == before


def in_fragments(made):
    """A log of format 0, with its keys sorted by another tool, and a title in the middle of the stream."""
    log = made.session("old", version=0, cached=False)
    rows = [
        row("assistant/chunk", 4, chunk={"type": "text-delta", "index": 0, "text": KEY[:9]}),
        {"type": "text-chunks", "seq0": 5, "time0": NOW, "data": {"index": 0, "texts": [KEY[9:14], KEY[14:20]]}},
        row("session/title", 7, title="A title"),
        row("assistant/chunk", 8, chunk={"type": "text-delta", "index": 0, "text": KEY[20:]}),
    ]
    log.write_bytes(log.read_bytes() + b"".join(frame(json.loads(json.dumps(it, sort_keys=True))) for it in rows))
    return log


def test_fragments_go_whatever_the_order_of_their_keys(made):
    in_fragments(made)
    assert left(made) == []
    assert [holding(made, piece) for piece in (KEY[:9], KEY[14:20], KEY[20:])] == [[], [], []]


@pytest.mark.parametrize("blind", ["places", "prefilter"])
def test_what_the_plan_overlooks_raises_the_alarm(made, monkeypatch, blind):
    whole = made.session("whole", text=KEY)
    split = made.session("split")
    stream = [{"type": "text-chunks", "index": 0, "texts": [KEY[:9], KEY[9:]]}]
    split.write_bytes(split.read_bytes() + frame(row("assistant/message", 4, stream=stream)))
    expected = {("erase-left", str(log)) for log in (whole, split, in_fragments(made))}
    scratch = made.scratch("whole", out=KEY) / "out"
    if blind == "places":
        monkeypatch.setattr("dshkeep.operations.erase.plan.places", lambda store: [])
    else:
        monkeypatch.setattr("dshkeep.dsh.edit.erase.Eraser.may_change", lambda self, data: False)
        monkeypatch.setattr("dshkeep.dsh.edit.erase.Eraser.fragments", lambda self, entries: None)
    found = set(left(made))
    assert expected < found and {path for _, path in found - expected} == {str(scratch)}


def test_what_cannot_be_edited_is_named_and_the_command_fails(made, cli):
    made.session("worker", text=KEY)
    folder = made.scratch("worker", **{f"{KEY}.txt": ""})
    (blob := folder / ".git/objects/ab" / ("c" * 38)).parent.mkdir(parents=True)
    blob.write_bytes(zlib.compress(b"blob 30\0" + KEY.encode()))
    (notes := made.root / "AGENTS.md").write_text(KEY)
    result = cli("erase", "--yes", "--json", typed=KEY)
    assert result.returncode == 1 and KEY not in result.stdout + result.stderr
    named = {each["path"]: each["id"] for each in result.document["unreached"]}
    assert named == {str(folder / "[erased].txt"): "worker", str(blob): "worker", str(notes): None}


def test_dsh_s_credentials_are_named_and_never_edited(made, cli):
    made.session("leaky", text=KEY)
    (credentials := made.root / ".credentials.yaml").write_text(f"key: {KEY}")
    assert run(cli, "erase", typed=KEY)["remarks"][0]["path"] == str(credentials)
    assert holding(made) == [credentials]


def test_each_remark_is_printed_once(made, cli):
    (made.home.sessions / ".segments").mkdir()
    made.session("leaky", text=KEY)
    (made.root / "search.db").write_text(KEY)
    result = cli("erase", "--yes", typed=KEY)
    assert [(result.stdout + result.stderr).count(name) for name in ("search.db", ".segments")] == [1, 1]


def test_stray_copies_of_logs_and_caches_are_cleaned(made):
    log = made.session("leaky", KEY, text=KEY)
    shutil.copy(log, log.with_name("copy of it"))
    shutil.copy(log, made.home.sessions / "leaky.jsonl.zstd")
    shutil.copy(made.cache("leaky"), made.cache("leaky.sync-conflict-1"))
    assert left(made) == holding(made) == [] and KEY not in json.dumps(logs.rows(log.with_name("copy of it")))


def test_another_profile_s_session_is_named_and_its_hint_works(made, cli):
    block = upload(made, "prod.env", KEY.encode())
    ours = with_blocks(made.session("ours"), block)
    theirs = with_blocks(made.session("theirs", KEY, text=KEY, cwd="/elsewhere"), block).parents[1]
    (root := made.root.parent / "other-logs").mkdir()
    (moved,) = theirs.rename(root / theirs.name).glob("*/*.zstd")
    unreached = erase(Store(made.home._replace(other_sessions=(root,))), KEY).unreached
    assert [(each.code, each.details["id"]) for each in unreached] == [
        ("erase-in-other-root", "theirs"),
        ("erase-upload-waits", "theirs"),
    ]
    run(cli, "--sessions-root", root, "erase", typed=KEY)
    assert holding(made) == [] and KEY not in json.dumps(logs.rows(moved))
    assert cited_content(made, ours) == cited_content(made, moved) == b"[erased]"


@pytest.mark.parametrize("word", ["hunter2", "sunshine", "xkqzvbnmwp"])
def test_an_ordinary_string_is_erased_after_a_plan_that_shows_it_in_context(made, cli, word):
    made.session("leaky", text=f"my password is {word}, keep it safe")
    result = cli("erase", "--yes", typed=word)
    assert result.returncode == 0 and "my password is [erased], keep it safe" in result.stdout
    assert word not in result.stdout + result.stderr and holding(made, word) == []


def test_an_ordinary_string_with_more_contexts_than_can_be_shown_is_refused(made):
    made.session("code", text="\n".join(f"function f{number}()" for number in range(50)))
    with pytest.raises(Problem, match="too-common"):
        erase(made.store(), "function")


@pytest.mark.parametrize("plain", [False, True])
def test_deleted_turns_and_moves_can_still_be_undone(made, cli, tmp_path, plain):
    log = made.session("leaky", f"about {KEY}", text=KEY, plain=plain)
    made.session("edited", text=KEY, plain=plain, cwd="/other")
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
    run(cli, "turn", "rm", "edited", "1")
    run(cli, "mv", CWD, tmp_path / "one")
    run(cli, "mv", tmp_path / "one", tmp_path / "two")
    run(cli, "rm", "leaky")
    run(cli, "erase", typed=KEY)
    for operation in ("op-4", "op-3", "op-2", "op-1"):
        run(cli, "undo", operation)
    assert log.exists() and holding(made) == []
    assert len(cli("search", "[erased]", "--json").document) == 3


def test_a_repair_can_still_be_undone_but_never_over_a_later_turn(made, cli):
    logs_by_id = {id: made.session(id, text=KEY) for id in ("rested", "went-on")}
    for id, log in logs_by_id.items():
        log.write_bytes(log.read_bytes() + frame(row("turn/start", 7, turn=2)))
        run(cli, "doctor", "--fix", id)
    later = logs_by_id["went-on"]
    later.write_bytes(later.read_bytes() + frame(row("session/title", len(logs.rows(later)) - 1, title="later")))
    run(cli, "erase", typed=KEY)
    assert cli("undo", "op-2", "--yes", "--json").document["error"]["code"] == "used-since"
    run(cli, "undo", "op-1")
    assert logs.rows(logs_by_id["rested"])[-1]["seq"] == 7 and holding(made) == []


def test_history_does_not_offer_the_undo_that_would_remove_the_last_copy_of_a_kept_file(made, cli):
    made.session("worker")
    made.scratch("worker", **{"prod.env": KEY})
    run(cli, "scratch", "keep", "worker")
    run(cli, "erase", typed=KEY)
    assert cli("undo", "op-1", "--yes", "--json").document["error"]["code"] == "only-copy"
    assert (made.project / "prod.env").read_text() == KEY
    assert "undoable" not in {each["state"] for each in cli("history", "--json").document}


@posix_only
@pytest.mark.parametrize("hidden", ["unmounted", "dead link", "linked project", "damaged"])
@pytest.mark.parametrize(("name", "content"), [("prod.env", KEY), (f"{KEY}.txt", "text")])
def test_an_upload_stays_and_is_named_while_a_log_that_may_cite_it_cannot_be_read(made, hidden, name, content):
    log = with_blocks(made.session("citing"), upload(made, name, content.encode()))
    files, whole = set(map(str, holding(made))) - {str(log)}, log.read_bytes()
    folder, drive = log.parents[1 if hidden == "linked project" else 2], made.root.parent / "drive"
    if hidden == "damaged":
        log.write_bytes(whole[:4] + bytes(40) + whole)
    else:
        folder.rename(drive)
        folder.mkdir() if hidden == "unmounted" else folder.symlink_to(drive if "project" in hidden else "/nowhere")
    (unsure,) = (each for each in erase(made.store(), KEY).unreached if each.code == "erase-upload-unsure")
    assert {path.replace(KEY, "[erased]") for path in files} <= set(unsure.details["paths"])
    if hidden != "damaged":
        folder.rmdir() if hidden == "unmounted" else folder.unlink()
        drive.rename(folder)
    log.write_bytes(whole)
    assert cited_content(made, log) == content.encode()
    assert left(made) == holding(made) == [] and cited_content(made, log) == content.replace(KEY, "[erased]").encode()


def test_both_names_of_an_upload_that_waits_are_given(made):
    held = with_blocks(made.session("held"), upload(made, "prod.env", KEY.encode()))
    release = lock_session(str(held.parent))
    (waits,) = (each for each in erase(made.store(), KEY).unreached if each.code == "erase-upload-waits")
    release()
    assert sorted(waits.details["paths"]) == sorted(map(str, holding(made))) and len(holding(made)) == 2


def test_the_schedules_that_a_move_has_noted_are_cleaned_and_it_can_still_be_undone(made, cli):
    log = made.session("moving")
    made.registry(["moving"])
    made.write("schedule", 1, None, {"tasks": {"task": {"sessionId": "moving", "record": {"prompt": KEY}}}})
    made.project.mkdir()
    run(cli, "mv", CWD, made.project)
    assert left(made) == holding(made) == []
    run(cli, "undo", "op-1")
    assert log.exists() and holding(made) == []


@pytest.mark.parametrize(("name", "content"), [("prod.env", KEY), (f"{KEY}.txt", "text")])
def test_uploads_that_are_out_of_sight_are_named_and_cleaned_once_they_are_back(made, name, content):
    log = with_blocks(made.session("citing"), upload(made, name, content.encode()))
    drive = (folder := made.root / "attachments").rename(made.root.parent / "drive")
    folder.mkdir()
    assert left(made) == [("erase-unseen", str(folder))]
    folder.rmdir()
    drive.rename(folder)
    assert left(made) == holding(made) == [] and cited_content(made, log) == content.replace(KEY, "[erased]").encode()
