"""For each kind of damage the real DSH fails first, and works after the fix."""

import json
import os
import random
import shutil

import pytest

from rig import logs, oracle, sample
from rig.api import Refused
from rig.model import call
from tests.support.conversations import compact, knows, sent


def at(rows, kind, turn):
    """The index of the first row of this type in that turn."""
    start = next(i for i, row in enumerate(rows) if row["type"] == "turn/start" and row["data"]["turn"] == turn)
    return next(i for i, row in enumerate(rows) if i >= start and row["type"] == kind)


def renumbered(rows, first):
    return [row | {"seq": seq} for seq, row in enumerate(rows, first)]


def without(rows, index):
    return rows[:index] + rows[index + 1 :]


def colliding_closers(rows):
    cut = at(rows, "step/end", 2)
    closers = [rows[cut], rows[at(rows, "turn/end", 2)], rows[cut] | {"type": "session/end-seed", "data": {}}]
    return [*rows[:cut], *renumbered([row | {"time": row["time"] + 1} for row in closers], cut), *rows[cut:]]


def two_writers(rows):
    second, third = (at(rows, "turn/end", turn) + 1 for turn in (1, 2))
    theirs = [row | {"data": row["data"] | ({"turn": 2} if "turn" in row["data"] else {})} for row in rows[third:]]
    return rows[:third] + renumbered(theirs, second)


def unknown_type(rows):
    index = at(rows, "session-log-deepseek/delivery-accepted", 2)
    return [*rows[:index], rows[index] | {"type": "plugin:other/note", "data": {}}, *rows[index + 1 :]]


ROW_DAMAGE = {
    "gap": lambda rows: rows[: at(rows, "step/start", 2)] + rows[at(rows, "tool/result", 2) :],
    "repeat": lambda rows: rows[: at(rows, "tool/call", 2)] + rows[at(rows, "turn/start", 2) :],
    "restart": lambda rows: rows[: (cut := at(rows, "turn/end", 2) + 1)] + renumbered(rows[cut:], 0),
    "two-writers": two_writers,
    "closers": colliding_closers,
    "front": lambda rows: rows[at(rows, "assistant/message", 2) :],
    "unknown-type": unknown_type,
    "no-result": lambda rows: renumbered(without(rows, at(rows, "tool/result", 2)), 0),
}


def damage(log, kind):
    header, *rows = logs.rows(log)
    if kind in ROW_DAMAGE:
        logs.write(log, logs.framed(header, ROW_DAMAGE[kind](rows)))
    elif kind == "single-frame":
        logs.write(log, [logs.lines([header, *rows])])
    elif kind == "no-header":
        logs.write(log, [logs.lines(rows)])
    else:
        cut, end = at(rows, "assistant/message", 2), at(rows, "tool/result", 2)
        logs.write(log, [*logs.framed(header, rows[:cut]), logs.lines(rows[cut:end])])
        torn = log.read_bytes()[:-40]
        logs.write(log, [logs.lines(rows[end:])])
        log.write_bytes(torn + log.read_bytes())


def codes(report, group="fixable"):
    return {finding["code"] for finding in report[group]}


def carries_on(world, session, said):
    """It resumes with its turns, compacts, and resumes again after a restart."""
    with world.dsh() as api:
        assert world.continues(api, session, said)
        api.say(session, "Much to say. " * 200)
        compact(api, session)
    with world.dsh() as api:
        sent(world, api, session)


def test_every_kind_of_broken_log_runs_again_with_its_later_turns(blank, talk):
    with blank.dsh() as api:
        sessions = {kind: talk(api, "A", "B", "C") for kind in (*ROW_DAMAGE, "single-frame", "no-header", "torn")}
    for kind, session in sessions.items():
        damage(blank.log(session), kind)
    errors = oracle.load(blank.home)
    assert [kind for kind, session in sessions.items() if errors.get(session, "hidden") is None] == []
    before = blank.files()
    report = blank.ask("doctor", status=1)
    found = {(each["id"], each["code"]) for each in report["fixable"] if not each["code"].startswith("lost-")}
    special = {"unknown-type": "rows-made-ignorable"}
    assert found == {(session, special.get(kind, "log-damaged")) for kind, session in sessions.items()}
    lossy = {each["id"] for each in report["fixable"] if each["code"].startswith("lost-")}
    assert {kind for kind, session in sessions.items() if session in lossy} == {"gap", "front", "no-result", "torn"}
    assert blank.files() == before
    blank.change("doctor", "--fix")
    blank.change("undo")
    assert blank.files() == before
    blank.change("doctor", "--fix")
    assert blank.loadable() == set(sessions.values())
    with blank.dsh() as api:
        assert all(api.titles().values())
        for kind, session in sessions.items():
            assert knows(blank, api, session) >= (set("BC") if kind == "front" else set("ABC")), kind
            compact(api, session)
    with blank.dsh() as api:
        for session in sessions.values():
            sent(blank, api, session)
    blank.ask("doctor")
    assert "written to since" in blank.run("undo", "--yes", status=1).stderr


