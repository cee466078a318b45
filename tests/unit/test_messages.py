import ast
import gettext
import re
from pathlib import Path

from babel.messages.extract import extract_from_dir

import dshkeep
from dshkeep.present import problems
from dshkeep.present.language import DOMAIN, LOCALES
from dshkeep.present.problems import WORDS

SOURCE = Path(dshkeep.__file__).parent


def test_every_message_is_in_the_compiled_chinese_catalogue_with_its_placeholders():
    chinese = gettext.translation(DOMAIN, LOCALES, ["zh"])._catalog
    messages = [found[2] for found in extract_from_dir(SOURCE)]
    assert len(messages) > 100
    for message in messages:
        english, key = (message, message) if isinstance(message, str) else (message[1], (message[0], 0))
        assert key in chinese, "run scripts/translations"
        assert set(re.findall(r"{\w+", chinese[key])) == set(re.findall(r"{\w+", english))


def test_no_message_hides_in_an_f_string_where_the_catalogue_would_miss_it():
    trees = (ast.parse(path.read_text("utf-8")) for path in SOURCE.rglob("*.py"))
    strings = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.JoinedStr))
    assert [text for text in map(ast.unparse, strings) if re.search(r"\b(_|ngettext)\(['\"]", text)] == []


def test_every_problem_code_has_words():
    source = "".join(path.read_text("utf-8") for path in SOURCE.rglob("*.py"))
    assert set(re.findall(r'(?:Problem|BadUsage)\(\s*"([\w-]+)"', source)) <= WORDS.keys()


def test_no_two_files_word_the_same_problem_code():
    assert sum(len(file.WORDS) for file in problems._FILES) == len(WORDS)
