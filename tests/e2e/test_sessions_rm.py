import json
import shutil
from pathlib import Path

import pytest

from rig import logs, oracle, sample
from rig.api import Refused
from rig.sample import PROMPTS
from rig.shape import Shape
from tests.support.world import ids_of


@pytest.mark.shapes(*Shape)
def test_dsh_agrees_after_a_delete_an_undo_and_a_purge(world, ids, everyone, family):
    world.change("rm", ids.parent)
    assert world.listed().keys() == world.loadable() == everyone - family
    with world.dsh() as api:
        assert api.sessions().keys() == everyone - family
        with pytest.raises(Refused, match="not-found"):
            api.say(ids.parent, "Are you there?")

    world.change("undo")
    assert world.listed().keys() == world.loadable() == everyone
    with world.dsh() as api:
        assert api.titles()[ids.parent] == sample.TITLES["parent"]
        assert world.continues(api, ids.parent, PROMPTS["parent"])

    world.change("rm", ids.parent)
    world.change("trash", "purge", "--all")
    assert world.trashed() == set()
    assert world.listed().keys() == world.loadable() == everyone - family
    with world.dsh() as api:
        assert api.sessions().keys() == everyone - family
        assert world.continues(api, ids.plain, PROMPTS["plain"])


def test_the_plan_names_exactly_the_files_and_bytes_that_go(world, ids):
    before = world.files()
    sizes = {path: path.stat().st_size for path in before}
    plan = world.ask("rm", ids.parent, ids.spiller, "--dry-run")["plan"]
    assert world.files() == before

    assert world.change("rm", ids.parent, ids.spiller)["plan"] == plan
    after = world.files()
    named = [Path(each["path"]) for item in plan["items"] for each in item["paths"]]
    gone = before.keys() - after.keys()
    assert gone == {path for path in before if any(map(path.is_relative_to, named))}
    assert plan["bytes"] == sum(sizes[path] for path in gone)
    assert {path.name for path in after if after[path] != before.get(path)} == {"workspace.json"}


def test_with_no_terminal_and_no_yes_the_plan_is_shown_and_nothing_changes(world, ids):
    before = world.files()
    assert sample.TITLES["plain"] in world.run("rm", ids.plain, status=1).stdout
    assert world.files() == before


@pytest.mark.parametrize(
    ("role", "options", "taken"),
    [
        ("child", [], ["child", "grandchild"]),
        ("child", ["--team"], ["child", "grandchild", "sibling"]),
        ("grandchild", ["--family"], ["parent", "child", "grandchild", "sibling"]),
        ("source", ["--family"], ["source"]),
    ],
)
def test_subagents_go_with_their_parent_and_forks_never_do(world, ids, everyone, role, options, taken):
    world.change("rm", getattr(ids, role), *options)
    assert {folder.name for folder in world.home.glob("sessions/*/*")} == everyone - {getattr(ids, r) for r in taken}


def test_a_parent_carries_on_without_its_subagent(world, ids):
    world.change("rm", ids.child)
    with world.dsh() as api:
        assert world.continues(api, ids.parent, PROMPTS["parent"])


def test_a_filter_spares_the_pinned_session(world, ids):
    result = world.change("rm", "--workspace", str(world.site.workspace(sample.NOTES)))
    assert ids_of(result["plan"]["items"]) == world.trashed() == {ids.archived, ids.pictured}
    assert world.marks()["members"][sample.NOTES] == [ids.pinned]


def test_spilled_output_of_both_kinds_goes_and_comes_back(world, ids):
    before, own = world.files(), world.spills_cited_by(ids.spiller)
    assert {path.relative_to(world.site.temp).parts[0][:-7] for path in own} == {"dsh-spill", "dsh-subprocess"}
    others = world.spills() - own
    world.change("rm", ids.spiller)
    assert world.spills() == others
    world.change("undo")
    assert world.files() == before


