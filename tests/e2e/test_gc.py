"""`gc`, freeing attachments and retention, on what the real DSH wrote."""

import shutil

import pytest

from rig import host, sample, swatches
from rig.model import call
from tests.support.world import earlier, shared_files


def two_days_pass_in_the_trash(world):
    for manifest in world.home.glob("dshkeep/trash/*/manifest.json"):
        manifest.write_bytes(earlier(manifest.read_bytes(), days=2))


def test_gc_takes_all_that_a_session_removed_by_hand_left_and_nothing_of_the_others(world, ids, everyone):
    with world.dsh() as api:
        api.say(ids.plain, "Keep these.", swatches.upload(1, 2600, 1600), api.upload(ids.plain, "kept.txt", b"kept"))
        needed = shared_files(world)
        api.say(ids.spiller, "Lose these.", swatches.upload(2, 2600, 1600), api.upload(ids.spiller, "a.txt", b"lost"))
    litter = (shared_files(world) - needed) | world.spills_cited_by(ids.spiller) | {world.cache(ids.spiller)}
    assert {"file-objects", "files", "objects", "request-images"} <= {part for path in litter for part in path.parts}
    shutil.rmtree(world.folder(ids.spiller))
    world.log(ids.archived).unlink()
    before = world.files()

    categories = {each["kind"] for each in world.change("gc")["plan"]["categories"]}
    assert categories == {"unused-attachments", "stale-caches", "stale-spills", "temp-files", "lock-only"}
    assert {path for path in litter if path.exists()} == set()
    assert len(world.spills_cited_by(ids.source)) == 2
    assert shared_files(world) == needed and not world.is_marked(ids.spiller) and not world.is_marked(ids.archived)
    world.change("undo")
    assert world.files() == before
    world.change("gc")
    with world.dsh() as api:
        assert api.sessions().keys() == everyone - {ids.spiller, ids.archived}
        assert world.continues(api, ids.plain, "Keep these.") and world.continues(api, ids.pictured, "")


def test_a_superseded_log_goes_only_when_chosen_and_its_session_carries_on(blank, recorded_home):
    recorded_home("0.1.5rc1", blank.home)
    session = next(id for id, each in blank.listed().items() if each["kind"] == "session")
    with blank.dsh() as api:
        api.rename(session, "Migrated")
    (old,) = blank.folder(session).glob("session.v3.*")
    blank.change("gc")
    assert old.exists()
    blank.change("gc", "--old-generations")
    assert not old.exists() and session in blank.loadable() and blank.listed()[session]["title"] == "Migrated"


def test_what_a_purge_frees_beside_a_dsh_without_the_plugin_waits_a_day_and_stays_if_it_is_sent_again(world, ids):
    with world.dsh() as api:
        objects = set(world.home.glob("attachments/v1/objects/*/*"))
        left = world.change("rm", ids.pictured, "--purge", status=1)["unreached"]
        assert {each["code"] for each in left} == {"attachment-waits"}
        (skipped,) = world.change("trash", "purge", "--all", status=1)["plan"]["skipped"]
        assert skipped["code"] == "attachments-young" and "Quit DSH" in skipped["hint"]
        assert len(objects) == len(world.ask("trash", "ls")) == 1 and not any(path.exists() for path in objects)
        api.say(ids.plain, "The same picture.", sample.red_image())
        (again,) = (path for path in objects if path.exists())
        two_days_pass_in_the_trash(world)
        world.change("gc")
        assert set(world.home.glob("attachments/v1/objects/*/*")) == {again}
        assert "freed" not in {each["content"] for each in world.ask("trash", "ls")}
        assert world.continues(api, ids.plain, "The same picture.")


def test_an_unsent_upload_waits_only_while_its_dsh_runs(world, ids):
    with world.dsh() as api:
        api.upload(ids.plain, "unsent.txt", b"never sent")
        assert "attachments-new" in {each["code"] for each in world.ask("gc", "--dry-run")["plan"]["remarks"]}
    assert any(world.home.glob("attachments/v1/files/*/*/unsent.txt"))
    world.change("gc")
    assert not any(world.home.glob("attachments/v1/file*/*/*"))


