"""The reader, its pages, and `cat`."""

import json
import os
import re
import subprocess
import sys

import pytest
import zstandard

from dshkeep.dsh.home import Home
from dshkeep.dsh.log import frames, stretches
from dshkeep.dsh.log.text import visible_texts
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.units import parse_numbers
from dshkeep.operations.read.cat import Cat, conversation
from dshkeep.operations.read.pages import Read, read_page
from dshkeep.operations.sessions.rm import Remove
from dshkeep.operations.turns.ls import list_turns
from dshkeep.operations.turns.rm import RemoveTurns
from dshkeep.present import markdown
from dshkeep.present.text.read import drawn
from tests.support.made import do, frame, row
from tests.support.rows import append, append_bytes, turn
from tests.support.secrets import transcript

TOKEN = "ghp_" + "x7Kq2Lm9Zp4Rt6Vw8Yb3Nc5Hd1Jf0Gs2Ae4U"


def text(words):
    return [{"type": "text", "text": words}]


def reply(words):
    return row("assistant/message", 0, message={"content": text(words) if isinstance(words, str) else words})


def printed(store, id, *turns, **options):
    with conversation(store, Cat(id, None, turns, **options)) as (about, messages):
        return markdown.whole(about, messages)


def prompts(messages):
    return [message.text for message in messages if message.role == "prompt"]


def walked(store, id, *, backwards, count=7):
    page = read_page(store, Read(id, end=backwards, count=count))
    messages = page.messages
    while cursor := page.before if backwards else page.after:
        page = read_page(store, Read(id, cursor=cursor, count=count))
        messages = page.messages + messages if backwards else messages + page.messages
    return messages


@pytest.fixture
def small_stretches(monkeypatch):
    monkeypatch.setattr(stretches, "_WINDOW", 1000)
    monkeypatch.setattr(frames, "_CHUNK", 1500)
    monkeypatch.setattr(frames, "_BLOCK", 500)


def long_session(made, layout="frames", turns=40):
    log = made.session("long", text="prompt 1", plain=layout == "plain")
    each = [turn(n, 4 * n - 4, f"prompt {n}", reply(f"reply {n}")) for n in range(2, turns + 1)]
    if layout == "plain":
        append_bytes(log, b"".join(json.dumps(one).encode() + b"\n" for rows in each for one in rows))
    elif layout == "one frame":
        append(log, [one for rows in each for one in rows])
    else:
        append_bytes(log, b"".join(frame(*rows) for rows in each))
    return log


@pytest.mark.parametrize("release", ["0.1.1rc1", "0.1.2rc1", "0.1.5rc1"])
def test_older_formats_are_read_with_their_tool_output(recorded_home, release, tmp_path):
    recorded_home(release, root := tmp_path / "old")
    store = Store(Home(root, root / "sessions", root / "storages", tmp_path))
    messages = [each for id in store.catalog.by_id for each in read_page(store, Read(id)).messages]
    said = {(each.role, each.text) for each in messages}
    assert {("reply", "first answer"), ("prompt", "SAY child done"), ("tool-output", "child done")} <= said
    calls = [{each.tool.call for each in messages if each.role == role} for role in ("tool-input", "tool-output")]
    assert calls[0] == calls[1] and None not in calls[0]


def test_a_real_log_shows_attachments_subagents_summaries_and_what_a_fork_inherited(recorded_home, tmp_path):
    recorded_home("0.2.1rc2", root := tmp_path / "rich")
    store = Store(Home(root, root / "sessions", root / "storages", tmp_path))
    whole = printed(store, "6ea29b54")
    for line in ("# 清理会话：密钥与图片", "- Image: `red.png` (1.5 KiB)", "- **write** `b.txt`", "> **Notice**"):
        assert line in whole.splitlines()
    assert "Current runtime context" not in whole and "Created file" not in whole
    assert "Created file" in printed(store, "6ea29b54", "2", tools=True)
    child = next(each.subagent for each in read_page(store, Read("6ea29b54")).messages if each.role == "subagent")
    about = read_page(store, Read(child.id)).session
    assert (about.title, about.parent_title) == (child.label, "清理会话：密钥与图片") and "6ea29b54" in about.root
    assert "inherited from another session" in printed(store, "6c7578e9")
    assert sum(printed(store, id).count("Summary of earlier work") for id in store.catalog.by_id) == 1


