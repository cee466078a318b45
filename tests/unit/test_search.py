"""`search`."""

import json
import os
import threading

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshkeep.cli import progress
from dshkeep.cli.main import main
from dshkeep.dsh.home import find_home
from dshkeep.dsh.search.query import Query
from dshkeep.engine import parallel
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage, Problem
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.search import search as searching
from dshkeep.operations.search.search import Search, hits_as_found, search
from tests.support.made import frame, row
from tests.support.places import HOMES


def place(hit):
    return hit.id, hit.turn, hit.role


def found(made, text, **options):
    hits = search(made.store(), Search(text, **options), Filters())
    return [(hit.role, hit.excerpt[slice(*hit.highlight)]) for hit in hits]


@pytest.mark.parametrize("release", sorted(path.name for path in HOMES.iterdir() if path.is_dir()))
def test_every_release_is_searched_for_what_people_see_once(recorded_home, release):
    told = []
    store = Store(find_home(str(recorded_home(release))), tell=told.append)
    everything = search(store, Search("(?s).+", regex=True, per_session=1000), Filters())
    assert {"prompt", "reply", "tool-input", "tool-output"} <= {hit.role for hit in everything}
    assert all(hit.turn for hit in everything if hit.role not in ("title", "summary"))
    for hit in (hit for hit in everything if hit.role in ("prompt", "reply")):
        again = search(store, Search(hit.excerpt[:60], per_session=1000), Filters())
        beside = [each for each in everything if place(each) == place(hit) and hit.excerpt[:60] in each.excerpt]
        assert list(map(place, again)).count(place(hit)) == len(beside)
        assert beside.count(hit) == 1
    for hidden in ("surfaceOp", "You are ", "runtime context", "Your parent agent id"):
        assert not search(store, Search(hidden), Filters())
    assert not told


@pytest.mark.parametrize(
    "text",
    ["部署", 'say "hi"', "C:\\new\\x", "one\ntwo", "a/b", "<b>", '"', "😀", "ÉCOLE", "İstanbul", "ΟΔΟΣ", "STRAẞE"],
)
def test_awkward_text_is_found_in_prompts_and_in_escaped_arguments(made, text):
    log = made.session("a", text=f"😀😀 {text} end")
    arguments = json.dumps({"key": [text]}).replace("/", "\\/").replace("<", "\\u003c")
    log.write_bytes(log.read_bytes() + frame(row("tool/call", 4, turn=1, arguments=arguments)))
    for typed in (text, text.replace("İ", "i").lower()):
        assert found(made, typed) == [("prompt", text), ("tool-input", text)]
    assert not found(made, "key")


def test_a_capital_makes_case_matter_but_regex_syntax_does_not(made):
    made.session("a", text="école Needle")
    assert not found(made, "École")
    assert found(made, r"needl\S", regex=True) == found(made, "(?i)NEEDLE", regex=True) == [("prompt", "Needle")]


_PIECES = ["ab", "s", "é", "i", '"', r"\\", "(ab|é)", "(b|)", "(ab)?", "(sa)+", "b*", ".", "[ab]", "(?!a)", "|", r"\n"]


@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=3), st.lists(st.text('abABsßſéÉiİı"\\\n'), min_size=30))
def test_the_prefilter_never_hides_a_match(pieces, texts):
    query = Query("".join(pieces), regex=True)
    for text in filter(query.find, texts):
        assert list(query.candidates(as_node_writes(text) + b"\n"))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("prefix", "pre**fix"),
        ("部署", "部**署"),
        ("部署服务", "部署\n服务"),
        ("run the tests now", "run `the` _tests_\n> - ~~now"),
        ("see the guide first", 'see [the guide](https://a.b/c_(d) "e") first'),
        ("step 1 apple", "step\r\n1. 1 apple"),
        ("flags --force", "flags\n- --force"),
        ("name cost alpha 5", "name | cost |\n|:--|---|\n| **alpha** | 5"),
        ("error: no such file", "error\x1b[0m: \x1b[1m\x1b[31mno\x1b[0m\r\n\x1b[2m such file"),
        ("ls | wc -l", "ls | wc -l"),
        ("type ls", "type\n```sh\nls"),
        ('it\'s "so"', "it\u2019s \u201cso\u201d"),
        ("it\u2019s", "it's"),
        ("api,(v2)", "\uff21\uff30i\uff0c\uff08v\uff12\uff09"),
        ("\uff41\uff50\uff49", "api"),
        ("ガス", "ｶﾞｽ"),
        ("ｶﾞｽ", "ガス"),
        (" \u3000stray space\n", "stray \u00a0space"),
        ("use snake_case or a*b", "use `snake_case` or **a*b"),
        ("snake_case", "snake\\_case"),
        ("**raw** `marks` [a](b)", "**raw** `marks` [a](b)"),
    ],
)
def test_a_phrase_is_found_as_it_was_shown(made, typed, stored):
    made.session("a", "-", text=f"| 😀 **{stored}** ~~ end")
    (hit,) = search(made.store(), Search(typed), Filters())
    assert hit.match == hit.excerpt[slice(*hit.highlight)]
    assert hit.match == (stored if not stored.startswith("*") else f"**{stored}")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("snakecase", "snake_case_too _x_"),
        ("23", "2*3\n\n*x*"),
        ("a b", "a * b * c"),
        ("ls wc", "ls | wc"),
        ("datai", "data[i]"),
        ("a*b", "ab"),
        ("onetwo", "one\ntwo"),
        ("_" * 40 + "x", "_" * 500),
        ("- " * 40 + "x", "-\n" * 100),
    ],
)
def test_what_was_shown_is_not_skipped(typed, stored):
    assert Query(typed).find(stored) is None