@pytest.mark.long
def test_logs_that_are_cut_repeated_and_spliced_at_random_load_again(blank, talk):
    with blank.dsh() as api:
        source = talk(api, "A", "B")
        api.say(source, call("subagent", description="child", prompt="SAY Done."))
        compact(api, source)
        talk(api, "C", "D", session=source)
    header, *rows = logs.rows(log := blank.log(source))
    kept, chance = at(rows, "turn/start", max(row["data"].get("turn") or 0 for row in rows)), random.Random(7)
    for number in range(60):
        mixed = rows[:kept]
        for _ in range(chance.randint(1, 3)):
            start, end = sorted(chance.sample(range(len(mixed)), 2))
            place = chance.randrange(len(mixed))
            piece = [row | {"time": row["time"] + number % 2} for row in mixed[start:end]]
            mixed = chance.choice(
                [mixed[:start] + mixed[end:], mixed[:end] + piece + mixed[end:], mixed[:place] + piece + mixed[place:]]
            )
        (folder := log.parents[1] / f"mix-{number}").mkdir()
        logs.write(folder / log.name, logs.framed(header | {"id": folder.name}, mixed + rows[kept:]))
    blank.change("doctor", "--fix")
    assert len(blank.loadable()) == 62
    with blank.dsh() as api:
        for number in range(0, 60, 6):
            assert "D" in knows(blank, api, f"mix-{number}")


@pytest.mark.parametrize("release", ["0.1.2rc1", "0.1.5rc1"])
def test_an_older_log_that_steps_back_keeps_both_runs(blank, recorded_home, release):
    paths = recorded_home(release, blank.home).glob("sessions/*/*/*.zstd")
    log = next(path for path in sorted(paths) if b"first answer" in b"".join(logs.frames(path)))
    everyone, (header, *rows) = blank.loadable(), logs.rows(log)
    again = [row | {"time": row["time"] + 1} if "time" in row else row | {"time0": row["time0"] + 1} for row in rows]
    logs.write(log, logs.framed(header, rows + again))
    assert oracle.load(blank.home)[header["id"]]
    assert codes(blank.ask("doctor", status=1)) == {"log-damaged", "overtaken-turns"}
    blank.change("doctor", "--fix")
    assert blank.loadable() == everyone | {f"{header['id']}-2"} and logs.rows(log)[1:] == again


def misplace(world, ids, kind):
    folder, log = world.folder(ids.plain), world.log(ids.plain)
    if kind == "copied":
        shutil.copytree(folder, folder.with_name(f"{folder.name} copy"))
    elif kind == "renamed":
        folder.rename(folder.with_name("my notes"))
    elif kind == "moved":
        shutil.move(folder, world.home / "sessions/.trash" / folder.name)
    elif kind == "misnamed":
        log.rename(log.with_name("session.v3.jsonl.zstd"))
    elif kind == "plain":
        log.with_suffix("").write_bytes(b"".join(logs.frames(log)))
        log.unlink()
    elif kind == "stray":
        (folder.parent / "export.jsonl").write_text('{"note": 1}\n')
    else:
        header, *rows = logs.rows(log)
        (twin := world.home / "sessions" / logs.project_folder(world.site.root) / folder.name).mkdir(parents=True)
        title = {"title": "Another way", "messageSeqs": [], "source": {"kind": "user"}}
        other = [*rows[:3], rows[3] | {"type": "session/title", "data": title}] if kind == "diverged" else rows[:3]
        logs.write(twin / log.name, logs.framed(header | {"cwd": str(world.site.root)}, other))
        (twin / "session.lock").touch()


@pytest.mark.parametrize("kind", ["copied", "renamed", "moved", "misnamed", "plain", "stray", "shorter", "diverged"])
@pytest.mark.in_ci("copied", "diverged")
def test_one_misplaced_file_no_longer_empties_the_list(world, ids, everyone, kind):
    rows = logs.rows(world.log(ids.plain))
    misplace(world, ids, kind)
    with pytest.raises(RuntimeError, match="could not list"):
        oracle.listed(world.home)
    before = world.files()
    world.ask("doctor", status=1)
    world.change("doctor", "--fix")
    assert world.loadable() == everyone | ({f"{ids.plain}-2"} if kind == "diverged" else set())
    assert logs.rows(world.log(ids.plain)) == rows
    world.ask("doctor")
    world.change("undo")
    assert world.files() == before
    world.change("doctor", "--fix")
    carries_on(world, ids.plain, sample.PROMPTS["plain"])


