"""What a person at a terminal sees: widths, paging, questions, guesses and completion."""

import os
import shutil
import subprocess
import sys

import click
import pytest
from rich.cells import cell_len

from dshkeep.cli.guesses import POINTERS, SYNONYMS
from dshkeep.cli.main import main
from dshkeep.present.text.style import styled
from dshkeep.present.text.table import Column, short_ids, table
from dshkeep.present.text.wrap import fitted
from tests.support.made import snapshot
from tests.support.screen import on_screen

needs_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
ID = "session-6ea29b54-1a05-4afc-a84c-a3c3b9fd7e75"
TITLE = "重构数据库连接池并修复超时"


@pytest.fixture
def columns(monkeypatch, capsys):
    def use(count):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("COLUMNS", str(count))

    return use


@pytest.fixture
def crowded(made):
    for number in range(30):
        made.session(f"session-{number:08x}{ID[16:]}", f"{TITLE} {number}")
    made.registry([], pinned=[f"session-{7:08x}{ID[16:]}"])
    return made


def drawn(*arguments):
    return click.unstyle("\n".join(table(*arguments))).split("\n")


@pytest.mark.parametrize(
    ("width", "row"),
    [
        (100, f"{ID}  {TITLE}  fork  12345"),
        (50, f"6ea29b54  {TITLE}  fork  12345"),
        (44, f"6ea29b54  {TITLE}  fork"),
        (36, f"6ea29b54  {TITLE}"),
        (25, "6ea29b54  重构数据库连接…"),
    ],
)
def test_a_table_gives_up_long_ids_then_minor_columns_then_the_ends_of_titles(columns, width, row):
    columns(width)
    layout = [Column(brief=short_ids), Column(elastic=True), Column(minor=1), Column(right=True, minor=2)]
    assert drawn(layout, [(ID, TITLE, "fork", "12345")]) == [row]


def test_a_table_cuts_no_id_state_or_command(columns):
    columns(40)
    command, state = "dshkeep gc --old-generations", "pinned, archived, 2 schedules"
    rows = [("a", TITLE, state), ("x" * 38, TITLE, ""), ("b", TITLE, command)]
    lines = drawn([Column(), Column(elastic=True), Column()], rows)
    assert max(map(cell_len, lines)) <= 40
    assert {"x" * 38, command} <= {line.strip() for line in lines}
    assert set(state.split()) <= set(" ".join(lines).split())


@pytest.mark.parametrize(
    "whole",
    [ID, "`dshkeep trash purge --all`", "/home/me/My Project/a b/c.txt", r"C:\Users\Jo Doe\x", "/家/我的项目/笔记"],
)
@pytest.mark.parametrize(
    "prose", ["Some words come before {}, and after it.", "这些文字写在它的前面：{}，后面也还有一些。"]
)
def test_prose_wraps_around_what_one_would_copy(prose, whole):
    text = prose.format(whole) + " To take it back: dshkeep undo op-7"
    for width in range(50, 70):
        lines = [click.unstyle(line) for line in fitted(styled(text, "dim"), width)]
        assert max(map(cell_len, lines)) <= width
        assert any(whole in line for line in lines) and lines[-1].endswith("dshkeep undo op-7")
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert not any(line.lstrip().startswith(("，", "。")) for line in lines)


@needs_a_terminal
def test_a_long_listing_is_paged_and_fits(crowded, cli):
    status, shown = on_screen(crowded.environment(PAGER="sed s/^/|/", LANGUAGE="zh"), "ls")
    lines = shown.splitlines()
    assert (status, len(lines), {line[0] for line in lines}) == (0, 32, {"|"})
    assert max(cell_len(line[1:]) for line in lines) <= 80 and shown.count(TITLE) == 30
    assert "FILES" in cli("ls").stdout


@needs_a_terminal
def test_one_pager_takes_over_a_search_that_fills_the_screen(crowded):
    status, shown = on_screen(crowded.environment(PAGER="cat -n"), "search", "hello")
    numbers = [int(line.split()[0]) for line in shown.splitlines() if "\t" in line]
    assert (status, numbers) == (0, list(range(1, len(numbers) + 1)))
    assert shown.partition("\t")[2].count("turn 1, prompt") == 30


