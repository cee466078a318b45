import pytest

from rig import sample
from rig.sample import PROMPTS
from rig.shape import Shape
from tests.support.world import ids_of


@pytest.mark.shapes(*Shape)
def test_undo_of_everything_brings_back_every_byte(world, everyone):
    before = world.files()
    world.change("rm", *everyone)
    assert world.loadable() == set()
    assert not any(map(world.is_marked, everyone))
    world.change("undo")
    assert world.files() == before
    assert world.trashed() == set()


def test_undo_restores_order_pin_archive_and_schedule_after_dsh_has_written_since(world, ids):
    marks = world.marks()
    chosen = (ids.pinned, ids.archived, ids.source)
    files = {path: digest for path, digest in world.files().items() if any(id in str(path) for id in chosen)}
    world.change("rm", *chosen)
    with world.dsh() as api:
        newer = {name: api.new(world.site.workspace(name), "Newer") for name in (sample.SHOP, sample.NOTES)}
        for session in newer.values():
            api.say(session, "Hello.")
        api.pin(ids.plain)

    world.change("undo")
    assert files.items() <= world.files().items()
    with world.dsh() as api:
        assert world.continues(api, ids.pinned, PROMPTS["pinned"])
        api.say(ids.pinned, "CALL schedule_list {}")
        assert next(iter(marks["schedules"])) in world.model.last_prompt().rpartition("schedule_list")[2]
        api.archive(ids.pictured)  # DSH writes out its own view of the registry.
    now = world.marks()
    assert now["members"] == {name: [newer[name], *members] for name, members in marks["members"].items()}
    assert sorted(now["pinned"]) == sorted([ids.pinned, ids.plain])
    assert sorted(now["archived"]) == sorted([ids.archived, ids.pictured])
    assert now["schedules"] == marks["schedules"]


def test_neighbours_deleted_apart_return_to_their_places_in_any_order(world, ids):
    before = world.files()
    neighbours = (ids.source, ids.spiller, ids.parent)
    for session in neighbours:
        world.change("rm", session)
    for session in neighbours:
        world.change("trash", "restore", session)
    assert world.files() == before


def test_history_lists_operations_and_undo_takes_the_one_named(world, ids):
    first = world.change("rm", ids.plain)["operation"]
    second = world.change("rm", ids.pictured)["operation"]
    assert ids_of(world.ask("history")) == {first, second}
    world.change("undo", str(first))
    assert ids.plain in world.listed()
    assert world.trashed() == {ids.pictured}


def test_undo_never_overwrites_a_new_session_with_the_same_id(blank):
    def converse(text):
        with blank.sdk() as dsh:
            dsh.start_session("session-daily").run(text)

    converse("Monday's report")
    blank.change("rm", "daily")
    converse("Tuesday's report")
    before = blank.files()
    blank.change("undo", status=1)
    assert blank.files() == before
    assert blank.trashed() == {"session-daily"}