@pytest.mark.parametrize("kind", ["registry-broken", "registry-encoding", "in-two-workspaces", "ungrouped"])
@pytest.mark.in_ci("in-two-workspaces")
def test_the_list_of_workspaces_is_mended(world, ids, kind):
    members = world.marks()["members"]
    registry = json.loads(raw := (path := world.home / "storages/workspace.json").read_bytes())
    for workspace in registry["tables"]["workspaces"].values():
        others = [id for id in workspace["sessionIds"] if id != ids.plain]
        workspace["sessionIds"] = others if kind == "ungrouped" else [ids.plain, *others]
    raws = {"registry-broken": raw[:200], "registry-encoding": b"\xef\xbb\xbf" + raw}
    path.write_bytes(damaged := raws.get(kind, json.dumps(registry, indent=2, ensure_ascii=False).encode() + b"\n"))
    with world.dsh() as api:
        if kind == "ungrouped":
            assert ids.plain in api.sessions() and not world.is_marked(ids.plain)
        else:
            with pytest.raises(Refused):
                api.sessions()
    assert codes(world.ask("doctor", status=1)) == {kind}
    world.change("doctor", "--fix")
    world.change("undo")
    assert path.read_bytes() == damaged
    world.change("doctor", "--fix")
    carries_on(world, ids.plain, sample.PROMPTS["plain"])
    # A list that DSH builds anew has the subagents in it too.
    assert all(set(each) <= set(world.marks()["members"][name]) for name, each in members.items())
    assert json.dumps(world.marks()["members"]).count(ids.plain) == 1


@pytest.mark.parametrize("in_trash", [False, True])
@pytest.mark.in_ci(True)
def test_an_altered_image_and_a_dead_subagent_are_mended(world, ids, in_trash):

    def catalog(api):
        return json.dumps(api.sessions()[ids.parent]["projections"]["values"]["subagentCatalog"])

    (image,) = world.home.glob("attachments/v1/objects/*/*")
    if in_trash:
        log = world.log(ids.pictured)
        before = log.read_bytes()
        world.change("image", "offload", ids.pictured, "--all", "--delete-stored")
        log.write_bytes(before)
    image.parent.mkdir(exist_ok=True)
    image.unlink(missing_ok=True)
    image.write_bytes(b"not the picture")
    shutil.rmtree(world.folder(ids.sibling))
    with world.dsh() as api:
        assert not world.continues(api, ids.pictured, "")
        assert ids.sibling in catalog(api) and ids.sibling not in api.sessions()
    damaged = world.files()
    found = codes(world.ask("doctor", status=1))
    assert found == {"image-in-trash" if in_trash else "images-gone", "dead-subagents"}
    world.change("doctor", "--fix")
    world.change("undo")
    assert world.files() == damaged
    world.change("doctor", "--fix")
    world.ask("doctor")
    carries_on(world, ids.pictured, sample.PROMPTS["pictured"])
    with world.dsh() as api:
        assert world.continues(api, ids.parent, "")
        assert ids.child in catalog(api) and ids.sibling not in catalog(api)


@pytest.mark.parametrize("running", [False, True])
def test_a_moved_project_s_sessions_resume_in_the_new_folder(world, ids, family, running):
    old, marks = world.listed()[ids.parent]["workspace"], world.marks()
    new = shutil.move(old, world.site.root / "新 place")
    assert codes(world.ask("doctor"), "notes") == {"project-gone"}
    os.mkdir(old)  # As DSH does when it opens the project last used.
    assert [note["path"] for note in world.ask("doctor")["notes"] if "dshkeep mv" in note["hint"]] == [old]
    if not running:
        logs_before = {id: world.log(id).read_bytes() for id in family}
        world.change("mv", old, str(new), ids.parent)
        assert set(world.listed("--workspace", str(new))) == family
        world.change("undo")
        assert {id: world.log(id).read_bytes() for id in family} == logs_before
        assert world.marks()["members"] == marks["members"]
        world.change("mv", old, str(new))
    with world.plugged() as api:
        if running:
            api.open(ids.plain)
            world.change("mv", old, str(new))
        assert api.titles()[ids.parent] == sample.TITLES["parent"]
        for id in (ids.parent, ids.plain):
            api.say(id, call("write", file_path=f"{id}.txt", content="here"))
            assert (new / f"{id}.txt").exists() and id in world.marks()["members"][new.name]
    assert not world.ask("doctor")["notes"] and world.marks()["archived"] == marks["archived"]


@pytest.mark.parametrize("release", ["0.1.1rc1", "0.1.2rc1", "0.1.5rc1", "0.2.1rc2"])
def test_sound_homes_of_every_release_raise_no_alarm(blank, recorded_home, release):
    recorded_home(release, blank.home)
    before = blank.files()
    assert ("cannot-migrate" in codes(blank.ask("doctor"), "notes")) == (release == "0.1.1rc1")
    assert not blank.change("doctor", "--fix")["applied"] and blank.files() == before
