"""DSH's stores and our records, as an editor saves them."""

import pytest

from dshkeep.errors import Problem
from tests.support.changes import rm, undo

SAVINGS = {
    "bom": lambda raw: b"\xef\xbb\xbf" + raw,
    "crlf": lambda raw: raw.replace(b"\n", b"\r\n") + b"\r\n",
    "tabs": lambda raw: b"\n" + raw.replace(b"  ", b"\t"),
}
MISTAKES = {
    "comment": lambda raw: b"// mine\n" + raw,
    "cut": lambda raw: raw[: raw.index(b"alpha")],
    "empty": lambda raw: b"",
}
STORES = ("workspace", "schedule", "session_projcache")


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_that_was_only_saved_differently_gives_the_same_result(made, saving):
    def save_again(*paths):
        for path in paths:
            path.write_bytes(SAVINGS[saving](path.read_bytes()))

    before = list(map(made.rich().read, STORES))
    save_again(*made.home.storages.glob("*.json"))
    rm(made, "alpha")
    assert not any("alpha" in str(made.read(name)) for name in STORES)
    save_again(*made.home.state.glob("trash/*/manifest.json"), *made.home.state.glob("history/*"))
    undo(made)
    assert [made.read(name) for name in STORES] == before


@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("name", STORES)
def test_a_store_that_is_no_longer_json_is_named_with_the_place_and_nothing_changes(made, name, mistake):
    path = made.rich().home.storages / f"{name}.json"
    path.write_bytes(MISTAKES[mistake](path.read_bytes()))
    before = made.state()
    with pytest.raises(Problem, match=r"store-unreadable.*(line|byte) \d") as refusal:
        rm(made, "alpha")
    assert refusal.value.details["path"] == str(path) and made.state() == before
