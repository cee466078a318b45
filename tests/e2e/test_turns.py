"""Deleted turns are judged by what the real DSH then sends to the model."""

import json
import shutil
import sys

import pytest

from rig import logs, sample
from rig.model import call
from rig.shape import Shape
from rig.waiting import until
from tests.support.conversations import compact, knows, sent


def outside_the_trash(world, text):
    return {path for path in world.holding(text) if not path.is_relative_to(world.home / "dshkeep/trash")}


def test_first_middle_last_several_and_all_turns_leave_the_model_forks_and_the_disk(blank, talk):
    cases = {"1": "BC", "2": "AC", "3": "AB", "1,3": "B", "1-3": ""}
    with blank.dsh() as api:
        source = talk(api, "A", "B", "C")
        sessions = {turns: api.fork(source, turns) for turns in cases}
    before = blank.files()
    blank.change("turn", "rm", source, "1-3")
    blank.change("undo")
    assert blank.files()[blank.log(source)] == before[blank.log(source)]

    for turns, session in sessions.items():
        copies = blank.change("turn", "rm", session, turns)["copies"]
        assert source in {copy["id"] for copy in copies}
    blank.change("turn", "rm", source, "1")
    assert blank.listed()[source]["title"] is None
    assert not {blank.log(source), blank.cache(source)} & blank.holding("-A")
    assert [turn["deleted"] for turn in blank.ask("turn", "ls", source)] == [True, False, False]
    with blank.dsh() as api:
        for turns, session in sessions.items():
            request = sent(blank, api, session)
            assert {name for name in "ABC" if f"-{name} " in request or f"SAID-{name}" in request} == set(cases[turns])
        assert "ASK-A" not in sent(blank, api, api.fork(source, "later"))
        for session in sessions.values():
            talk(api, "D", session=session)
            compact(api, session)
    with blank.dsh() as api:
        for session in sessions.values():
            sent(blank, api, session)


@pytest.mark.shapes(*Shape)
def test_a_live_session_loses_its_turn_and_gets_it_back_after_more_turns(blank, talk):
    with blank.plugged() as api:
        session = talk(api, "A", "B")
        api.pin(session)
        api.change("turns", verb="turn-rm", session=session, turns=[2])
        assert api.sessions()[session]["projections"]["values"]["dshkeepDeletedTurns"] == [2]
        for text in ("ASK-B", "WROTE-B", "SAID-B"):
            assert outside_the_trash(blank, text) == set()
        talk(api, "C", session=session)
        assert knows(blank, api, session) == {"A", "C"}
        assert [each["code"] for each in blank.change("undo")["plan"]["remarks"]] == ["back-in-context"]
        assert knows(blank, api, session) == {"A", "B", "C"}
        assert blank.listed()[session]["pinned"]

        blank.change("turn", "rm", session, "2")
        compact(api, session)
        assert [each["code"] for each in blank.change("undo")["plan"]["remarks"]] == ["back-in-chat-only"]
        assert "ASK-B" in json.dumps(api.sessions()[session])
        assert "B" not in knows(blank, api, session)
        assert blank.change("undo", "op-4", status=1)["error"]["code"] == "cannot-redo"

        api.send(session, "HOLD")
        until(lambda: api.sessions()[session]["running"])
        assert blank.change("turn", "rm", session, "1", status=1)["error"]["code"] == "session-working"


