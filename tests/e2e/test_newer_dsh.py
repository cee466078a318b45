"""What only a newer DSH, or the desktop app, can show."""

import json
import os
import shutil
import subprocess
from contextlib import nullcontext

import pytest

from rig import logs, newer, plugin, sample
from rig.model import call
from rig.newer import sqlite_store
from rig.sample import PROMPTS, REMINDER, TITLES
from rig.shape import Shape
from rig.waiting import until
from tests.support.world import ids_of

before_the_upgrade = pytest.mark.shapes(Shape.INSTALLED)
on_newer = pytest.mark.shapes(Shape.NEWER)
on_desktop = pytest.mark.shapes(Shape.DESKTOP)


def schedule_version(world):
    return json.loads((world.home / "storages/schedule.json").read_bytes())["unit"]["version"]


def remind(api, session):
    api.say(session, call("schedule_create", title="Later", prompt="Look again.", after_seconds=864_000))


def reminders(world, api, session):
    """DSH's answer when the model asks for the session's schedules."""
    api.say(session, call("schedule_list"))
    return json.dumps(json.loads(world.model.last_prompt())[-1], ensure_ascii=False)


@before_the_upgrade
def test_a_live_delete_finishes_when_it_makes_dsh_stamp_the_schedules_version_2(world, ids):
    with world.dsh() as api:
        remind(api, ids.plain)
    marks = world.marks()
    bystanders = {key: task for key, task in marks["schedules"].items() if task["sessionId"] == ids.plain}
    with world.shaped(Shape.NEWER).plugged() as api:
        api.open(ids.pinned)
        assert schedule_version(world) == 1
        assert world.change("rm", ids.pinned)["pending"] == []
        assert schedule_version(world) == 2
        assert not world.is_marked(ids.pinned) and not list(world.home.glob("dshkeep/journal/*"))
        assert world.marks()["schedules"] == bystanders

        world.change("undo")
        assert world.marks() | {"schedules": {}} == marks | {"schedules": {}}
        assert REMINDER in reminders(world, api, ids.pinned)


@before_the_upgrade
@pytest.mark.parametrize("live", [False, True], ids=["cold", "live"])
def test_a_schedule_deleted_under_version_1_works_when_restored_under_2(world, ids, live):
    world.change("rm", ids.pinned)
    upgraded = world.shaped(Shape.NEWER)
    with upgraded.plugged() as api:
        remind(api, ids.plain)
        assert schedule_version(world) == 2
        if live:
            world.change("undo")
            assert REMINDER in reminders(world, api, ids.pinned)
    if not live:
        world.change("undo")
    with upgraded.dsh() as api:
        assert REMINDER in reminders(world, api, ids.pinned)
        assert "Look again." in reminders(world, api, ids.plain)


@on_newer
@pytest.mark.parametrize("live", [False, True], ids=["cold", "live"])
def test_a_paused_schedule_goes_with_its_target_and_one_that_only_involves_it_stays(world, ids, live):
    file = world.home / "storages/schedule.json"
    store = json.loads(file.read_bytes())
    (task,) = store["tables"]["tasks"].values()
    changes = {
        "schedule-paused": {"status": "paused"},
        "schedule-elsewhere": {"target": {"kind": "session", "sessionId": ids.plain}},
        "schedule-fresh": {"target": {"kind": "new", "create": {}}},
    }
    tasks = {key: task | change | {"record": task["record"] | {"id": key}} for key, change in changes.items()}
    file.write_text(json.dumps(store | {"tables": {"tasks": tasks}}))
    with world.plugged() if live else nullcontext() as api:
        if live:
            api.open(ids.pinned)
        world.change("rm", ids.pinned)
        assert world.marks()["schedules"].keys() == {"schedule-elsewhere", "schedule-fresh"}
        world.change("undo")
        assert world.marks()["schedules"] == tasks


@on_newer
def test_a_worktree_keeps_its_ignored_files_through_a_delete_and_an_undo(blank):
    project = blank.site.workspace("project")
    (project / ".gitignore").write_text(".env\n")
    for arguments in ("init", "add .", "-c user.name=Test -c user.email=test@example.com commit -m Start"):
        subprocess.run(["git", *arguments.split()], cwd=project, check=True, capture_output=True)

    def start(api, name):
        session = api.new(project, name)
        api.command(session, "/permission danger-full-access")
        api.say(session, f"Work on {name}.\n" + call("create_worktree", name=name))
        (secrets := project / ".agents/worktrees" / name / ".env").write_text("KEY=1")
        return session, secrets

    with blank.plugged(newer.WORKTREES) as api:
        archived, lost = start(api, "archived")
        api.archive(archived)
        assert not lost.exists()

        session, secrets = start(api, "deleted")
        blank.change("rm", session)
        assert secrets.exists() and session not in api.sessions()
        blank.change("undo")
        assert secrets.read_text() == "KEY=1"
        assert blank.continues(api, session, "Work on deleted.")


