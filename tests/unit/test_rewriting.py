from io import FileIO

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rewrite import rewritten
from dshkeep.dsh.log.validation import InvalidLog, validate
from rig import logs
from tests.support.changes import rm, trashed
from tests.support.made import frame, row
from tests.support.places import HOMES
from tests.support.rows import append_bytes

REAL_LOGS = sorted(HOMES.glob("0.2.1rc2/sessions/*/*/*.zstd"))


def plain(path):
    with FileIO(path) as log:
        return b"".join(frames.chunks(log))


@given(st.data())
def test_a_rewrite_changes_the_chosen_rows_and_keeps_every_other_frame(tmp_path_factory, data):
    source = data.draw(st.sampled_from(REAL_LOGS))
    lines = plain(source).splitlines()
    changes = data.draw(st.dictionaries(st.integers(0, len(lines) - 2), st.sampled_from([b"{}", None]), max_size=3))
    with FileIO(source) as log:
        (target := tmp_path_factory.getbasetemp() / "edited.zstd").write_bytes(
            b"".join(rewritten(log, changes, [b"1"]))
        )
        untouched = [b"".join(frames.raw(log, span)) in target.read_bytes() for span in frames.spans(log)]
    expected = [changes.get(seq, line) for seq, line in enumerate(lines, -1)]
    assert plain(target).splitlines() == [*filter(None, expected), b"1"]
    assert untouched.count(False) <= len(changes)


def test_nothing_is_appended_after_a_torn_frame(made):
    log = made.session("one")
    whole = log.read_bytes()
    for cut in range(1, len(torn := frame(row("turn/start", 4, turn=2)))):
        log.write_bytes(whole + torn[:cut])
        with FileIO(log) as file:
            (target := log.with_name("new.zstd")).write_bytes(b"".join(rewritten(file, {}, [b"1"])))
        assert b"".join(logs.frames(target)) == plain(log) + b"1\n"


@pytest.mark.parametrize("path", REAL_LOGS, ids=lambda path: path.parent.name[-6:])
def test_what_dsh_wrote_is_valid(path):
    with FileIO(path) as log:
        assert validate(log).count == len(logs.rows(path)) - 1


def test_a_single_frame_log_is_invalid(made):
    log = made.session("one")
    log.write_bytes(zstandard.compress(plain(log)))
    with FileIO(log) as file, pytest.raises(InvalidLog, match="own frame"):
        validate(file)


def test_a_parent_that_dsh_cannot_load_is_left_alone(made):
    made.session("parent")
    made.session("child", parent="parent")
    append_bytes(log := made.catalog("parent", "child"), frame(row("turn/end", 9, turn=7)))
    before = log.read_bytes()
    rm(made, "child")
    assert [remark.code for remark in made.told] == ["log-invalid"]
    assert (log.read_bytes(), len(list(log.parent.iterdir()))) == (before, 2)
    assert trashed(made) == ["child"]