def test_a_summary_is_kept_edited_or_dropped_as_the_user_chooses(blank, talk, monkeypatch):
    with blank.dsh() as api:
        source = talk(api, "A", "B")
        compact(api, source)
        talk(api, "C", session=source)
        compact(api, source)
        talk(api, "D", session=source)
        sessions = {choice: api.fork(source, choice) for choice in ("keep", "edit", "drop")}
    assert blank.change("turn", "rm", source, "1", status=1)["error"]["code"] == "summary-covers"
    (editor := blank.site.root / "editor.py").write_text("import sys; open(sys.argv[1], 'w').write('MY-SUMMARY')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    for choice, session in sessions.items():
        blank.change("turn", "rm", session, "1", "--summary", choice)
    with blank.plugged() as api:
        assert knows(blank, api, sessions["keep"]) <= {"C", "D"}
        assert "MY-SUMMARY" in sent(blank, api, sessions["edit"])
        assert knows(blank, api, sessions["drop"]) == {"B", "C", "D"}
        talk(api, "E", session=sessions["drop"])
        compact(api, sessions["drop"])
        blank.change("undo")
        for session in sessions.values():
            talk(api, "E", session=session)
            compact(api, session)
            sent(blank, api, session)

    frames = [
        frame.replace(b'"contextWindow":1000000', b'"contextWindow":5000') for frame in logs.frames(blank.log(source))
    ]
    logs.write(blank.log(source), frames)
    assert blank.change("turn", "rm", source, "1", "--summary", "drop", status=1)["error"]["code"] == "context-overflow"


def test_each_summary_is_edited_as_itself_so_a_later_drop_brings_no_deleted_words_back(blank, talk, monkeypatch):
    with blank.dsh() as api:
        compact(api, session := talk(api, "A", "B", "C"))
        compact(api, talk(api, "D", "E", session=session))
    header, *rows = logs.rows(blank.log(session))
    told = iter(["FIRST SAID-A SAID-B", "SECOND SAID-A SAID-B SAID-D SAID-E"])
    for row in (row for row in rows if row["type"] == "compaction/summary"):
        (block,) = row["data"]["summary"] = row["data"]["rawOutput"] = [{"type": "text", "text": next(told)}]
        rows[row["seq"] + 1]["data"]["content"][1] = block
    logs.write(blank.log(session), logs.framed(header, rows))
    (editor := blank.site.root / "editor.py").write_text(
        "import pathlib, sys; p = pathlib.Path(sys.argv[2]); p.write_text(p.read_text().replace(sys.argv[1], ''))"
    )
    for turn, words in (("2", "SAID-B"), ("5", "SAID-E")):
        monkeypatch.setenv("VISUAL", f"{sys.executable} {editor} {words}")
        blank.change("turn", "rm", session, turn, "--summary", "edit")
    remarks = blank.change("turn", "rm", session, "4", "--summary", "drop")["plan"]["remarks"]
    assert "earlier-summary-stays" in [each["code"] for each in remarks]
    with blank.dsh() as api:
        assert knows(blank, api, session) == {"A", "C"}
        assert "FIRST" in blank.model.last_prompt() and "SECOND" not in blank.model.last_prompt()


def test_the_spend_totals_stay_while_the_gauge_drops_and_undo_gives_the_old_figures_back(blank, talk):
    with blank.plugged() as api:
        session = talk(api, "A", "B", "C")

        def figures():
            values = api.sessions()[session]["projections"]["values"]
            return values["tokenUsage"], values["contextPressure"]["projectedTokens"]

        seen = [figures()]
        for turn in (2, 3, 1):
            api.change("turns", verb="turn-rm", session=session, turns=[turn])
            (totals, gauge), (earlier_totals, earlier_gauge) = figures(), seen[-1]
            assert totals == earlier_totals and gauge < earlier_gauge - 300
            seen.append((totals, gauge))
        for operation, expected in zip((3, 2, 1), reversed(seen[:-1]), strict=True):
            api.change("core", verb="undo", operation=f"op-{operation}")
            assert figures() == expected


def test_jobs_subagents_steering_queued_prompts_aborts_and_images_go_with_their_turn(blank, talk):
    job = call("bash", command="sleep 1; echo JOB-TEXT", description="JOB-TEXT", run_in_background=True)
    child = call("subagent", description="CHILD-TEXT", prompt="SLEEP 1\nSAY CHILD-TEXT")
    with blank.dsh() as api:
        session = talk(api, "A")
        api.send(session, f"BUSY-TEXT\n{job}\n{child}", sample.red_image())
        until(lambda: json.dumps(blank.model.requests).count("finished") and len(blank.ask("turn", "ls", session)) >= 3)
        until(lambda: b"job/settled" in b"".join(logs.frames(blank.log(session))))
        api.say(session, "SAY Quiet.")
        api.send(session, "ABORTED-TEXT\nHOLD")
        until(lambda: "ABORTED-TEXT" in blank.model.last_prompt())
        api.send(session, "QUEUED-TEXT\nSLEEP 1\nSAY SAID-B")
        api.rpc("session/cancel", request={"sessionId": session})
        api.send(session, "SLEEP 1\nSAY SAID-C")
        until(lambda: "SAID-C" in blank.model.last_prompt())
        api.send(session, "STEERED-TEXT", mode="steer")
        api.say(session, "SAY SAID-D")
    number = {turn["prompt"][:12]: str(turn["turn"]) for turn in blank.ask("turn", "ls", session)}
    conversation = logs.rows(blank.log(session))

    plan = blank.ask("turn", "rm", session, "2", "--dry-run")["plan"]
    assert {each["code"] for each in plan["remarks"]} == {"notices-stay", "subagents-stay"}
    blank.change("turn", "rm", session, "2", "--with-notices", "--with-subagents")
    blank.change("turn", "rm", session, number["ABORTED-TEXT"], number["SLEEP 1\nSAY "])
    for text in ("BUSY-TEXT", "JOB-TEXT", "CHILD-TEXT", "ABORTED-TEXT", "STEERED-TEXT"):
        assert outside_the_trash(blank, text) == set()
    shutil.copytree(blank.home, aside := blank.site.root / "aside")
    with blank.dsh() as api:
        assert knows(blank, api, session) == {"A", "B", "D"}
        assert '"image"' not in blank.model.last_prompt()
        compact(api, session)

    shutil.rmtree(blank.home)
    aside.rename(blank.home)
    blank.change("turn", "rm", session, number["QUEUED-TEXT\n"])
    blank.change("undo")
    blank.change("undo")
    blank.change("undo")
    assert logs.rows(blank.log(session)) == conversation


def test_a_summary_is_not_dropped_if_an_image_under_it_is_gone(blank, talk):
    with blank.dsh() as api:
        session = talk(api, "A")
        api.say(session, "Look.", sample.red_image())
        compact(api, talk(api, "B", session=session))
    next(blank.home.glob("attachments/v1/objects/*/*")).unlink()
    assert (
        blank.change("turn", "rm", session, "1", "--summary", "drop", status=1)["error"]["code"] == "drop-needs-image"
    )


def test_a_goal_round_can_be_deleted_and_the_goal_still_works(blank, talk):
    with blank.dsh() as api:
        session = talk(api, "A")
        api.send(session, call("create_goal", objective="Tidy up", max_goal_rounds=2))
        until(lambda: len(blank.ask("turn", "ls", session)) == 4 and not api.sessions()[session]["running"])
    assert "goal-stays" in json.dumps(blank.change("turn", "rm", session, "3")["plan"]["remarks"])
    with blank.dsh() as api:
        api.say(session, call("get_goal"))
        assert "Tidy up" in json.dumps(json.loads(blank.model.last_prompt())[-1])


def test_an_old_log_is_refused_until_dsh_upgrades_it_and_then_no_generation_keeps_the_text(blank, recorded_home):
    recorded_home("0.1.5rc1", blank.home)
    session = "session-aaaaaaaa-0000-4000-8000-000000000001"
    assert len(blank.ask("turn", "ls", session)) == 3
    assert blank.change("turn", "rm", session, "1", status=1)["error"]["code"] == "old-format"
    with blank.dsh() as api:
        api.open(session)
    blank.change("turn", "rm", session, "2")
    blank.change("turn", "rm", session, "1")
    blank.change("undo", "op-1")
    assert outside_the_trash(blank, "first question") == set()
    blank.change("trash", "purge", "op-2")
    assert blank.holding("first question") == set()
    assert session in blank.loadable()
