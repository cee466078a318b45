"""`search`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dshkeep.cli import progress
from dshkeep.dsh.home import find_home
from dshkeep.dsh.search.query import Query
from dshkeep.engine.store import Store
from dshkeep.errors import BadUsage
from dshkeep.jsonio import as_node_writes
from dshkeep.operations.common.filters import Filters
from dshkeep.operations.search.search import Search, search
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
