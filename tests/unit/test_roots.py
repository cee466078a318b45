"""Where a home's folders are, and what stops when one of them is out of sight."""

import json
import shutil
import subprocess
import sys

import pytest

from dshkeep.dsh.stores import Marks
from dshkeep.engine import pending, store_edits
from dshkeep.engine.disk import Disk
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.hosts.hosts import Hosts
from dshkeep.engine.roots import open_home
from dshkeep.errors import Problem
from dshkeep.operations.doctor.doctor import Fix
from dshkeep.operations.gc import retention
from dshkeep.operations.gc.gc import MISSING
from dshkeep.operations.scratch.gc import plan_collection
from tests.support.attachments import attachment, citing
from tests.support.changes import gc, rm
from tests.support.machine import posix_only
from tests.support.made import NOW, do, frame, row, snapshot

KEY = "sk-4f9a1c77e0b2d6a3"


def all_files(made):
    return snapshot(made.root.parent, ours=True)


def lived_in(made):
    made.rich()
    image = attachment(made, b"an image")
    made.session("alpha", text=f"{citing(image)} {KEY}")
    made.scratch("beta", notes="work")
    return image


def patch(made, text, profile="web"):
    (folder := made.root / "profiles" / profile if profile else made.root).mkdir(parents=True, exist_ok=True)
    (folder / "cordis.patch.yml").write_text(text)


def with_root(root, id="session-persistence-jsonl"):
    return f"- id: {id}\n  config:\n    root: {root}\n"


def sighted(made, **folders):
    (made.home.state / "seen").mkdir(parents=True, exist_ok=True)
    record = {"format": 1, "profile": "web", "time": 1, "home": made.root, **folders}
    (made.home.state / "seen/web.json").write_text(json.dumps(record, default=str))


def put_away(folder, how, made):
    folder.rename(made.root.parent / "drive")
    if how == "link":
        folder.symlink_to(made.root.parent / "unmounted" / "folder")
    elif how != "missing":
        folder.mkdir()
    if how == "restarted":
        made.session("new")


@pytest.mark.parametrize("how", [pytest.param("link", marks=posix_only), "missing", "empty", "restarted"])
def test_nothing_is_collected_or_called_complete_while_the_logs_are_out_of_sight(made, cli, how):
    lived_in(made)
    put_away(made.home.sessions, how, made)
    before = all_files(made)
    refused = cli("gc", "--yes")
    assert refused.returncode == 1 and str(made.home.sessions) in refused.stderr
    for chore in (
        lambda: retention.keep_house(made.store(), Settings(retention=True)),
        lambda: plan_collection(made.store(), Settings(scratch_gone_hours=0)),
    ):
        with pytest.raises(Problem) as raised:
            chore()
        assert raised.value.details["path"] == str(made.home.sessions)
    assert all_files(made) == before
    assert cli("erase", "--yes", typed=KEY).returncode == 1
    assert cli("doctor").returncode == 1


def test_images_stay_when_the_stores_are_out_of_sight_together_with_the_logs(made):
    attachment(made, b"an image")
    shutil.rmtree(made.home.caches.parent)
    with pytest.raises(Problem, match="root-empty"):
        gc(made)


def test_one_project_out_of_sight_stops_collection_but_a_few_missing_sessions_do_not(made):
    logs = [made.session(id) for id in ("one", "two", "three")]
    for number in range(6):
        made.session(f"other{number}", cwd="/projects/other")
    made.registry(["one", "two", "three"])
    put_away(project := logs[0].parents[1], "empty", made)
    with pytest.raises(Problem) as raised:
        gc(made)
    assert raised.value.details["path"] == str(project)
    made.session("three")
    gc(made)
    assert made.members() == ["three"] and not made.cache("one").exists()


def test_a_user_who_removed_every_session_by_hand_can_say_so(made, cli):
    image = lived_in(made)
    shutil.rmtree(made.home.sessions)
    assert "--missing" in cli("gc", "--yes").stderr
    assert cli("gc", "--missing", "--yes").returncode == 0
    assert not image.exists() and made.members() == []
    assert cli("gc", "--yes").returncode == 0


@posix_only
def test_nobody_can_vouch_for_a_link_that_leads_nowhere(made):
    lived_in(made)
    put_away(made.home.sessions, "link", made)
    with pytest.raises(Problem, match="root-unmounted"):
        gc(made, MISSING)


@pytest.mark.parametrize("purge", [False, True])
def test_what_we_deleted_ourselves_raises_no_doubt(made, purge):
    made.session("alpha")
    rm(made, "alpha", purge=purge)
    made.registry(["alpha"])  # As a DSH without the plugin writes it back.
    assert made.store().catalog.doubts == []


