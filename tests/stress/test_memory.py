"""Huge logs and stores are handled in bounded memory."""

import json
import subprocess
import sys
import tracemalloc

import pytest

from tests.support.changes import listed, rm, undo
from tests.support.machine import posix_only
from tests.support.made import frame, row
from tests.support.rows import append_bytes
from tests.support.secrets import KEY, holding


def peak_memory(action):
    tracemalloc.start()
    try:
        return action(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("frames_count", "width"), [(1100, 1 << 20), (115_000, 10)])
def test_a_huge_log_is_listed_in_bounded_memory(made, frames_count, width):
    """Over 1 GB plain; 115,000 frames."""
    log = made.session("huge", cached=False)
    append_bytes(
        log, frame(row("tool/result", 4, text="x" * width)) * frames_count + frame(row("session/title", 5, title="end"))
    )
    sessions, peak = peak_memory(lambda: listed(made))
    assert sessions["huge"].title == "end"
    assert peak < 20 << 20


@pytest.mark.parametrize("layout", [{"indent": 2}, {"separators": (",", ":")}])
def test_a_large_legacy_cache_is_edited_in_bounded_memory(made, layout):
    made.session("s7")
    entries = {f"s{n}": {"text": f'{n} "s7": {{}} 文' * 3000} for n in range(1000)}
    document = {"unit": {"version": 3}, "tables": {"sessions": entries}}
    (path := made.home.storages / "session_projcache.json").write_text(json.dumps(document, **layout))
    before = path.read_bytes()
    assert peak_memory(lambda: rm(made, "s7"))[1] < 10 << 20 < len(before) / 4
    del entries["s7"]
    assert json.loads(path.read_bytes()) == document
    undo(made)
    assert path.read_bytes() == before


@posix_only
def test_a_row_too_large_for_memory_names_its_log_and_the_rest_go_on(made):
    import resource

    huge, fine = made.session("huge"), made.session("fine", text=KEY)
    said = row("user/message", 4, role="user", content=[{"type": "text", "text": KEY}, *[{}] * 12_000_000])
    huge.write_bytes(before := huge.read_bytes() + frame(said, row("turn/start", 5, turn=2)))

    def capped(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "dshkeep", *arguments],
            env=made.environment(),
            input=KEY,
            capture_output=True,
            encoding="utf-8",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (640 << 20, 640 << 20)),
        )

    assert capped("secrets").returncode == 0
    for arguments in (["search", KEY], ["doctor"], ["doctor", "--fix", "--yes"], ["erase", "--yes"]):
        result = capped(*arguments)
        assert "Traceback" not in result.stderr, result.stderr
        assert [each for each in (result.stdout + result.stderr).splitlines() if "huge" in each], result
    assert huge.read_bytes() == before and fine not in holding(made)