def test_a_regular_expression_sees_the_text_as_stored(made):
    made.session("a", "-", text="**pre**fix it\u2019s")
    assert not found(made, "prefix|it's| fix", regex=True)
    assert found(made, r"pre\*\*fix ", regex=True) == [("prompt", "pre**fix ")]


_SPELLINGS = {
    "a": "aaA\uff41\uff21", "n": "nN", "s": "ssſ", "k": "kK\u212a", "i": "iiIİ\u0131", "1": "1\uff11",
    "é": "éÉ", "м": "мМ", "部": "部", "ガ": ["ガ", "ｶﾞ"],
    "'": "'\u2019", '"': '"\u201c', "*": ["*", "\\*"], "_": "_", "`": "`", "/": "/\uff0f", "\\": "\\",
    " ": [" ", " ", "  ", "\n", "\t", "\u3000", " \n> 1. ", "\n```sh\n", "\n- [x] ", "\\\n"],
}  # fmt: skip
_GAPS = [""] * 14 + ["*", "**", "`", "~~", "_*", "*_", "_", "[", "_[", "](u)", "](u(v))", '](u "t")*', "\n"]


@settings(max_examples=100)
@given(st.randoms(use_true_random=True))
def test_the_prefilter_finds_every_phrase_that_a_plain_scan_does(random):
    letters = random.choices(
        random.choice(["anski1 ", "ansk  ", "an\\ ", "aéм ", list(_SPELLINGS)]), k=random.randint(1, 8)
    )
    typed = random.choice([str, str, str.upper])("".join(letters).strip() or "a")
    query, texts = Query(typed), [f"x {typed} y"]
    for disguise in [0.1, 0.3, 1] * 10:
        spelled = (
            random.choice(_SPELLINGS[each]) + random.choice(_GAPS) if random.random() < disguise else each
            for each in letters
        )
        texts.append(random.choice(["", "[", "b "]) + "".join(spelled) + "](u) * ` ~~ _")
    assert query.find(texts[0])
    for written in (str, lambda text: json.dumps(text).replace("`", "\\u0060").replace("/", "\\/")):
        lines = [as_node_writes(written(text)) + b"\n" for text in texts]
        chunk = b"".join(lines)
        kept = {chunk[start : end + 1] for start, end in query.candidates(chunk)}
        assert not [text for text, line in zip(texts, lines, strict=True) if query.find(text) and line not in kept]


def test_the_prefilter_passes_over_ordinary_code_and_markdown():
    line = as_node_writes("**pre** `fix` pre_fix x[i] [a](b) the one file 中文\uff0c**部**") + b"\n"
    for typed in ("prefix", "the file", "部门"):
        assert not list(Query(typed).candidates(line))


def test_the_output_of_a_nested_tool_call_is_searched(made, cli):
    log = made.session("a")
    call = {"rootCallId": "c", "parentCallId": "c", "subCallId": "c:1", "name": "bash", "arguments": {"command": "ls"}}
    output = [{"type": "text", "text": "a nested needle"}]
    rows = row("tool/ptc-dispatch-start", 4, **call), row("tool/ptc-dispatch", 5, **call, isError=False, content=output)
    log.write_bytes(log.read_bytes() + frame(*rows))
    (hit,) = cli("search", "nested needle", "--json").document
    assert (hit["role"], hit["turn"], hit["seq"]) == ("tool-output", 1, 5)


def test_notices_and_a_failed_turns_error_are_searched(made, cli):
    log = made.session("a")
    job = row("user/message", 4, source={"kind": "tool-jobs"}, content=[{"type": "text", "text": "the build broke"}])
    failure = row("turn/end", 5, turn=1, reason={"kind": "error", "error": {"message": "no balance", "code": "QUOTA"}})
    log.write_bytes(log.read_bytes() + frame(job, failure, row("command/run", 6, name="goal", args=" ship it")))
    for role, text in ("notice", "build broke"), ("error", "no balance"), ("error", "QUOTA"), ("notice", "/goal ship"):
        assert found(made, text) == found(made, text, regex=True) == [(role, text)]
    assert "turn 1, error  no balance" in cli("search", "balance").stdout


