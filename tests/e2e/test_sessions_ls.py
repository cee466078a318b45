import os
import shutil
from datetime import datetime

import pytest

from rig import logs, oracle, sample
from rig.model import call
from rig.sample import TITLES
from rig.waiting import until
from tests.support.world import CACHES, ids_of


def milliseconds(moment):
    return round(datetime.fromisoformat(moment).timestamp() * 1000)


def test_ls_has_the_sessions_titles_and_workspaces_that_dsh_has(world, everyone):
    listed = world.listed()
    with world.dsh() as api:
        rows, titles = api.sessions(), api.titles()
    assert listed.keys() == rows.keys() == everyone
    assert {id: session["title"] for id, session in listed.items()} == titles
    assert {id: session["workspace"] for id, session in listed.items()} == {id: row["cwd"] for id, row in rows.items()}


def test_ls_tells_subagents_from_forks_and_shows_pins_and_archives(world, ids):
    listed = world.listed()
    assert {id: (each["kind"], each["parent"]) for id, each in listed.items() if each["kind"] != "session"} == {
        ids.child: ("subagent", ids.parent),
        ids.sibling: ("subagent", ids.parent),
        ids.grandchild: ("subagent", ids.child),
        ids.fork: ("fork", ids.source),
    }
    flagged = {
        flag: [id for id, each in listed.items() if each[flag]]
        for flag in ("pinned", "archived", "live", "leftover", "problem")
    }
    assert flagged == {"pinned": [ids.pinned], "archived": [ids.archived], "live": [], "leftover": [], "problem": []}


def test_sizes_and_dates_are_those_on_disk(world, ids):
    session = world.listed()[ids.plain]
    files = [*world.folder(ids.plain).iterdir(), world.cache(ids.plain)]
    header, *rows = logs.rows(world.log(ids.plain))
    prompted = next(row["time"] for row in rows if row["type"] == "user/message")
    assert (session["bytes"], session["files"]) == (sum(file.stat().st_size for file in files), len(files))
    assert milliseconds(session["created"]) == header["createdAt"]
    assert prompted <= milliseconds(session["last_active"]) <= rows[-1]["time"]


def test_du_counts_the_logs_and_the_spilled_output_of_both_kinds(world):
    kinds = {each["kind"]: each["bytes"] for each in world.ask("du")["kinds"]}
    assert kinds["logs"] == sum(file.stat().st_size for file in world.home.glob("sessions/*/*/*"))
    assert kinds["spills"] == sum(file.stat().st_size for file in world.spills())


def test_titles_and_dates_do_not_depend_on_the_projection_cache(world):
    def facts():
        return {id: (each["title"], each["created"], each["last_active"]) for id, each in world.listed().items()}

    with_cache = facts()
    shutil.rmtree(world.home / CACHES)
    shutil.rmtree(world.home / "dshkeep", ignore_errors=True)
    assert facts() == with_cache


def test_a_rename_in_dsh_shows_in_the_next_ls_though_the_cache_is_stale(world, ids):
    assert world.listed()[ids.plain]["title"] == sample.TITLES["plain"]
    stale = world.cache(ids.plain).read_bytes()
    with world.dsh() as api:
        api.rename(ids.plain, "发票模块")
    world.cache(ids.plain).write_bytes(stale)
    assert world.listed()[ids.plain]["title"] == "发票模块"


def test_the_piped_tree_is_plain_text_with_subagents_under_their_parent(world, ids):
    text = world.run("ls", "--tree").stdout
    assert "\x1b" not in text
    assert all(title in text for title in sample.TITLES.values())
    parent, child, grandchild = (
        text.index(id.removeprefix("session-")[:8]) for id in (ids.parent, ids.child, ids.grandchild)
    )
    assert parent < child < grandchild


TEAM_PLUGIN = [
    *({"id": f"tool-subagent{row}", "disabled": True} for row in ("", "-control", "-list-agents", "-fork")),
    {
        "insert": [
            {"id": name, "name": f"@deepseek-ai/dsh-experimental-{name}"} for name in ("agent-team", "tool-agent-team")
        ]
    },
]


