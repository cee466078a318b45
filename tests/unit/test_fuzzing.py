"""Whatever the bytes, we answer or refuse in words, and in bounded memory."""

import json
import subprocess
import sys

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from dshkeep.dsh import frames
from dshkeep.operations.doctor import examine
from dshkeep.server.methods import METHODS
from tests.unit.made import Made, frame

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.text("a/", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "turn", "source"]), inner),
    max_leaves=4,
)
TYPES = ["user/message", "tool/result", "turn/start", "session/title", "agent/inbox/spliced", "session/end-seed"]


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


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
@pytest.mark.parametrize(("filling", "megabytes"), [(b"x", 2000), (b"[", 1)])
def test_an_endless_or_deeply_nested_row_is_refused_under_a_memory_cap(made, filling, megabytes):
    log, stream = made.session("alpha"), zstandard.ZstdCompressor().compressobj()
    packed = b"".join(stream.compress(filling * (1 << 20)) for _ in range(megabytes))
    log.write_bytes(log.read_bytes() + packed + stream.compress(b"\n") + stream.flush())
    for arguments in (["ls"], ["search", "xx"], ["doctor"], ["turn", "rm", "alpha", "1", "--yes"]):
        capped = ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", sys.executable, "-m", "dshkeep", *arguments]
        done = subprocess.run(capped, env=made.environment(), capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr
    assert done.returncode == 1


def test_the_server_answers_every_request_however_odd(made):
    made.rich()
    oddities = [None, 7, [], {"session": 1}, {"session": ""}, {"request": {"verb": []}}, {"text": "\ud800"}]
    context = {"roots": {"home": str(made.root)}, "settings": {}}
    requests = [{"method": name, "params": context | {"params": odd}} for name in METHODS for odd in oddities]
    lines = [json.dumps(request | {"id": id}).encode() for id, request in enumerate(requests)]
    lines += [b"", b"\xff\xfe", b"[" * 100_000, b'{"id": 1, "method": "' + b"x" * (17 << 20) + b'"}']
    command = [sys.executable, "-m", "dshkeep", "serve"]
    done = subprocess.run(command, env=made.environment(), input=b"\n".join(lines) + b"\n", capture_output=True)
    assert done.stderr.decode() == "" and done.returncode == 0
    assert sum("id" in json.loads(line) for line in done.stdout.splitlines()) == len(lines)
    assert len(made.ids()) == 5