def test_rows_say_where_a_hit_is_and_lead_to_the_rest(made, cli):
    made.session("top", "Plans", text="hay")
    log = made.session("child", "A needle", parent="top", text="needle")
    calls = (row("tool/call", seq, turn=1, arguments='["needle"]') for seq in range(4, 16))
    log.write_bytes(log.read_bytes() + frame(*calls))
    made.registry(["top"], archived=["top"])
    result = cli("search", "needle")
    assert result.stdout.startswith('child  A needle  (subagent of "Plans", top)  (archived)\n')
    assert result.stdout.endswith("search with --session child\n")
    assert "dshkeep cat child" in result.stderr
    assert cli("rm", "top", "--yes").returncode == 0
    hits = cli("search", "needle", "--session", "chi", "--json").document
    assert [hit["seq"] for hit in hits] == [None, 1, *range(4, 16)]
    assert {(hit["kind"], hit["parent"], hit["parent_title"], hit["more"]) for hit in hits} == {
        ("subagent", "top", "Plans", False)
    }
    assert len(found(made, "needle", session=hits[0]["item"], per_session=3)) == 3
    assert not found(made, "needle", session="top")
    with pytest.raises(Problem, match="unknown-id"):
        found(made, "needle", session="nobody")


@pytest.fixture
def looked_at(made, monkeypatch):
    """The sessions read so far, out of three that match."""
    for age in range(3):
        made.session(f"s{age}", text="needle", days_old=age)
    ids, look = [], searching._look
    monkeypatch.setattr(searching, "_look", lambda *given: ids.append(given[-1][1].session.id) or look(*given))
    return ids


def test_hits_come_before_the_scan_ends_and_it_can_be_abandoned(made, looked_at):
    token = parallel.abandonment.set(cancelled := threading.Event())
    try:
        batches = hits_as_found(made.store(), Search("needle"), Filters())
        assert [hit.id for hit in next(batches)] == looked_at == ["s0"]
        cancelled.set()
        with pytest.raises(parallel.Abandoned):
            next(batches)
    finally:
        parallel.abandonment.reset(token)
    assert looked_at == ["s0"]


def test_ctrl_c_ends_the_scan_quietly(made, looked_at, monkeypatch, capsys):
    def print_then_interrupt(text, echo=click.echo, **options):
        echo(text, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "environ", made.environment())
    monkeypatch.setattr(click, "echo", print_then_interrupt)
    assert main(["search", "needle"]) == 130
    assert capsys.readouterr() == ("s0  title of s0\n  turn 1, prompt  needle\n", "")
    assert looked_at == ["s0"]


def test_the_trash_is_searched_only_when_asked(made, cli):
    made.session("gone", text="needle one")
    made.session("hollow", text="needle two")
    made.registry(["gone", "hollow"], archived=["gone"])
    assert len(cli("search", "needle", "--json").document) == 2
    assert cli("rm", "gone", "--yes").returncode == cli("turn", "rm", "hollow", "1", "--yes").returncode == 0
    nothing = cli("search", "needle", "--json")
    assert (nothing.returncode, nothing.document) == (1, [])
    hits = cli("search", "needle", "--trash", "--json").document
    assert [(hit["id"], hit["turn"], hit["item"]) for hit in hits] == [("hollow", 1, "op-2.1"), ("gone", 1, "op-1.1")]
    assert [hit["id"] for hit in cli("search", "needle", "--trash", "--archived", "--json").document] == ["gone"]


def test_bad_input_damage_and_terminal_codes(made, cli):
    log = made.session("torn", text="needle \x1b]0;owned\x07 \ud800")
    log.write_bytes(log.read_bytes() + b"this is no frame")
    result = cli("search", "needle")
    assert "turn 1, prompt  needle" in result.stdout
    assert "\x1b" not in result.stdout
    assert "(torn) could not be searched" in result.stderr
    assert cli("search", "(", "--regex").returncode == cli("search", "").returncode == 2


def test_limits_keep_the_newest(made):
    for age in range(300):
        made.session(f"s{age}", "needle", text="needle", days_old=age)
    hits = search(made.store(), Search("needle", limit=280, per_session=1), Filters())
    assert [(hit.id, hit.more) for hit in hits] == [(f"s{age}", True) for age in range(280)]


def test_progress_is_drawn_on_a_terminal_and_wiped(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    line = progress.ProgressLine()
    for done in range(3):
        line(done, 2)
    drawn, wiped, _ = capsys.readouterr().err.split("\r")
    assert drawn.endswith("1/2")
    assert wiped == " " * len(drawn)


@pytest.mark.parametrize(
    ("pattern", "match"), [(r"\p{Han}{2}", "部署"), ("[[:alpha:]]+ 部", "deploy 部"), ("(?:deploi){s<=1}", "deploy")]
)
def test_syntax_that_re_lacks_finds_its_matches(made, pattern, match):
    made.session("alpha", "-", text="deploy 部署")
    assert found(made, pattern, regex=True) == [("prompt", match)]


def test_a_pattern_that_backtracks_without_end_is_refused(made, monkeypatch):
    monkeypatch.setattr("dshkeep.dsh.search.query.PATIENCE_SECONDS", 0.05)
    made.session("alpha", text="a" * 60 + "!")
    with pytest.raises(BadUsage, match="slow-regex"):
        found(made, "(a|aa)+$", regex=True)