def test_a_purge_takes_its_name_for_a_shared_upload_and_the_other_session_carries_on(world, ids):
    with world.dsh() as api:
        api.say(ids.plain, "Keep this.", api.upload(ids.plain, "shared.txt", b"the same"))
        api.say(ids.spiller, "Lose that.", api.upload(ids.spiller, "resignation.txt", b"the same"))
    world.change("rm", ids.spiller, "--purge")
    (name,) = world.home.glob("attachments/v1/files/*/*/*")
    assert (name.name, name.read_bytes()) == ("shared.txt", b"the same") and not any(world.home.rglob("*resignation*"))
    with world.dsh() as api:
        assert world.continues(api, ids.plain, "Keep this.")


@pytest.mark.parametrize("place", ["name", "content"])
def test_erasing_reaches_a_name_that_is_in_the_trash_without_its_upload(world, ids, place):
    secret = "hunter2-Zq81xv7Kp"
    content, name = (b"plain", f"{secret}.txt") if place == "name" else (secret.encode(), "unsent.txt")
    with world.dsh() as api:
        api.say(ids.plain, "Keep this.", api.upload(ids.plain, "shared.txt", content))
        api.upload(ids.plain, name, content)
    operation = world.change("gc")["operation"]
    world.erase(secret)
    assert not any(
        secret in path.name or (path.is_file() and secret.encode() in path.read_bytes())
        for path in world.home.rglob("*")
    )
    world.change("undo", operation)
    first, second = world.home.glob("attachments/v1/files/*/*/*")
    assert first.parent == second.parent and first.read_bytes() == second.read_bytes() and not world.trashed()


def test_retention_trashes_finished_subagents_and_later_purges_them(world, ids, family):
    for id in (*family, ids.pinned):
        world.backdate(id, days=40)
    with world.plugged() as api:
        api.rpc("settings/update", ns="dshkeep", patch={"retention": True, "retainTrashDays": 1})
        api.keep("sessions", "keepHouse")
        assert world.trashed() == family - {ids.parent}
        two_days_pass_in_the_trash(world)
        api.keep("sessions", "keepHouse")
        assert [(each["verb"], each["automatic"]) for each in world.ask("history")] == [
            ("purge", True),
            ("retention", True),
        ]
        assert world.continues(api, ids.parent, sample.PROMPTS["parent"])
        assert not api.sessions()[ids.parent]["projections"]["values"].get("subagentCatalog")
    assert not world.trashed() and not any(world.home.glob(f"sessions/*/{ids.child}"))


def test_du_lists_what_a_crash_left_for_gc(blank):
    blank.change("install")
    with host.web(blank.model, blank.site) as web:
        session = web.api.new(blank.site.workspace("project"), "Crashing")
        web.api.say(session, call("write", file_path="a.txt", content="Written"))
        web.api.say(session, call("write", file_path="a.txt", content="Written again"))
        assert not blank.ask("du")["freeable"]
        web.process.kill()
        web.process.wait()
    (listed,), (found,) = blank.ask("du")["freeable"], blank.ask("gc", "--dry-run")["plan"]["categories"]
    assert listed["kind"] == "temp-files" and listed == {key: found[key] for key in listed}


@pytest.mark.long
def test_retention_spares_the_subagents_of_what_is_pinned_scheduled_open_or_has_unkept_files(blank):
    project, helper = blank.site.workspace("fenced"), call("subagent", description="helper", prompt="SAY Done.")
    with blank.plugged() as api:
        blank.change("scratch", "enable", "--workspace", str(project))
        ids = {role: api.new(project, role) for role in ("writer", "scheduled", "pinned", "open", "plain", "archived")}
        for id in ids.values():
            api.say(id, helper)
        draft = project / ".dsh-scratch" / ids["writer"] / "draft.txt"
        api.say(ids["writer"], call("write", file_path=str(draft), content="never kept"))
        api.say(ids["scheduled"], call("schedule_create", title="Later", prompt="Go on.", after_seconds=864_000))
        api.pin(ids["pinned"])
        api.archive(ids["archived"])
        api.archive(ids["writer"])
    child_of = {each["parent"]: id for id, each in blank.listed().items() if each["parent"]}
    for id in (*child_of, *child_of.values()):
        blank.backdate(id, 40)
    with blank.dsh() as api:
        api.rename(ids["open"], "Held open")
        api.rpc("settings/update", ns="dshkeep", patch={"retention": True, "retainArchivedDays": 30})
        api.keep("sessions", "keepHouse")
    gone = {*child_of, *child_of.values()} - blank.listed().keys()
    assert gone == {ids["archived"], child_of[ids["archived"]], child_of[ids["plain"]]} and draft.exists()