@needs_a_terminal
def test_a_long_plan_is_summarised_stays_on_the_screen_and_repeats_its_totals(crowded, cli):
    ids, environment = sorted(crowded.ids()), crowded.environment(PAGER="true")
    status, shown = on_screen(environment, "rm", *ids, typed="n\n", lines=10)
    totals, question = shown.splitlines()[-2:]
    assert status == 1 and question.startswith("Go ahead?")
    assert totals.startswith("Move to the trash: 30 sessions, ") and "1 pinned" in totals
    assert f"00000007  {TITLE} 7" in shown and "and 20 more" in shown
    assert max(map(cell_len, shown.splitlines())) <= 80
    dry, verbose = cli("rm", *ids, "--dry-run").stdout, cli("rm", *ids, "--verbose").stdout
    assert all(f"  {id}  " in dry and str(crowded.cache(id)) in verbose for id in ids)
    assert str(crowded.root) not in dry


def test_quiet_speaks_only_of_problems(made, cli):
    made.rich()
    done, refused = cli("rm", "beta", "--yes", "--quiet"), cli("rm", "alpha", "--quiet")
    assert (done.returncode, done.stdout, done.stderr, "beta" in made.ids()) == (0, "", "", False)
    assert (refused.returncode, refused.stdout) == (1, "") and "--yes" in refused.stderr
    assert "alpha" in cli("rm", "alpha", "--quiet", "--dry-run").stdout
    made.session("newer", version=99)
    partly = cli("rm", "alpha", "newer", "--yes", "--quiet")
    assert (partly.returncode, partly.stdout) == (1, "") and "skipped: " in partly.stderr


def test_the_shared_options_count_on_either_side(made, cli, tmp_path):
    made.session("one")
    home = shutil.copytree(made.root, tmp_path / "other")
    made.session("two")
    assert [each["id"] for each in cli("--json", "ls", "--home", home).document] == ["one"]
    assert cli("trash", "--json", "ls").document == []
    for doubtful in (("rm", "one", "-y", "--home", ""), ("--home", made.root, "rm", "one", "-y", "--home", home)):
        assert cli(*doubtful).returncode == 2
    assert made.ids() == {"one", "two"}


def test_guesses_do_what_they_say_and_no_more(made, cli):
    made.rich()
    assert cli("DELETE", "beta", "--yes", "--json").document["plan"]["action"] == "trash"
    before = snapshot(made.root, ours=True)
    unclear = cli("trash", "rm", "beta", "--yes")
    assert unclear.returncode == 2 and "`dshkeep rm ID` or `dshkeep trash purge ID`" in unclear.stderr
    assert cli("trash", "empty", "--older-than", "30d", "--yes").returncode == 2
    assert cli("rm alpha", "--yes").returncode == 2
    assert "`dshkeep rm ID`" in cli("trash", "alpha", "--yes").stderr
    assert snapshot(made.root, ours=True) == before
    assert cli("restore", "beta", "--yes").returncode == 0 and "beta" in made.ids()
    cli("remove", "beta", "--yes")
    assert cli("trash", "empty", "--yes").returncode == 0 and made.store().trashed() == []


def test_every_guess_leads_to_a_command(capsys):
    for group, synonyms in SYNONYMS.items():
        for word, meant in synonyms.items():
            assert main(["help", *group.split(), word]) == 0
            assert capsys.readouterr().out.startswith(" ".join(["Usage: dshkeep", *group.split(), meant, "["]))
    for lines in {lines for row in POINTERS.values() for lines in row.values()}:
        for line in lines.split(","):
            assert main([*line.split(), "--help"]) == 0, line
    assert main(["restor"]) == 2 and "mean `dshkeep trash restore`" in capsys.readouterr().err
    assert main(["rm", "--force"]) == 2 and "--yes skips" in capsys.readouterr().err


def test_moving_and_deleting_turns_say_that_the_project_stays(made, cli, tmp_path):
    made.session("one", cwd=str(tmp_path / "old"))
    for command in (("mv", tmp_path / "old", tmp_path), ("turn", "rm", "one", "1")):
        assert "Files in the project stay as they are" in cli(*command, "--dry-run").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs a recent bash")
def test_bash_lists_titles_but_never_types_them(made, cli):
    made.session("one", "First $(date) *")
    made.session("other", "Second")
    for id in ("one", "other"):
        cli("rm", id, "--yes")
    script = r"""
        eval "$(_DSHKEEP_COMPLETE=bash_source "$0")"
        COMP_WORDS=(dshkeep undo op) COMP_CWORD=2
        for COMP_TYPE in 63 37; do _dshkeep_completion "$0"; printf '%s\n' "${COMPREPLY[@]}"; done
    """
    program = os.path.join(os.path.dirname(sys.executable), "dshkeep")
    listed = subprocess.check_output(["bash", "-c", script, program], env=made.environment(), text=True)
    assert listed.splitlines() == ["op-2  rm Second", "op-1  rm First $(date) *", "op-2", "op-1"]
