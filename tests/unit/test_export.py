import json
import os
import stat
import zipfile
from hashlib import sha256

import pytest

from dshkeep.dsh.home import Home
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.carry.cargo import cargo_of
from dshkeep.operations.carry.carried import Names, read_carried
from dshkeep.operations.carry.export import Export, export
from dshkeep.operations.carry.packing import write_zip
from dshkeep.operations.common.survey import Survey
from tests.support.attachments import attach, send_upload
from tests.support.made import frame, row, snapshot
from tests.support.planners import offloading, run
from tests.support.world import plain_bytes

TOKEN = "ghp_" + "x7Qp2LmZ9vKd4TsW8bNc" + "3HjR6yFg1UaE5oXi"


def exported(made, *ids, name="out.zip", **options):
    target = made.root.parent / name
    done = export(made.store(), Export(ids, **options), target)
    with zipfile.ZipFile(target) as archive:
        archive.extractall(root := target.with_suffix(""))
        return done, root, archive.namelist()


def store_at(root):
    return Store(Home(root, root / "sessions", root / "storages", root / "no-temp"))


def test_a_session_takes_what_it_needs_and_nothing_of_anyone_else(made):
    made.rich().with_work()
    made.spill("bystander")
    attach(made, "alpha", 1)
    attach(made, "beta", 2)
    send_upload(made, "alpha", "mine.txt")
    send_upload(made, "beta", "beta's name.txt")
    (made.root / ".credentials.yaml").write_text("key: bystander")
    before = made.state()
    done, root, names = exported(made, "alpha")
    assert [each.id for each in done.sessions] == ["alpha", "child"] and not done.incomplete
    assert sorted(each.path for each in done.scratch) == ["new/plan.txt", "notes.txt"]
    everything = b"".join(name.encode() + plain_bytes(root / name) for name in names)
    assert b"bystander" not in everything and b"beta" not in everything
    survey = Survey(store_at(root))
    (cargo,) = cargo_of(survey, [survey.find("alpha")])
    roles = ["cache", "image", "log", "scratch", "scratch", "spill", "upload", "upload-name"]
    assert sorted(file.role for file in cargo.files) == roles
    assert len(cargo.marks.lists) == 2 and survey.pinned == {"alpha"} and len(cargo.marks.tasks) == 1
    assert made.state() == before
    assert os.name == "nt" or stat.S_IMODE(os.stat(done.path).st_mode) == 0o600


def test_a_fork_takes_the_spilled_output_that_it_has_inherited(made):
    made.session("source")
    spilled = made.spill("source")
    made.spill("source", "ffffffffffff-later.txt")
    made.session("fork", fork_of="source", text=f"stored at: {spilled}")
    _, _, names = exported(made, "fork")
    assert [name.rpartition("/")[2] for name in names if "/spills/" in name] == [spilled.name]


def test_names_become_valid_and_distinct_on_every_system():
    bad = ["a:b.txt", "CON", "nul.tar.gz", "dot.", "space ", "back\\slash", "\udcff", "é" * 200, "aux/x", "A/x"]
    names = Names()
    good = ["a/x", "a/y", "caf\u00e9", "sessions/--A--/1", "sessions/--a--/2"]
    assert [names.stored(each) for each in good] == good
    stored = [names.stored(each) for each in (*bad, "cafe\u0301")]
    assert [names.changed[each] for each in stored] == [*bad, "cafe\u0301"]
    for name in (each.partition("/")[0] for each in stored):
        assert not set(name) & set(":\\") and name[-1] not in ". " and len(name.encode()) <= 255
        assert name.partition(".")[0].lower() not in ("con", "nul", "aux", "a")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot make these files")
def test_real_names_survive_and_a_link_is_named_but_not_followed(made):
    made.session("alpha")
    folder = made.scratch("alpha", **{"12:30.log": "one", "Readme": "two", "README": "three"})
    (folder / "link").symlink_to(made.root)
    done, root, names = exported(made)
    assert not any(":" in name for name in names) and len({name.lower() for name in names}) == len(names)
    assert [each.code for each in done.remarks] == ["carry-not-a-file"] and len(read_carried(root).names) == 2
    survey = Survey(store_at(root))
    files = [each for each in cargo_of(survey, survey.catalog.sessions)[0].files if each.role == "scratch"]
    assert {it.inner: (root / it.path).read_text() for it in files} == {
        "12:30.log": "one",
        "Readme": "two",
        "README": "three",
    }


@pytest.mark.parametrize("plain", [False, True])
def test_a_log_that_is_being_written_ends_with_its_last_whole_frame(made, plain):
    whole = (log := made.session("alpha", plain=plain)).read_bytes()
    log.write_bytes(whole + (b'{"type":"tu' if plain else frame(row("turn/start", 4, turn=2))[:-6]))
    done, root, _ = exported(made)
    assert (root / log.relative_to(made.root)).read_bytes() == whole and not done.incomplete


def test_what_cannot_be_copied_whole_is_named_and_the_exit_code_is_1(made, cli):
    made.session("quoting", text=f"docker pull x@sha256:{'a' * 64}")
    made.session("newer", version=9)
    made.session("junk").write_bytes(b"junk")
    for id in ("lost", "bare", "altered", "database"):
        made.session(id)
    attach(made, "bare", 1)
    attach(made, "lost", 2)
    made.session("alpha")
    attach(made, "alpha", 3)
    run(made, offloading(1))
    for path in made.root.glob("attachments/v1/objects/*/*"):
        path.unlink()
    send_upload(made, "altered", "a.txt").write_text("other bytes")
    (made.home.sessions / ".segments").mkdir()
    (made.home.sessions / ".segments/marker.json").write_text(json.dumps({"id": "database"}))
    result = cli("export", "-o", made.temp / "all.zip", "--json")
    assert result.returncode == 1
    assert {each["id"]: each["code"] for each in result.document["incomplete"]} == {
        "newer": "newer-format",
        "junk": "carry-unreadable",
        "lost": "carry-attachment-missing",
        "bare": "carry-attachment-missing",
        "altered": "carry-attachment-altered",
        "database": "in-sqlite",
    }
    assert {each["id"] for each in result.document["sessions"]} == {"quoting", "lost", "bare", "altered", "alpha"}