def test_spilled_output_stays_while_a_fork_cites_it_and_goes_with_the_last_that_does(world, ids):
    shared = world.spills_cited_by(ids.fork)
    assert len(shared) == 2
    world.change("rm", ids.source)
    assert shared <= world.spills()
    world.change("rm", ids.fork)
    world.change("trash", "purge", "--all")
    assert world.spills() == world.spills_cited_by(ids.spiller)


def test_deleting_a_fork_leaves_the_spilled_output_of_its_source(world, ids):
    before = world.spills()
    world.change("rm", ids.fork, "--purge")
    assert world.spills() == before


def test_subagents_whose_parent_is_gone_are_listed_as_orphans_and_can_be_deleted(world, ids, everyone, family):
    shutil.rmtree(world.folder(ids.parent))
    assert not ids.child.startswith("session-")
    orphans = world.listed("--orphans")
    assert {ids.child, ids.sibling} <= orphans.keys() <= family
    assert {session["leftover"] for session in orphans.values()} == {"orphan"}
    world.change("rm", "--orphans")
    assert world.loadable() == everyone - family


def test_an_id_that_dsh_escapes_works_in_every_command(blank):
    id = "im:room:7"
    with blank.sdk() as dsh:
        dsh.start_session(id).run("Who is on call tonight?")
    assert blank.folder("im~003Aroom~003A7").is_dir()
    before = blank.files()
    assert blank.listed().keys() == {id}
    assert id in blank.run("show", id).stdout
    for way_back in (["undo"], ["trash", "restore", id]):
        blank.change("rm", id)
        assert blank.trashed() == {id}
        assert not list(blank.home.glob("sessions/*/*"))
        blank.change(*way_back)
        assert blank.files() == before
    assert blank.loadable() == {id}
    blank.change("rm", "im:room")
    blank.change("trash", "purge", id)
    assert not blank.holding("on call tonight")


OLD_SESSION = "session-aaaaaaaa-0000-4000-8000-000000000001"


def test_a_migrated_session_goes_with_both_its_logs_and_does_not_come_back(blank, recorded_home):
    # DSH resumes a session only in a workspace that exists, so the recorded one moves into the site.
    workspace = blank.site.workspace("project")
    (recorded,) = recorded_home("0.1.5rc1").glob(f"sessions/*/{OLD_SESSION}/session.v3.jsonl.zstd")
    old = blank.home / "sessions" / logs.project_folder(workspace) / OLD_SESSION / recorded.name
    old.parent.mkdir(parents=True)
    was, now = (json.dumps(path).encode()[1:-1] for path in (logs.rows(recorded)[0]["cwd"], str(workspace)))
    logs.write(old, [frame.replace(was, now) for frame in logs.frames(recorded)])
    with blank.dsh() as api:
        api.say(OLD_SESSION, "After the upgrade.")
    assert old.exists()
    assert blank.log(OLD_SESSION).exists()

    before = blank.files()
    assert [session["format"] for session in blank.ask("ls")] == [4]
    blank.change("rm", OLD_SESSION)
    assert blank.loadable() == set()
    blank.change("undo")
    assert blank.files() == before


def append_unknown_row(log):
    row = {"type": "stranger/event", "seq": len(logs.rows(log)) - 1, "time": 1, "data": {}}
    logs.write(log, [*logs.frames(log), json.dumps(row).encode() + b"\n"])


@pytest.mark.parametrize(
    "damage",
    [
        append_unknown_row,
        lambda log: log.write_bytes(log.read_bytes() + b"junk after the last frame"),
        lambda log: log.write_bytes(b""),
    ],
    ids=["unknown row", "junk", "empty"],
)
def test_a_session_that_dsh_cannot_load_can_be_listed_and_deleted(world, ids, everyone, damage):
    folder = world.folder(ids.plain)
    damage(world.log(ids.plain))
    assert oracle.load(world.home).get(ids.plain, "hidden")
    assert world.listed().keys() == everyone
    assert ids_of(world.change("rm", ids.plain)["plan"]["items"]) == {ids.plain}
    assert not folder.exists()
