"""Every command has a place in the help, and examples that work."""

import os
import shlex
import subprocess
import sys

import click
import pytest
from rich.cells import cell_len

from dshkeep.cli.guide import EXAMPLES, GUIDE
from dshkeep.cli.main import main
from dshkeep.cli.root import dshkeep


def commands(command=dshkeep, path=()):
    yield " ".join(path), command
    for name, member in getattr(command, "commands", {}).items():
        if not member.hidden:
            yield from commands(member, (*path, name))


COMMANDS = dict(commands())


@pytest.fixture
def parse_only(monkeypatch):
    """Commands note that they were reached, and do nothing."""
    reached = []
    for path, command in COMMANDS.items():
        if not isinstance(command, click.Group):
            monkeypatch.setattr(command, "callback", lambda path=path, **_: reached.append(path))
    return reached


def test_the_guide_has_exactly_the_commands_that_there_are():
    assert sorted(path for task in GUIDE.values() for path in task) == sorted(filter(None, COMMANDS))


@pytest.mark.parametrize("path", COMMANDS)
def test_each_page_has_examples_of_its_command_that_parse(path, parse_only, capsys):
    assert main([*path.split(), "--help"]) == 0
    examples = capsys.readouterr().out.partition("\nExamples:\n")[2].splitlines()
    assert len(examples) == len(EXAMPLES[path]) > 0
    for example in examples:
        program, *arguments = shlex.split(example)
        assert (program, main(arguments)) == ("dshkeep", 0), capsys.readouterr().err
        assert f"{parse_only.pop()} ".startswith(f"{path} ".lstrip())


def test_a_command_that_the_guide_lacks_is_still_listed(monkeypatch, capsys):
    monkeypatch.setitem(dshkeep.commands, "novel", click.Command("novel", help="Is new."))
    assert main(["help"]) == 0
    assert "  novel      Is new." in capsys.readouterr().out.partition("Other commands:")[2]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_page_fits_80_columns(language):
    script = "import sys; from dshkeep.present.language import language; language.set(sys.argv[1])\n"
    script += "from dshkeep.cli.main import main\nfor path in sys.argv[2:]: main([*path.split(), '--help'])"
    environment = os.environ | {"COLUMNS": "80", "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", script, language, *COMMANDS]
    pages = subprocess.check_output(command, env=environment, encoding="utf-8")
    assert pages.count({"en": "Examples:", "zh": "示例:"}[language]) == len(COMMANDS)
    assert [line for line in pages.splitlines() if cell_len(line) > 80] == []