def test_a_file_is_replaced_only_when_asked_and_never_by_half_a_zip(made, cli, monkeypatch):
    made.session("alpha")
    (target := made.temp / "out.zip").write_text("precious")
    assert cli("export", "-o", target, "--json").document["error"]["code"] == "export-exists"
    with monkeypatch.context() as patch, pytest.raises(Problem, match="export-failed"):
        patch.setattr(os, "fsync", lambda descriptor: os.close(-1))
        export(made.store(), Export(), target, overwrite=True)
    assert snapshot(made.temp) == {target: b"precious"}
    assert "Exported 1 session" in cli("export", "-o", target, "--overwrite").stdout and zipfile.is_zipfile(target)
    assert os.name == "nt" or stat.S_IMODE(target.stat().st_mode) == 0o600


def test_nothing_is_written_for_no_sessions_or_into_the_store(made, cli):
    made.session("alpha")
    assert cli("export", "-", "-o", made.temp / "out.zip").returncode == 0
    for code, *arguments in [
        ("export-nothing", "--title", "absent", "-o", made.temp / "out.zip"),
        ("export-into-store", "-o", made.home.sessions / "out.zip"),
        ("export-not-a-file", "-o", made.temp, "--overwrite"),
        ("no-folder", "-o", made.temp / "unplugged/out.zip"),
    ]:
        assert cli("export", *arguments, "--json").document["error"]["code"] == code
    assert not list(made.root.parent.rglob("out.zip*"))


def test_redacting_cleans_the_copy_names_what_it_cannot_and_leaves_the_original(made):
    log = made.session("alpha", f"About {TOKEN[:20]}", text=f"Use {TOKEN} please")
    stream = [{"type": "text-chunks", "index": 0, "texts": [TOKEN[:9], TOKEN[9:]]}]
    log.write_bytes(log.read_bytes() + frame(row("assistant/attempt", 4, stream=stream)))
    made.spill("alpha").write_text(f"printed {TOKEN}\n")
    made.scratch("alpha", **{".env": f"GH={TOKEN}\n", f"{TOKEN}.txt": "named", "blob": f"\0{TOKEN}\0"})
    made.write("schedule", 1, None, {"tasks": {"t": {"sessionId": "alpha", "record": {"prompt": f"Use {TOKEN}"}}}})
    send_upload(made, "alpha", "keys.txt", f"key {TOKEN}\n".encode())
    before = made.state()
    warned, _, _ = exported(made, name="plain.zip")
    assert [each.rule for each in warned.secrets] and TOKEN[:12] not in repr(warned)

    done, root, names = exported(made, redact=True)
    left = [
        name for name in names if TOKEN[:12].encode() in name.encode() + plain_bytes(root / name).replace(b'","', b"")
    ]
    assert left == [each.details["path"] for each in done.uncleaned] == ["dshkeep/carried/alpha/scratch/blob"]
    (upload,) = root.glob("attachments/v1/files/*/*/keys.txt")
    assert upload.read_text() == "key [erased]\n" and sha256(upload.read_bytes()).hexdigest() == upload.parent.name
    assert upload.parent.name.encode() in plain_bytes(root / log.relative_to(made.root))
    assert made.state() == before and not done.incomplete and TOKEN[:12] not in repr(done)


def test_a_zip_is_read_as_a_home_and_never_changed(made, cli):
    made.session("alpha", "Tax notes", text="a deductible expense")
    made.scratch("alpha", **{".env": f"GH={TOKEN}"})
    path = exported(made)[0].path
    made.session("later")
    before = snapshot(made.root.parent, ours=True)
    assert [each["title"] for each in cli("--home", path, "ls", "--json").document] == ["Tax notes"]
    assert cli("search", "deductible", "--ids", "--home", path).stdout == "alpha\n"
    assert "a deductible expense" in cli("--home", path, "cat", "alpha").stdout
    assert [each["where"][0]["id"] for each in cli("--home", path, "secrets", "--json").document] == ["alpha"]
    assert cli("--home", path, "backup", made.temp / "new", "--json").document["error"]["code"] == "zip-read-only"
    for change in (["rm", "alpha"], ["turn", "rm", "alpha", "last"], ["gc"], ["install"]):
        assert cli("--home", path, *change, "--yes", "--json").document["error"]["code"] == "zip-read-only"
    assert cli("--home", made.cache("alpha"), "ls", "--json").document["error"]["code"] == "source-bad-zip"
    assert snapshot(made.root.parent, ours=True) == before


def test_what_arrives_during_an_export_is_not_passed_off_as_copied_or_clean(made, monkeypatch):
    made.session("alpha")

    def late(*arguments, **options):
        attach(made, "alpha", 1)
        write_zip(*arguments, **options)

    monkeypatch.setattr("dshkeep.operations.carry.export.write_zip", late)
    done, _, _ = exported(made, redact=True)
    assert [each.code for each in (*done.incomplete, *done.uncleaned)] == ["export-went-on", "export-changed"]