@on_newer
def test_a_running_subagent_is_deleted_with_its_own_and_its_parent_sleeps_on(blank):
    def running():
        return {id for id, row in api.sessions().items() if row["running"]}

    inner = call("subagent", description="inner", prompt="HOLD")
    with blank.plugged({"id": "subagent", "config": {"maxDepth": 2}}) as api:
        parent = api.new(blank.site.workspace("project"), "Parent")
        api.send(parent, call("subagent", description="outer", prompt=f"{inner}\nHOLD"))
        until(lambda: len(running() - {parent}) == 2 and parent not in running())
        both = running()
        (child,) = (id for id in both if api.sessions()[id]["parentSessionId"] == parent)

        assert blank.change("rm", child, "--stop")["pending"] == []
        assert api.sessions().keys() == {parent} and blank.trashed() == both
        api.say(parent, "SAY Alone.")
        assert len(api.sessions()[parent]["projections"]["values"]["turnOutline"]) == 2
        blank.change("undo")
    assert blank.loadable() == {parent, *both}


@on_newer
def test_a_purge_names_a_fork_that_does_not_name_its_source_and_keeps_the_spills_it_cites(world, ids):
    cited = world.spills_cited_by(ids.fork)
    assert len(cited) == 2
    assert ids_of(world.change("rm", ids.source, "--purge")["copies"]) == {ids.fork}
    assert cited <= world.spills()


@on_newer
def test_deleting_a_turn_names_a_fork_that_does_not_name_its_source(world, ids):
    assert ids_of(world.change("turn", "rm", ids.source, "1")["copies"]) == {ids.fork}


@on_newer
def test_newer_rows_are_no_damage_and_survive_the_deletion_of_another_turn(world, ids, everyone):
    def newer_rows():
        kinds = ("action-cards/decision", "team/mode", "workspace-root/change")
        return [row for id in chosen for row in logs.rows(world.log(id)) if row["type"] in kinds]

    chosen = (ids.plain, ids.parent, ids.spiller)
    before = newer_rows()
    assert len(before) == 3
    with world.plugged() as api:
        plugin.state(api)
    world.ask("doctor")
    for session in chosen:
        world.change("turn", "rm", session, "1")
    assert newer_rows() == before
    assert world.loadable() == everyone


@on_newer
def test_a_row_that_only_the_host_knows_blocks_no_other_turn_and_is_erased(blank):
    with blank.plugged(newer.ROW_WRITER) as api:
        session = api.new(blank.site.workspace("project"), "Notes")
        api.say(session, "First.")
        api.say(session, "Second.\n" + newer.during("future/note", text="The vault code is 8812-4471."))
    (row,) = (row for row in logs.rows(blank.log(session)) if row["type"] == "future/note")
    assert blank.ask("doctor")["fixable"] == []
    blank.change("turn", "rm", session, "1")
    assert row in logs.rows(blank.log(session))
    blank.erase("code is 8812-4471")
    assert blank.holding("8812-4471") == set()
    assert blank.loadable() == {session}


@on_newer
def test_a_subagents_task_is_found_and_shown_without_its_prefix(world, ids):
    assert ids.sibling in world.run("search", PROMPTS["sibling"], "--json").stdout
    assert world.ask("turn", "ls", ids.sibling)[0]["prompt"].startswith(PROMPTS["sibling"])


@on_newer
def test_sessions_in_sqlite_are_listed_and_nothing_of_theirs_is_changed_or_collected(world, ids):
    sqlite_store.add(world.home, born=ids.pinned, imported=ids.plain)
    for path in world.home.rglob("*"):
        os.utime(path, (1e9, 1e9))  # `gc` spares what is recent.
    before = world.files()
    listed = world.listed()
    assert (listed[ids.pinned]["title"], listed[ids.plain]["title"]) == (TITLES["pinned"], TITLES["plain"])
    for command in (["rm", ids.pinned], ["rm", ids.plain], ["turn", "rm", ids.plain, "1"]):
        assert "sqlite" in json.dumps(world.change(*command, status=1)).lower()
    world.change("gc")
    assert world.files() == before


@on_desktop
def test_the_desktop_app_does_not_count_as_a_second_dsh(world, ids):
    old, marks = world.site.workspace(sample.NOTES), world.marks()
    with world.plugged() as api:
        api.open(ids.pinned)
        assert world.change("rm", ids.pinned)["pending"] == []
        assert world.change("undo")["pending"] == []
        assert world.marks() == marks

        assert world.erase(REMINDER)["unreached"] == []
        assert world.holding(REMINDER) == set()

        new = shutil.move(old, world.site.root / "moved")
        assert world.change("mv", str(old), str(new))["pending"] == []
        assert set(world.marks()["members"]["moved"]) == set(marks["members"][sample.NOTES])
        assert world.continues(api, ids.pinned, PROMPTS["pinned"])
