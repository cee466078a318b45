"""Whatever the bytes, we answer or refuse in words, and in bounded memory."""

import json
import subprocess
import sys

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.outline import outline_of
from dshkeep.dsh.repair.salvage import salvage
from dshkeep.operations.doctor.doctor import examine
from dshkeep.server.methods import METHODS
from rig import logs
from tests.support.changes import restore, rm
from tests.support.made import Made, frame

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.text("a/", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "turn", "source"]), inner),
    max_leaves=4,
)
TYPES = ["user/message", "tool/result", "turn/start", "session/title", "agent/inbox/spliced", "session/end-seed"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")


def is_examined(made, log, content):
    log.write_bytes(content)
    return len(made.store().catalog.sessions) == 1 and examine(made.store())


@given(st.integers(0, 500), st.integers(0, 40), st.binary(max_size=20) | st.just(frames.MAGIC))
def test_a_log_with_any_bytes_in_it_is_listed_and_examined(tmp_path_factory, at, length, junk):
    log = (made := Made(tmp_path_factory.mktemp("fuzz"))).session("alpha")
    raw = log.read_bytes()
    assert is_examined(made, log, raw[:at] + junk + raw[at + length :])


@given(st.lists(st.tuples(st.sampled_from(TYPES), VALUES), max_size=3))
def test_rows_of_any_shape_are_listed_and_examined(tmp_path_factory, shapes):
    log = (made := Made(tmp_path_factory.mktemp("fuzz"))).session("alpha")
    rows = [{"type": kind, "seq": seq, "time": 1, "data": data} for seq, (kind, data) in enumerate(shapes, 4)]
    assert is_examined(made, log, log.read_bytes() + frame(*rows))


def capped(made, *arguments, typed=""):
    """The command, with a gigabyte of address space."""
    command = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", sys.executable, "-m", "dshkeep", *arguments]
    done = subprocess.run(command, env=made.environment(), input=typed, capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr and "MemoryError" not in done.stderr
    return done


@on_linux
@pytest.mark.parametrize(
    ("megabyte", "count", "cause"),
    [
        (b"x" * (1 << 20), 2000, "longer than 128 MiB"),
        (b"[" * (1 << 20), 1, "nested too deeply"),
        (b" " * ((1 << 20) - 1) + b"\n", 2100, "1,000 times its size"),
        (b"\n" * (1 << 20), 2100, "1,000 times its size"),
    ],
    ids=["long", "deep", "large", "empty-lines"],
)
@pytest.mark.in_ci("longer than 128 MiB", "nested too deeply")
def test_a_log_past_a_limit_is_refused_under_a_memory_cap_and_hides_no_other(made, megabyte, count, cause):
    log, stream = made.session("alpha"), zstandard.ZstdCompressor().compressobj()
    made.session("beta", text="the other one")
    packed = b"".join(stream.compress(megabyte) for _ in range(count))
    log.write_bytes(before := log.read_bytes() + packed + stream.compress(b"\n") + stream.flush())
    assert "title of beta" in capped(made, "ls").stdout
    search = capped(made, "search", "other one")
    assert "beta" in search.stdout
    doctor, edit = capped(made, "doctor"), capped(made, "turn", "rm", "alpha", "1", "--yes")
    assert cause in search.stderr + edit.stderr
    assert doctor.returncode == edit.returncode == 1 and log.read_bytes() == before


def test_a_log_with_too_many_rows_is_neither_edited_nor_repaired(made, monkeypatch):
    log = made.session("alpha")
    for module in ("log.outline", "repair.salvage"):
        monkeypatch.setattr(f"dshkeep.dsh.{module}.MOST_ROWS", 3)
    for read in (outline_of, salvage):
        with pytest.raises(ValueError, match="more than 2,000,000 rows"):
            read(str(log))


@on_linux
@pytest.mark.parametrize("depth", [256, 600, 975])
def test_a_key_in_a_deeply_nested_row_is_erased_or_the_row_is_refused(made, depth):
    log, key = made.session("alpha"), "hunter2-hunter3-hunter4"
    data = '{"a":' * depth + f'"{key}"' + "}" * depth
    line = f'{{"type":"plugin:other/state","seq":4,"time":1,"data":{data},"ignorable":true}}\n'
    log.write_bytes(log.read_bytes() + zstandard.compress(line.encode()))
    statuses = [
        capped(made, *arguments, typed=key).returncode
        for arguments in (["doctor"], ["turn", "rm", "alpha", "1", "--yes"], ["undo", "--yes"], ["erase", "--yes"])
    ]
    assert depth > 256 or statuses == [0, 0, 0, 0]
    assert (key.encode() in b"".join(logs.blocks(log))) == bool(statuses[-1])


def test_the_server_answers_every_request_however_odd(made):
    made.rich()
    oddities = [None, 7, [], {"session": 1}, {"session": ""}, {"request": {"verb": []}}, {"text": "\ud800"}]
    context = {"roots": {"home": str(made.root)}, "settings": {}}
    requests = [{"method": name, "params": context | {"params": odd}} for name in METHODS for odd in oddities]
    lines = [json.dumps({"id": id} | request).encode() for id, request in enumerate(requests)]
    lines += [b"", b"\xff\xfe", b"[" * 100_000, b'{"id": 1, "method": "' + b"x" * (17 << 20) + b'"}']
    command = [sys.executable, "-m", "dshkeep", "serve"]
    done = subprocess.run(command, env=made.environment(), input=b"\n".join(lines) + b"\n", capture_output=True)
    assert done.stderr.decode() == "" and done.returncode == 0
    assert sum("id" in json.loads(line) for line in done.stdout.splitlines()) == len(lines)
    assert len(made.ids()) == 5


@given(st.data())
def test_sessions_return_to_their_places_in_any_order(tmp_path_factory, data):
    made, ids = Made(tmp_path_factory.mktemp("order")), list("abcde")
    for id in ids:
        made.session(id)
    made.registry(ids)
    leaving = data.draw(st.lists(st.sampled_from(ids), unique=True, min_size=2))
    rm(made, *leaving[:2])
    for id in leaving[2:]:
        rm(made, id)
    for id in data.draw(st.permutations(leaving)):
        restore(made, id)
        assert made.members() == sorted(made.members())
    assert made.members() == ids
