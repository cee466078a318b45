from pathlib import Path

import pytest

from rig import sample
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