def test_a_pending_edit_outlasts_a_drive_that_is_away(made):
    made.session("alpha")
    made.registry(["alpha"], pinned=["alpha"])
    marks = store_edits.current_stores(made.store()).marks(["alpha"])
    made.registry(["alpha"])
    pending.save(made.home, Disk(), pending.Pending(marks={"storages": marks}))
    for folder in (made.home.sessions, made.home.storages):
        sighted(made, storages=made.home.storages)
        put_away(folder, "missing", made)
        store_edits.settle(made.store(), {})
        assert pending.load(made.home).marks["storages"]["alpha"] != Marks("alpha")
        (made.root.parent / "drive").rename(folder)
    store_edits.settle(made.store(), {})
    assert made.read("workspace")["global"]["pinnedSessionIds"] == ["alpha"]


def test_no_session_is_deleted_while_its_pin_cannot_be_seen(made, cli):
    made.rich()
    sighted(made, storages=made.home.storages)
    put_away(made.home.storages, "empty", made)
    assert cli("rm", "--title", "alpha", "--yes", "--json").document["error"]["code"] == "stores-unseen"


@pytest.mark.parametrize("how", [pytest.param("link", marks=posix_only), "missing", "empty"])
def test_the_doctor_offloads_no_image_of_a_store_that_is_out_of_sight(made, cli, how):
    image = {"attachmentId": citing(attachment(made, b"an image")), "mediaType": "image/png", "width": 1, "height": 1}
    said = {"id": "second", "role": "user", "source": {"kind": "user"}}
    shown = row("user/message", 5, **said, content=[{"type": "image", "attachment": image | {"bytes": 8}}])
    ending = row("turn/end", 6, turn=2, reason={"kind": "completed"})
    log = made.session("alpha")
    log.write_bytes(log.read_bytes() + frame(row("turn/start", 4, turn=2), shown | {"surfaceOp": "append"}, ending))
    before = log.read_bytes()
    put_away(made.root / "attachments", how, made)
    refused = cli("doctor", "--fix", "--yes")
    assert refused.returncode == 1 and str(made.root / "attachments") in refused.stdout
    assert log.read_bytes() == before
    do(made.store(), Fix(("alpha",)).plan)
    assert (log.read_bytes() == before) == (how == "link")


def test_the_doctor_keeps_subagents_listed_that_it_cannot_see(made):
    made.session("alpha")
    children = [f"child{number}" for number in range(4)]
    logs = [made.session(id, parent="alpha", cwd="/projects/other") for id in children]
    made.catalog("alpha", *children)
    put_away(logs[0].parents[1], "empty", made)
    assert Fix().plan(made.store()).take == []
    gc(made, MISSING)
    assert [item.subject.id for item in Fix().plan(made.store()).taken] == ["alpha"]


@pytest.mark.parametrize("option", ["--sessions-root", "--storages-root"])
@pytest.mark.parametrize("typed", ["nowhere", "empty", "project", "home"])
def test_a_mistyped_folder_is_refused(made, cli, monkeypatch, tmp_path, option, typed):
    lived_in(made)
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    error = cli(option, typed, "ls", "--json").document["error"]
    assert error["path"] == str(tmp_path / typed)


@pytest.mark.parametrize("source", ["profile", "home", "inserted", "expression", "record"])
def test_logs_are_found_where_the_profile_keeps_them(made, cli, source):
    image = lived_in(made)
    logs = made.home.sessions.rename((made.root if source == "expression" else made.root.parent) / "logs")
    if source == "home":
        patch(made, with_root(made.root / "overridden"))
        patch(made, with_root(logs), profile=None)
    elif source == "inserted":
        added = {"id": "db", "name": "@deepseek-ai/dsh-session-persistence-sqlite", "config": {"root": str(logs)}}
        patch(made, json.dumps([{"insert": [added]}]))
    elif source == "record":
        patch(made, with_root("!!js process.env.LOGS"))
        assert cli("gc", "--yes", "--json").document["error"]["code"] == "root-unknown"
        sighted(made, sessions=logs)
    else:
        patch(made, with_root(logs if source == "profile" else "!!js dshHomePath('logs')"))
    assert cli("gc", "--yes").returncode == 0 and image.exists() and made.cache("alpha").exists()
    assert cli("erase", "--yes", typed=KEY).returncode == 0
    assert cli("search", "sk-4f9a", "--json").document == []
    assert len(cli("ls", "--json").document) == 5


def test_stores_and_spills_are_found_where_the_profile_keeps_them(made, tmp_path):
    patch(made, with_root(tmp_path / "stores", "storage-json") + with_root(tmp_path / "spills", "spill-local"))
    home = open_home(str(made.root))
    assert (home.storages, home.spills) == (tmp_path / "stores", (tmp_path / "spills",))


def test_another_profiles_sessions_keep_all_that_is_theirs(made, cli, tmp_path):
    image = lived_in(made)
    logs = made.home.sessions.rename(tmp_path / "logs")
    made.session("own")
    patch(made, "[]")
    patch(made, with_root(logs), profile="work")
    before = made.state()
    assert cli("gc", "--yes").returncode == 0
    assert image.exists() and made.state() == before
    erased = cli("erase", "--yes", typed=KEY)
    assert erased.returncode == 1 and str(logs) in erased.stdout + erased.stderr
    logs.rename(tmp_path / "drive")
    assert cli("gc", "--yes", "--json").document["error"]["path"] == str(logs)