def test_a_member_of_an_active_team_is_skipped(blank):
    with blank.plugged(*TEAM_PLUGIN) as api:
        lead = api.new(blank.site.workspace("project"), "Lead")
        api.say(lead, call("spawn_teammate", name="writer", description="writer", prompt="SAY Done."))
        (teammate,) = blank.listed("--kind", "teammate")
        assert blank.change("rm", teammate, status=1)["error"]["code"] == "team-member"
        assert ids_of(blank.change("rm", lead, "--stop")["plan"]["items"]) == {lead, teammate}


@pytest.fixture
def team(blank):
    """A lead and two teammates, made by DSH's agent-team plugin: (lead, teammates)."""
    hires = [call("spawn_teammate", name=name, description=name, prompt="SAY Done.") for name in ("writer", "editor")]
    with blank.sdk(*TEAM_PLUGIN) as dsh:
        dsh.start_session("session-lead").run("\n".join(hires))
        until(lambda: len(list(blank.home.glob("sessions/*/*/*.zstd"))) == 3)
    rows = logs.rows(blank.log("session-lead"))
    return "session-lead", {row["data"]["member"]["id"] for row in rows if row["type"] == "team/member"}


def test_teammates_are_listed_as_such_and_go_together_with_the_team_option(blank, team):
    lead, teammates = team
    assert len(teammates) == 2
    kinds = {id: (each["kind"], each["parent"]) for id, each in blank.listed().items()}
    assert kinds == {lead: ("session", None)} | dict.fromkeys(teammates, ("teammate", lead))
    assert ids_of(blank.change("rm", min(teammates), "--team")["plan"]["items"]) == teammates
    assert blank.loadable() == {lead}


@pytest.mark.parametrize(("release", "format"), [("0.1.1rc1", 0), ("0.1.2rc1", 0), ("0.1.5rc1", 3), ("0.2.1rc2", 4)])
def test_the_homes_of_every_release_are_listed_as_dsh_lists_them(blank, recorded_home, release, format):
    recorded_home(release, blank.home)
    listed = blank.listed()
    assert listed.keys() == oracle.listed(blank.home)
    assert {session["format"] for session in listed.values()} == {format}
    for id, session in listed.items():
        (log,) = blank.folder(id).glob("*.zstd")
        titles = [row["data"]["title"] for row in logs.rows(log) if row["type"] == "session/title"]
        assert session["title"] == (titles[-1] if titles else None)


def test_an_uncompressed_log_is_read_and_one_from_the_future_is_named(blank):
    plain = {"id": "session-persistence-jsonl", "config": {"root": str(blank.home / "sessions"), "compression": "none"}}
    with blank.sdk(plain) as dsh:
        for name in ("present", "future"):
            dsh.start_session(f"session-{name}").run(f"Notes on the {name}")
    log = blank.folder("session-future") / "session.v4.jsonl"
    log.with_name("session.v5.jsonl").write_bytes(log.read_bytes().replace(b'"version":4', b'"version":5', 1))
    listed = blank.listed()
    assert (listed["session-present"]["title"], listed["session-present"]["problem"]) == ("Notes on the present", None)
    assert listed["session-future"]["format"] == 5
    assert listed["session-future"]["problem"]


def test_old_file_times_do_not_make_a_recent_conversation_old(world):
    for path in world.home.rglob("*"):
        os.utime(path, (1e9, 1e9))
    assert world.listed("--older-than", "30d") == {}


def test_viewing_an_old_conversation_does_not_make_it_recent(world, ids):
    world.backdate(ids.plain, days=100)
    rows = len(logs.rows(world.log(ids.plain)))
    with world.dsh() as api:
        api.open(ids.plain)
    assert len(logs.rows(world.log(ids.plain))) > rows
    assert [session["title"] for session in world.ask("ls", "--older-than", "30d")] == [TITLES["plain"]]


def test_first_use_on_a_home_of_old_sessions_removes_nothing(world, ids, everyone):
    for session in everyone:
        world.backdate(session, days=1000)
    before = world.files()
    assert world.listed("--older-than", "900d").keys() == everyone
    for command in (["ls", "--tree"], ["du"], ["show", ids.plain], ["history"], ["trash", "ls"]):
        world.run(*command)
    assert world.files() == before
