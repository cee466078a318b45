import pytest

from rig.sample import PROMPTS, REMINDER, TITLES
from rig.shape import Shape
from tests.support.world import ids_of


@pytest.mark.parametrize("at_once", [False, True], ids=["trash purge", "rm --purge"])
@pytest.mark.shapes(*Shape)
def test_a_purge_leaves_no_trace_of_the_text(world, ids, at_once):
    roles = ("parent", "spiller", "pinned", "archived")
    texts = [
        *(TITLES[role] for role in roles),
        *(PROMPTS[role] for role in (*roles, "child", "grandchild", "sibling")),
        REMINDER,
        "payment auditor",
        "timeout on request",
    ]
    chosen = [getattr(ids, role) for role in roles]
    # Give dshkeep every chance to keep a copy of its own.
    world.listed()
    world.change("rm", *chosen)
    world.change("undo")
    world.listed()
    assert all(map(world.holding, texts))

    if at_once:
        result = world.change("rm", *chosen, "--purge")
    else:
        world.change("rm", *chosen)
        result = world.change("trash", "purge", "--all")
    assert {text: paths for text in texts if (paths := world.holding(text))} == {}
    assert (result["copies"], result["unreached"], result["pending"]) == ([], [], [])


@pytest.mark.parametrize(
    ("role", "holder"), [("source", "fork"), ("sibling", "parent")], ids=["fork of it", "parent of it"]
)
def test_a_purge_names_the_other_session_that_repeats_the_text(world, ids, role, holder):
    holder = getattr(ids, holder)
    result = world.change("rm", getattr(ids, role), "--purge")
    assert ids_of(result["copies"]) == {holder}
    assert {world.log(holder)} <= world.holding(PROMPTS[role]) <= {world.log(holder), world.cache(holder)}


def test_a_purge_names_every_session_that_repeats_a_nested_subagents_task(world, ids):
    result = world.change("rm", ids.grandchild, "--purge")
    holders = {path.parent.name for path in world.holding(PROMPTS["grandchild"]) if path.suffix == ".zstd"}
    assert ids.child in holders
    assert holders <= ids_of(result["copies"])


def test_purging_one_session_leaves_the_rest_of_the_trash_restorable(world, ids, everyone):
    world.change("rm", ids.plain, ids.pictured)
    world.change("trash", "purge", ids.plain)
    assert not world.holding(PROMPTS["plain"])
    world.change("trash", "restore", ids.pictured)
    with world.dsh() as api:
        assert api.sessions().keys() == everyone - {ids.plain}
        assert world.continues(api, ids.pictured, PROMPTS["pictured"])


def test_a_purge_cannot_be_undone(world, ids):
    operation = world.change("rm", ids.plain, "--purge")["operation"]
    before = world.files()
    assert "error" in world.change("undo", str(operation), status=1)
    assert world.files() == before


def test_a_purge_exits_1_and_names_a_search_database_that_still_holds_the_text(world, ids):
    database = world.home / "search.sqlite"
    with world.dsh({"id": "session-query-sqlite", "config": {"path": str(database), "openAt": "first-search"}}) as api:
        api.rpc("session/search", request={"query": "invoicing"})
    result = world.change("rm", ids.plain, "--purge", status=1)
    left = world.holding(PROMPTS["plain"])
    assert left
    assert all(path.name.startswith(database.name) for path in left)
    assert str(database) in str(result["unreached"])


def test_a_fork_opens_and_continues_after_its_source_is_purged(world, ids):
    world.change("rm", ids.source, "--purge")
    fork = world.listed()[ids.fork]
    assert (fork["kind"], fork["leftover"]) == ("fork", None)
    with world.dsh() as api:
        assert world.continues(api, ids.fork, PROMPTS["source"])
