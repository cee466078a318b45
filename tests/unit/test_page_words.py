"""Nothing that the page says names a flag, a command, a setting's key or a raw id."""

import contextvars
import re
from pathlib import Path
from string import Formatter

import pytest
from msgspec import structs

from dshkeep.engine.hosts.adapter import Settings
from dshkeep.errors import Mention, Problem
from dshkeep.present.language import language
from dshkeep.present.problems import PAGE, WORDS, describe, for_page

ROOT = Path(__file__).parents[2]
RAW = "session-9f8ee38e-op-7.2"
# Any other placeholder is taken for an id, until it is added here.
READABLE = [
    "before",
    "cause",
    "count",
    "days",
    "files",
    "found",
    "longest",
    "minutes",
    "name",
    "number",
    "numbers",
    "owner",
    "path",
    "profile",
    "record",
    "root",
    "rows",
    "saved",
    "seconds",
    "seqs",
    "shortest",
    "size",
    "target",
    "title",
    "tokens",
    "turn",
    "turns",
    "types",
    "unseen",
    "window",
]

COMMANDS = {
    word for page in ROOT.glob("docs/*.md") for word in re.findall(r"`dshkeep ([a-z-]+)", page.read_text("utf-8"))
}
KEYS = [field.encode_name for field in structs.fields(Settings) if not field.encode_name.islower()]
FORBIDDEN = re.compile(
    rf"{RAW}|`|--[a-z]|(?<![\w/.])/[a-z]{{3}}|\b[A-Z]+_[A-Z]+\b|\bdshkeep ({'|'.join(COMMANDS)})\b|{'|'.join(KEYS)}",
    re.ASCII,
)


def worded(code, tag="en", *, page=True, **details):
    def run():
        language.set(tag)
        for_page.set(page)
        return describe(Problem(code, **details))

    return contextvars.copy_context().run(run)


def details_for(code):
    own = PAGE.get(code)
    templates = [*WORDS[code], *((own.message, own.hint) if own else ())]
    names = {name for text in templates if text for _, name, _, _ in Formatter().parse(text) if name}
    details = {name: "plain" if name in READABLE else RAW for name in names}
    mentions = [Mention(RAW, "Taxes"), Mention(RAW, None)]
    return details | {"id": RAW, "work": [{"kind": "turn"}], "users": mentions, "sessions": mentions}


def offences(remark):
    return [found[0] for found in FORBIDDEN.finditer(f"{remark['message']} {remark['hint'] or ''}")]


@pytest.mark.parametrize("tag", ["en", "zh"])
@pytest.mark.parametrize("named", [{}, {"title": None}, {"title": "Taxes", "via": RAW}])
def test_every_problem_that_the_page_can_meet_is_in_its_own_words(tag, named):
    reachable = [code for code in WORDS if code not in PAGE or PAGE[code].is_reachable]
    found = {code: offences(worded(code, tag, **details_for(code) | named)) for code in reachable}
    assert {code: each for code, each in found.items() if each} == {}, "give it an entry in its file's PAGE"


@pytest.mark.parametrize("code", ["session-busy", "busy-blocked", "repair-first", "sandboxed", "no-home", "newer-item"])
def test_the_terminal_keeps_the_words_that_the_page_may_not_have(code):
    remark = worded(code, page=False, **details_for(code) | {"id": "x"})
    assert offences(remark)
    assert "remedy" not in remark


def test_page_words_belong_to_real_codes():
    assert PAGE.keys() <= WORDS.keys()


def test_sessions_and_operations_are_named_in_sentences():
    busy = worded("session-busy", id=RAW, title=None, work=[{"kind": "turn"}])
    assert (busy["message"], busy["remedy"]) == ("An untitled session is busy with a turn.", "stop")
    assert worded("session-pinned", id=RAW, title="iOS", via=RAW)["message"] == 'A subagent of "iOS" is pinned.'
    assert worded("still-unfinished", operation="op-7")["message"] == "An earlier change is unfinished."


def test_the_pages_own_words_keep_the_same_rule():
    found = {}
    for path in ROOT.glob("plugin/client/**/words.ts"):
        # A string that a colon follows is a key.
        strings = re.findall(r'"((?:[^"\\\n]|\\.)*)"(:?)', path.read_text("utf-8").partition("\n")[2])
        phrases = [text for text, colon in strings if not colon]
        assert phrases, path
        found |= {text: path for text in phrases if FORBIDDEN.search(text) or re.search(r"{(id|operation|item)}", text)}
    assert found == {}
