import json
import os
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dshkeep.dsh.edit.erase import Eraser, Terms
from dshkeep.dsh.edit.needle import Needle
from dshkeep.errors import Problem
from tests.support.changes import erase
from tests.support.secrets import KEY


@given(st.text('abc019"\\/ \n密%', min_size=8, max_size=30).filter(lambda text: len(text.strip()) > 7), st.booleans())
def test_a_string_is_erased_from_tool_arguments_which_stay_json(text, ascii_only):
    secret = f"Z{text}Z"
    arguments = json.dumps({"command": f"echo {secret} done", "other": 'a "quote"'}, ensure_ascii=ascii_only)
    line = json.dumps({"type": "tool/call", "data": {"arguments": arguments}}, ensure_ascii=False).encode()
    assert Needle([secret]).may_be_in(line)
    erased = json.loads(json.loads(Eraser(Terms(Needle([secret]))).line(line))["data"]["arguments"])
    assert erased == {"command": "echo [erased] done", "other": 'a "quote"'}


@pytest.mark.parametrize(
    ("text", "erased"),
    [
        (f"my key is {KEY[:15]}", "my key is [erased]"),
        (f"preview {KEY[:20]}…", "preview [erased]…"),
        (f"[cut]\n{KEY[9:]} and on", "[cut]\n[erased] and on"),
        (f"another key, {KEY[:15]}-different", None),
        (f"too short to matter: {KEY[:6]}", None),
    ],
)
def test_long_pieces_go_only_where_a_text_was_cut(text, erased):
    assert Needle([KEY]).erase(text)[0] == (erased or text)


def test_a_long_token_goes_wherever_it_was_cut_and_another_key_s_first_line_stays():
    token = "".join(f"{number:04x}" for number in range(300))
    assert Needle([token]).erase(f"{token[:900]}…")[0] == "[erased]…"
    first = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW"
    assert Needle([f"{first}\n{'A1b2' * 16}"]).erase(f"{first}\n{'C3d4' * 16}")[1] == 0


def test_encoded_and_numbered_forms_go():
    assert Needle(["p@ss/w0rd 密"]).erase(f"url {quote('p@ss/w0rd 密', safe='')}")[0] == "url [erased]"
    body = ["A1b2" * 16, "C3d4" * 16]
    needle = Needle(["\n".join(["-----BEGIN KEY-----", *body, "-----END KEY-----"])])
    assert needle.erase(f"2: {body[0]}\n3: {body[1]}")[0] == "2: [erased]\n3: [erased]"


@given(st.integers(1, 500))
def test_a_stream_gives_the_same_result_wherever_its_blocks_end(size):
    text = f"{'x' * 400}{KEY} y " * 3
    blocks = (text[at : at + size] for at in range(0, len(text), size))
    assert "".join(part for part, _ in Needle([KEY]).erase_stream(blocks)) == text.replace(KEY, "[erased]")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("abc12", "too-short"),
        ("aaaaaaaaaaaa", "too-short"),
        ("erased", "too-common"),
        ("user/message", "in-structure"),
    ],
)
def test_a_string_that_would_wreck_the_logs_is_refused(made, text, code):
    before = made.rich().state()
    with pytest.raises(Problem, match=code):
        erase(made.store(), text)
    assert made.state() == before


def test_the_string_is_not_taken_as_an_argument_nor_repeated(cli):
    result = cli("erase", KEY, "--yes")
    assert result.returncode == 2 and KEY not in result.stdout + result.stderr


def test_a_folder_that_cannot_be_listed_is_named_as_not_cleaned(made, monkeypatch):
    folder, scandir = made.session("closed", text=KEY).parent, os.scandir

    def refusing(path):
        if os.fspath(path) == str(folder):
            raise PermissionError(13, "Permission denied", str(folder))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    (unreached,) = erase(made.store(), KEY).unreached
    assert (unreached.code, unreached.details["path"]) == ("erase-unreadable", str(folder))
