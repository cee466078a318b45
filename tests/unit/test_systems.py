"""What differs between systems and Pythons: flushing, pipes, and looking through bytes."""

import errno
import io
import os
import re
import sys
import threading
import time
from collections import defaultdict
from random import Random
from types import SimpleNamespace

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from dshkeep import plainbytes, quickbytes
from dshkeep.dsh.search.literals import required_by_pattern
from dshkeep.engine import disk
from dshkeep.engine.hosts.channel import Pipe

posix = pytest.mark.skipif(sys.platform == "win32", reason="stands in for another system with POSIX's means")


@pytest.fixture
def mac(monkeypatch):
    """Records the inodes that were flushed, and how. Set `error` to make the full flush fail."""
    import fcntl

    calls = SimpleNamespace(full=[], plain=[], error=None)

    def control(descriptor, command):
        assert command == 51
        if calls.error:
            raise OSError(calls.error, os.strerror(calls.error))
        calls.full.append(os.fstat(descriptor).st_ino)

    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", control)
    monkeypatch.setattr(os, "fsync", lambda descriptor: calls.plain.append(os.fstat(descriptor).st_ino))
    return calls


def written(folder):
    (writer := disk.Disk()).write(folder / "file", b"text")
    writer.sync()
    return [(folder / "file").stat().st_ino, folder.stat().st_ino]


@posix
def test_on_macos_files_and_folders_are_flushed_through_the_drives_cache(mac, tmp_path):
    assert (written(tmp_path), []) == (mac.full, mac.plain)


@posix
def test_on_macos_a_network_drive_gets_the_flush_that_it_has_and_a_failing_drive_is_reported(mac, tmp_path):
    mac.error = errno.ENOTSUP
    assert written(tmp_path) == mac.plain
    mac.error = errno.EIO
    with pytest.raises(OSError, match="Input/output"):
        written(tmp_path)


@pytest.fixture
def piped():
    """A terminal is a two-way file with a name, as a named pipe is. Gives our end, its stream, and the host's end."""
    import tty

    host, ours = os.openpty()
    tty.setraw(ours)
    pipe = Pipe(os.ttyname(ours), 0.1)
    yield pipe, io.BufferedRWPair(pipe, pipe), host
    os.close(ours)
    os.close(host)
    pipe.close()


@posix
def test_a_pipe_carries_long_lines_both_ways_and_waits_as_long_as_it_is_told(piped):
    pipe, stream, host = piped
    pipe.settimeout(10)
    stream.write(b"ask\n")
    stream.flush()
    assert os.read(host, 10) == b"ask\n"
    answer = b"x" * 50_000 + b"\n"
    (late := threading.Timer(0.3, os.write, [host, answer])).start()
    assert stream.readline() == answer
    late.join()


@posix
@pytest.mark.parametrize("stuck", [lambda stream: stream.readline(), lambda stream: stream.write(b"x" * (1 << 20))])
def test_a_hung_host_does_not_hang_a_pipe_and_its_late_answer_is_not_taken(piped, stuck):
    pipe, stream, host = piped
    start = time.monotonic()
    with pytest.raises(TimeoutError):
        stuck(stream)
    os.write(host, b"late\nlater\n")
    with pytest.raises(TimeoutError):
        stream.readline()
    pipe.close()
    assert time.monotonic() - start < 5


@pytest.mark.parametrize("means", [plainbytes, quickbytes])
@given(
    st.text("ab\n部", max_size=12).map(str.encode),
    st.text("ab\n部", min_size=1, max_size=2).map(str.encode),
    st.integers(0, 12),
)
def test_bytes_are_found_and_counted_as_python_does_it(means, data, needle, start):
    start = min(start, len(data))
    assert means.find(data, needle, start) == data.find(needle, start)
    assert (means.contains(data, needle), means.count(data, needle)) == (needle in data, data.count(needle))


@pytest.mark.parametrize("means", [plainbytes, quickbytes])
def test_every_letter_is_found_in_each_case_that_a_search_accepts(means):
    cased = [each for each in map(chr, range(sys.maxunicode + 1)) if each.lower() != each.upper()]
    letters = "".join(each for each in cased if each not in "İı")  # A query looks for these two apart.
    spellings = defaultdict(set)
    for engine in (re, regex):
        for letter in letters:
            spellings[letter].update(engine.findall(letter, letters, engine.IGNORECASE))
    for letter, others in spellings.items():
        for other in others:
            find = means.finder_in_any_case(f"部X{other}\n部X{other}".encode())
            needle = f"x{letter}".encode()
            assert (find(needle, 0), find(needle, 4), find(b"-", 0)) == (3, 8 + len(other.encode()), -1), ascii(other)


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        (r"deploy\w+ fail", ["deploy"]),
        (r"(?:timeout|refused)\s\d{3}", ["timeout", "refused"]),
        (r"colou?r", ["colo"]),
        (r"sk-[a-z\]]{32}", ["sk-"]),
        (r"(?i)^(?P<name>main\.py)+$", ["main.py"]),
        (r"\p{Han}\u90e8\x41", ["部A"]),
        (r"(?!longest)ab", ["ab"]),
        (r"abc|\d", []),
        (r"(?x)a b c", []),
        (r"deploy{e<=1}", []),
    ],
)
def test_the_longest_text_that_a_pattern_needs_is_looked_for_first(pattern, texts):
    assert required_by_pattern(pattern) == texts


_SYNTAX = r"""a b ab a b ab ( ) ) | ? * + {0} {2} {,2} {1,} {} { } [ ] [^ [ab] []a] [[:alpha:]] . \ \b \1 \x61 \141 \K
    (?: (?= (?! (?<= (?<! (?> (?P<n> (?P=n) (?s) (?x) (?# (?| (?(1) (?R) (?r) (?V1) (*SKIP) {e<=1} # ^ $""".split()  # noqa: SIM905


def test_no_syntax_makes_a_pattern_match_without_the_text_that_it_is_said_to_need():
    random = Random(0)
    texts = ["".join(random.choices("aaabbb{}[]|#", k=random.randrange(7))) for _ in range(100)]
    for _ in range(20_000):
        pattern = "".join(random.choices(_SYNTAX, k=random.randint(1, 6)))
        try:
            compiled = regex.compile(pattern)
        except (regex.error, ValueError):
            continue
        if needed := required_by_pattern(pattern):
            assert all(any(each in text for each in needed) for text in filter(compiled.search, texts)), pattern