@pytest.mark.parametrize("source", ["profile", "record"])
@pytest.mark.parametrize("inside", [False, True])
def test_a_copy_of_a_home_never_changes_the_originals_logs(made, cli, tmp_path, source, inside):
    made.rich()
    logs = made.home.sessions.rename((made.root if inside else tmp_path) / "logs")
    patch(made, with_root(logs)) if source == "profile" else sighted(made, sessions=logs)
    copy, before = shutil.copytree(made.root, tmp_path / "copy"), snapshot(logs)
    done = cli("--home", copy, "rm", "beta", "--yes")
    assert snapshot(logs) == before
    assert (done.returncode == 0) == (inside and source == "record")


def test_a_moved_home_keeps_the_logs_that_lie_outside_it(made, tmp_path):
    sighted(made, sessions=made.rich().home.sessions.rename(tmp_path / "logs"), storages=made.home.storages)
    home = open_home(str(moved := made.root.rename(tmp_path / "moved")))
    assert (home.sessions, home.storages) == (tmp_path / "logs", moved / "storages")


def test_yaml_is_loaded_only_for_a_patch_file_that_mentions_a_root(made):
    def loads_yaml():
        command = [sys.executable, "-X", "importtime", "-m", "dshkeep", "ls"]
        return b"ruamel" in subprocess.run(command, env=made.environment(), capture_output=True, check=True).stderr

    patch(made, "- id: dshkeep\n  config:\n    sessionsRoot: ''\n")
    assert not loads_yaml()
    patch(made, with_root(made.home.sessions))
    assert loads_yaml()


def test_an_older_log_with_a_turn_of_its_own_is_kept_searched_and_named(made, cli):
    old = made.session("alpha", version=3, cached=False)
    made.session("alpha")
    assert "old-generations" in cli("du", "--json").stdout
    said = {
        "id": "late",
        "role": "user",
        "source": {"kind": "user"},
        "content": [{"type": "text", "text": "only here"}],
    }
    late = row("user/message", 5, NOW + 9, **said) | {"surfaceOp": "append"}
    old.write_bytes(old.read_bytes() + frame(row("turn/start", 4, NOW + 9, turn=2), late))
    assert cli("gc", "--old-generations", "--yes").returncode == 0 and old.exists()
    assert "old-generations" not in cli("du", "--json").stdout
    assert [hit["turn"] for hit in cli("search", "only here", "--json").document] == [2]
    assert len(cli("search", "hello", "--json").document) == 1
    assert str(old) in cli("doctor").stdout


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_collecting_changes_nothing_until_it_is_confirmed(made, cli, monkeypatch, options):
    made.session("alpha", text=citing(attachment(made, b"own")))
    made.session("beta")
    made.scratch("departed", notes="work")
    monkeypatch.setattr(Hosts, "any_unmanaged", lambda *_, **__: True)
    rm(made, "alpha", purge=True)
    (manifest,) = made.home.state.glob("trash/*/manifest.json")
    deleted = made.store().trashed()[0].deleted
    manifest.write_text(manifest.read_text().replace(str(deleted), str(deleted - 2 * 86_400_000)))
    before = all_files(made)
    cli("gc", *options)
    cli("scratch", "gc", "--workspace", made.project, *options)
    assert all_files(made) == before
    assert cli("gc", "--yes", *options).returncode == 0 and made.store().trashed() == []


@pytest.mark.parametrize("way", ["terminal", "retention"])
def test_the_settings_that_keep_a_deleted_sessions_entries_hold_for_every_way(made, cli, way):
    made.session("old", days_old=40)
    made.registry(["old"], archived=["old"])
    patch(made, "- id: dshkeep\n  config: {cleanWorkspaceRegistry: false, cleanProjectionCache: false}\n")
    if way == "terminal":
        cli("rm", "old", "--yes")
    else:
        retention.keep_house(made.store(), Settings(retention=True, retain_archived_days=30))
    assert made.ids() == set() and made.members() == ["old"] and made.cache("old").exists()


def test_a_purge_and_secrets_name_the_folders_that_they_did_not_search(made, cli, tmp_path):
    cited, own = attachment(made, b"theirs"), attachment(made, b"own")
    made.session("theirs", text=citing(cited))
    patch(made, "[]")
    patch(made, with_root(logs := made.home.sessions.rename(tmp_path / "logs")), profile="work")
    made.session("own", text=citing(cited, own))
    for command in (("secrets",), ("rm", "own", "--purge", "--yes")):
        done = cli(*command)
        assert done.returncode == 1 and str(logs) in done.stdout + done.stderr
    assert cited.exists() and not own.exists()


def test_nothing_is_restored_into_a_folder_that_is_out_of_sight(made, cli):
    rm(made.rich(), "beta")
    put_away(made.home.sessions, "empty", made)
    assert cli("undo", "--yes").returncode == 1 and not any(made.home.sessions.iterdir())