def test_nested_calls_reasoning_and_a_failed_turn(made, cli):
    nested = {"parentCallId": "outer", "subCallId": "inner", "name": "bash", "arguments": {"command": "ls -l"}}
    done = row("tool/ptc-dispatch", 0, **nested, isError=True, content=text("no such otter"))
    thought = reply([{"type": "reasoning", "text": "let me think"}, *text("```\ncut off")])
    rows = turn(2, 4, "go", row("tool/ptc-dispatch-start", 0, **nested), done, thought)
    rows[-1]["data"]["reason"] = {"kind": "error", "error": {"message": "Insufficient Balance", "code": "QUOTA"}}
    append(made.session("alpha"), rows)
    assert [each.text for each in visible_texts(json.dumps(done).encode())] == ["no such otter"]
    brief, full = (printed(made.store(), "alpha", "last", tools=on, reasoning=on) for on in (False, True))
    assert "- ↳ **bash** `ls -l`" in brief and "cut off\n```\n" in brief and "> Insufficient Balance (`QUOTA`)" in brief
    assert not re.search("otter|think|hello", brief) and "no such otter" in full and "> let me think" in full
    assert "Turn 2 failed: Insufficient Balance" in cli("turn", "ls", "alpha").stdout
    messages = cli("cat", "alpha", "2-", "--json", "--tools").document["messages"]
    assert [(each["role"], each["seq"]) for each in messages[2:4]] == [("tool-input", 6), ("tool-output", 7)]


@pytest.mark.parametrize("layout", ["frames", "one frame", "plain"])
def test_pages_join_up_in_both_directions_and_land_on_any_message(made, small_stretches, layout):
    long_session(made, layout)
    store = made.store()
    around = read_page(store, Read("long", around=4 * 30 - 3, count=4)).messages
    assert [(each.turn, each.text) for each in around[1:3]] == [(30, ""), (30, "prompt 30")]
    assert prompts(read_page(store, Read("long", turn=17, count=3)).messages) == ["prompt 17"]
    assert read_page(store, Read("long", around=10**6, count=1)).messages[0].text == "reply 40"
    backwards = walked(store, "long", backwards=True)
    assert prompts(backwards) == [f"prompt {n}" for n in range(1, 41)]
    assert backwards == walked(store, "long", backwards=False)


def test_a_later_page_does_not_read_the_log_from_its_start(made, small_stretches, monkeypatch):
    log, store, starts, chunks = long_session(made), made.store(), [], frames.chunks
    page = read_page(store, Read("long", end=True, count=5))
    append(log, turn(41, 160, "prompt 41"))
    monkeypatch.setattr(frames, "chunks", lambda log, span: starts.append(span.start) or chunks(log, span))
    assert prompts(read_page(store, Read("long", cursor=page.before, count=3)).messages) == ["prompt 38"]
    assert min(starts) > log.stat().st_size / 2


def test_a_cursor_is_refused_once_the_log_is_rewritten_even_in_place(made):
    log, store = long_session(made), made.store()
    cursor = read_page(store, Read("long", count=5)).after
    log.write_bytes(made.session("long", text="another").read_bytes() + frame(*turn(2, 4, os.urandom(9000).hex())))
    with pytest.raises(Problem, match="log-rewritten"):
        read_page(store, Read("long", cursor=cursor))
    with pytest.raises(BadUsage):
        read_page(store, Read("long", cursor="../x"))
    assert prompts(read_page(store, Read("long", end=True)).messages)[0] == "another"


