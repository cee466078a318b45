"""Different operations on one session, and taking them back out of order."""

import shutil

import pytest

from rig import logs, sample
from tests.support.conversations import compact, knows
from tests.support.made import Made
from tests.support.world import ids_of


def lose_a_row(world, session, kind, which):
    header, *rows = logs.rows(log := world.log(session))
    lost = [row for row in rows if row["type"] == kind][which]
    logs.write(log, logs.framed(header, [row for row in rows if row is not lost]))


def test_an_offload_is_taken_back_after_a_repair_has_renumbered_the_log(world, ids):
    offload = world.change("image", "offload", ids.pictured, "--all", "--delete-stored")["operation"]
    lose_a_row(world, ids.pictured, "request/context", 0)
    world.change("doctor", "--fix")
    world.change("undo", offload)
    assert [(each["state"], each["stored"]) for each in world.ask("image", "ls", ids.pictured)] == [
        ("in-context", True)
    ]
    assert ids.pictured in world.loadable()


@pytest.mark.parametrize("damaged_turn", [1, 3])
def test_a_deleted_turn_outlasts_a_repair_and_returns_if_the_damage_came_after_it(blank, talk, damaged_turn):
    with blank.dsh() as api:
        session = talk(api, "A", "B", "C")
    deletion = blank.change("turn", "rm", session, "2")["operation"]
    lose_a_row(blank, session, "workspace/changes", 0 if damaged_turn == 1 else -1)
    assert "turns-stranded" in {each["code"] for each in blank.change("doctor", "--fix")["plan"]["remarks"]}
    assert [turn["deleted"] for turn in blank.ask("turn", "ls", session)] == [False, True, False]
    if damaged_turn == 1:
        assert blank.change("undo", deletion, status=1)["error"]["code"] == "rows-moved"
        assert blank.ask("search", "SAID-B", "--trash")
    else:
        blank.change("undo", deletion)
    with blank.dsh() as api:
        assert knows(blank, api, session) == set("AC" if damaged_turn == 1 else "ABC")


def test_scratch_files_can_be_kept_after_their_project_has_moved(world, ids):
    made = Made(world.site.root)
    made.project = old = world.site.workspace(sample.SHOP)
    made.scratch(ids.plain, **{"plan.txt": "a plan", "draft.txt": "not yet"})
    new = shutil.move(old, world.site.root / "new")
    world.change("mv", str(old), str(new))
    assert "not yet" not in world.run("scratch", "keep", ids.plain, "plan.txt", "--yes").stdout
    assert (new / "plan.txt").read_text() == "a plan" and not old.exists()
    assert world.change("trash", "restore", ids.plain, status=1)["error"]["code"] == "not-deleted"


@pytest.mark.parametrize(
    ("commands", "survivor"),
    [
        ("rm fork; rm source; trash restore fork; trash purge --all", "fork"),
        ("rm fork source; trash restore fork; trash purge --all", "fork"),
        ("rm fork source; trash purge source; trash restore fork", "fork"),
        ("rm fork source; trash purge source; trash purge fork", None),
        ("rm source; rm fork --purge; trash restore source", "source"),
        ("rm source; rm fork; trash purge fork; trash restore source", "source"),
        ("rm source; rm fork --purge; trash purge --all", None),
    ],
)
def test_shared_spilled_output_lasts_exactly_as_long_as_a_session_cites_it(world, ids, commands, survivor):
    shared = world.spills_cited_by(ids.source)
    for command in commands.split("; "):
        world.change(*(getattr(ids, word, word) for word in command.split()))
    assert len(shared) == 2 and world.spills() & shared == (shared if survivor else set())
    assert survivor or not world.holding("compiling unit 1")


def test_the_notice_of_a_subagent_that_was_deleted_first_still_goes_with_its_turn(world, ids):
    world.change("rm", ids.child, ids.sibling)
    world.change("turn", "rm", ids.parent, "1", "--with-notices")
    world.change("trash", "purge", "--all")
    assert not world.holding("Two branches lack tests")


def test_repeated_undo_walks_back_through_a_restore(world, ids):
    before = logs.rows(world.log(ids.plain))
    for command in (["turn", "rm", ids.plain, "1"], ["rm", ids.plain], ["trash", "restore", ids.plain]):
        world.change(*command)
    assert [world.change("undo")["applied"] for _ in range(4)] == [True, True, True, False]
    assert logs.rows(world.log(ids.plain)) == before


def test_purging_a_turn_names_its_fork_and_takes_its_title_out_of_the_trash(blank, talk):
    with blank.dsh() as api:
        session = talk(api, "A", "B")
        fork = api.fork(session, "Fork")
    title = blank.listed()[session]["title"]
    blank.change("turn", "rm", session, "2")
    first = blank.change("turn", "rm", session, "1")["operation"]
    assert title and ids_of(blank.change("trash", "purge", first)["copies"]) == {fork}
    assert [item["title"] for item in blank.ask("trash", "ls")] == [None]


def test_purging_a_turn_takes_a_summary_of_it_that_an_earlier_deletion_dropped(blank, talk):
    with blank.dsh() as api:
        compact(api, session := talk(api, "A", "B", "C"))
    dropping = blank.change("turn", "rm", session, "1", "--summary", "drop")["operation"]
    second = blank.change("turn", "rm", session, "2")["operation"]
    assert {item["operation"] for item in blank.change("trash", "purge", second)["plan"]["items"]} == {dropping, second}


def test_undoing_a_move_keeps_the_pins_that_were_changed_since(world, ids):
    members = world.marks()["members"]
    with world.plugged() as api:
        world.change("mv", str(world.site.workspace(sample.SHOP)), str(world.site.workspace("new")))
        api.pin(ids.plain)
        world.change("undo")
    assert ids.plain in world.marks()["pinned"] and world.marks()["members"] == members


def test_the_doctor_joins_generations_of_one_log_that_lie_in_two_projects(blank, recorded_home):
    recorded_home("0.1.5rc1", blank.home)
    session, found = next((id, each) for id, each in blank.listed().items() if each["kind"] == "session")
    older = (log := blank.folder(session) / "session.v3.jsonl.zstd").read_bytes()
    blank.change("mv", found["workspace"], str(blank.site.workspace("new")))
    with blank.dsh() as api:
        api.rename(session, "Migrated")
    everyone = blank.loadable()
    (blank.folder(session) / log.name).unlink()
    log.parent.mkdir(parents=True)
    log.write_bytes(older)
    with pytest.raises(RuntimeError, match="duplicate"):
        blank.loadable()
    blank.change("doctor", "--fix")
    assert blank.loadable() == everyone and blank.listed()[session]["title"] == "Migrated"
