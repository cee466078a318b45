import time
from datetime import datetime

import pytest

from dshkeep.errors import BadUsage, Problem
from dshkeep.operations.common.ids import Ids
from dshkeep.operations.common.units import parse_cutoff, parse_size

FIRST, SECOND = "session-abc12345-0000-4000-8000-000000000001", "abc12345-1111-4000-8000-000000000002"
IDS = Ids([FIRST, SECOND, "im:room:7", "im:room:70"])


@pytest.mark.parametrize(
    ("typed", "id"),
    [
        ("abc12345-0", FIRST),
        (" SESSION-ABC12345-0\r\n", FIRST),
        ("session-abc12345-1", SECOND),
        ("im:room:7", "im:room:7"),
        ("im~003Aroom~003A7", "im:room:7"),
    ],
)
def test_an_id_is_any_unambiguous_start(typed, id):
    assert IDS.resolve(typed) == id


@pytest.mark.parametrize(("typed", "code"), [("abc", "ambiguous-id"), ("s", "unknown-id"), ("*", "unknown-id")])
def test_other_ids_are_refused(typed, code):
    with pytest.raises(Problem, match=code):
        IDS.resolve(typed)


def test_a_shortened_id_resolves_to_itself():
    assert all(IDS.resolve(short) == id for id, short in IDS.shortened().items())
    assert IDS.shortened()[FIRST] == "abc12345-0"


@pytest.mark.parametrize("text", ["30d", " 30 Days ", "720h", "1mo", "３０天", "30 days ago", "1个月"])
def test_ages_are_read_as_people_write_them(text):
    assert parse_cutoff(text) / 1000 == pytest.approx(time.time() - 30 * 86_400, abs=60)


@pytest.mark.parametrize("text", ["2026-01-05", "2026/1/5", "2026.01.05", "2026年1月5日", "2026-01-05T00:00"])
def test_dates_are_read_as_people_write_them(text):
    assert parse_cutoff(text) == datetime(2026, 1, 5).timestamp() * 1000


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("6m", "ambiguous-age"),
        ("6M", "ambiguous-age"),
        ("01/02/2026", "ambiguous-date"),
        *((text, "bad-age") for text in ("30", "-5d", "", "2026-13-01", "1,5d", "1d12h")),
    ],
)
def test_an_unclear_age_is_refused(text, code):
    with pytest.raises(BadUsage, match=code):
        parse_cutoff(text)


@pytest.mark.parametrize(("text", "size"), [("12", 12), ("1.5 MB", 1_500_000), ("2kib", 2048), ("1G", 1 << 30)])
def test_sizes_are_read_as_people_write_them(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "big", "-1k", "1,5MB"])
def test_an_unclear_size_is_refused(text):
    with pytest.raises(BadUsage, match="bad-size"):
        parse_size(text)