def test_a_page_is_bounded_in_size_and_cat_is_not(made):
    append(made.session("alpha"), turn(2, 4, "go", *[reply("x" * 300_000)] * 5))
    page = read_page(made.store(), Read("alpha"))
    assert sum(len(each.text) for each in page.messages) < 600_000 and page.after
    assert len(page.messages[-1].text) + page.messages[-1].omitted == 300_000
    assert printed(made.store(), "alpha").count("x" * 300_000) == 5


@pytest.mark.parametrize(
    "spoil",
    [
        lambda good: good[: len(good) // 2],
        lambda good: good[:40] + bytes(20) + good[60:],
        lambda good: good[:-1] + bytes([good[-1] ^ 1]),
        lambda good: bytes(len(good)),
        lambda good: good + b"junk",
    ],
    ids=["torn", "garbled", "checksum", "zeros", "junk"],
)
def test_reading_goes_on_past_damage_and_says_so(made, spoil):
    log = append(made.session("alpha"), turn(2, 4, "before"))
    append_bytes(log, spoil(frame(*turn(3, 7, "spoiled"))) + frame(*turn(4, 10, "after")))
    store = made.store()
    messages = walked(store, "alpha", backwards=False, count=2)
    assert [each for each in prompts(messages) if each != "spoiled"] == ["hello", "before", "after"]
    assert [each.role for each in messages].count("damage") == 1 and prompts(messages).count("spoiled") <= 1
    assert messages == walked(store, "alpha", backwards=True, count=2)
    assert {each.code for each in made.told} == {"read-past-damage"}
    assert [(each.prompt, each.ending) for each in list_turns(store, "alpha")][-1] == ("after", "completed")


def test_an_unfinished_last_frame_is_no_damage(made):
    append_bytes(made.session("alpha"), frame(*turn(2, 4, "being written"))[:-9])
    assert "hello" in printed(made.store(), "alpha") and not made.told


@pytest.mark.parametrize(("cut", "told"), [(None, []), (-9, ["read-cut-short"])])
def test_a_log_at_rest_that_was_cut_short_says_so(made, cut, told):
    # Like DSH's own, these frames do not state their size.
    pack = zstandard.ZstdCompressor(write_content_size=False, write_checksum=True).compress
    kept, last = (pack(json.dumps(reply(words)).encode() + b"\n") for words in ("kept", "last"))
    append_bytes(log := made.session("alpha"), kept + last[:cut])
    os.utime(log, (1e9, 1e9))
    assert "hello" in printed(made.store(), "alpha")
    assert [each.code for each in made.told] == told


def test_the_trash_is_read_shown_and_listed(made, cli):
    append(made.session("alpha", "Tax notes"), turn(2, 4, "second") + turn(3, 7, "third"))
    made.session("child", parent="alpha", text="a task")
    made.registry(["alpha"], archived=["alpha"])
    assert cli("turn", "rm", "alpha", "last", "--yes").returncode == 0
    do(store := made.store(), RemoveTurns("alpha", (1,)).plan)
    assert [each.deleted for each in list_turns(made.store(), "alpha")] == [True, False, True]
    assert "third" not in printed(made.store(), "alpha") and printed(made.store(), "alpha").count("was deleted") == 2
    taken = read_page(made.store(), Read("alpha", "op-1.1"))
    assert [(each.role, each.turn, each.text) for each in taken.messages] == [("turn", 3, ""), ("prompt", 3, "third")]
    do(store, Remove(("alpha",)).plan)
    about = read_page(made.store(), Read("child")).session
    assert (about.item, about.root, about.archived) == ("op-3.2", "alpha", True)
    assert printed(made.store(), "op-3") == printed(made.store(), "alp") and "second" in printed(made.store(), "alp")
    assert [each.prompt for each in list_turns(made.store(), "alpha")] == ["", "second", ""]
    shown = cli("show", "alpha", "--json").document
    assert (shown["item"], [each["id"] for each in shown["subagents"]]) == ("op-3.1", ["child"])
    assert all(os.path.exists(each["path"]) for each in shown["paths"]) and "op-3.1" in cli("show", "alpha").stdout
    with pytest.raises(Problem, match="not-in-trash"):
        read_page(made.store(), Read("alpha", "../../sessions.1"))


def test_numbers_may_be_open_or_last_and_one_past_the_end_is_refused(made):
    assert parse_numbers(["1", "5-", "LAST"], lambda: 7) == (1, 5, 6, 7) == parse_numbers(["1,5-last"], lambda: 7)
    for typed in ("-5", "5-2", "last-2", "first"):
        with pytest.raises(BadUsage):
            parse_numbers([typed], lambda: 7)
    made.session("alpha")
    for typed in ("0", "2", "2-"):
        with pytest.raises(Problem, match="unknown-turn"):
            printed(made.store(), "alpha", typed)


def test_redacting_masks_texts_titles_names_and_cut_pieces(made):
    upload = {"type": "file", "attachment": {"attachmentId": "sha256:ab", "name": f"{TOKEN}.txt"}}
    call = row("tool/call", 0, name="bash", arguments=json.dumps({"command": f"{'x' * 100} {TOKEN}"}))
    quoted = row("tool/result", 0, message={"content": text(transcript(f"{'y' * 50} {TOKEN}"))})
    rows = turn(2, 4, "postgres://me:Zq8!vT3k@db/x", reply([upload, *text("It is Zq8!vT3k.")]), call, quoted)
    append(made.session("alpha", f"Use {TOKEN[:12]}"), rows)
    assert TOKEN in printed(made.store(), "alpha", tools=True)
    masked = printed(made.store(), "alpha", tools=True, redact=True)
    assert "ghp_" not in masked and TOKEN[-8:] not in masked and "Zq8" not in masked
    assert "postgres://me:****@db/x" in masked and "`****.txt`" in masked and "hello" in masked


def test_text_never_becomes_a_terminal_code_and_none_is_dropped(made):
    codes = "\x1b]8;;http://x\x07a\x1b[2J\x9b31m\u202e\u2066\r\x00\x08\ud800"
    spelled = "&#x202e; &#27;[2J [link](http://x/%1b) ![pic](http://x/y) <b>tag</b>\nnext\n\n[note]: kept"
    call = row("tool/call", 0, name=codes, arguments=codes)
    append(made.session("alpha", codes), turn(2, 4, codes, reply(spelled), call))
    with conversation(made.store(), Cat("alpha", tools=True)) as (about, messages):
        blocks = list(markdown.blocks(about, messages))
    screen = re.sub(r"\x1b\[[\d;]*m", "", "".join(drawn(blocks, 200)))
    for shown in ("\n".join(blocks), screen):
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", shown)
    assert "<b>tag</b>\nnext" in screen and "[note]: kept" in screen and "###" not in screen


def test_a_terminal_shows_a_prompt_as_typed_and_output_without_colour_codes(made):
    typed = "# rm *.a *.b in __init__.py\n    C:\\.dsh &amp;"
    output = row("tool/result", 0, message={"content": text("\x1b[1;32mpassed\x1b[0m\x1b[K.")})
    append(made.session("alpha"), turn(2, 4, typed, output, reply("a **bold** reply")))
    with conversation(made.store(), Cat("alpha", tools=True)) as (about, messages):
        screen = re.sub(r"\x1b\[[\d;]*m", "", "".join(drawn(markdown.blocks(about, messages), 80)))
    assert typed in screen and " passed." in screen and "a bold reply" in screen


def test_a_closed_pipe_ends_cat_quietly(made):
    append(made.session("alpha"), turn(2, 4, "go", *[reply("x" * 100_000)] * 20))
    command, pipe = [sys.executable, "-m", "dshkeep", "cat", "alpha"], subprocess.PIPE
    with subprocess.Popen(command, env=made.environment(), stdout=pipe, stderr=pipe) as process:
        assert process.stdout.readline().startswith(b"# title of alpha")
        process.stdout.close()
        assert process.stderr.read() == b"" or sys.platform == "win32"
    assert process.returncode == 141 or sys.platform == "win32"
