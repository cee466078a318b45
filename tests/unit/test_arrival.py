import json
import os

import pytest

from dshkeep.operations.carry.arrival import Fit, default_mode, examine, fitted
from rig import logs
from tests.support.arriving import bring
from tests.support.made import CWD, Made, frame, row
from tests.support.places import HOMES
from tests.support.rows import append, append_bytes

pytestmark = pytest.mark.skipif(os.name == "nt", reason="its workspaces are absolute only on POSIX")


@pytest.fixture
def other(tmp_path):
    return Made(tmp_path / "other")


def arrived(made, other, id="alpha", **asked):
    found = bring(made.store(), other.root, **asked)[id]
    return found, logs.rows(found.path_in(made.home))


@pytest.mark.parametrize("release", ["0.1.1rc1", "0.1.2rc1", "0.1.5rc1", "0.2.1rc2"])
def test_a_log_that_needs_no_change_keeps_its_bytes_and_gets_the_cache_that_dsh_gave_it(made, release):
    found = bring(made.store(), HOMES / release)
    assert found
    for id, each in found.items():
        (original,) = (HOMES / release).glob(f"sessions/*/{id}/*.zstd")
        assert each.path_in(made.home).read_bytes() == original.read_bytes()
        for cache in (HOMES / release).glob(f"storages/session_projcache/sessions/{id}.json"):
            theirs, ours = (json.loads(text)["record"] for text in (cache.read_bytes(), each.cache))
            assert {"formatVersion": 0} | theirs["identity"] == ours["identity"]
            assert all(theirs["rows"].get(key, value) == value for key, value in ours["rows"].items())


@pytest.mark.parametrize("version", [0, 3, 4])
def test_full_access_and_the_queue_stay_behind(made, other, version):
    queued = {"id": "waiting", "role": "user", "source": {"kind": "user"}, "content": []}
    rows = [
        row("permission/preset", 4, preset="auto"),
        row("sandbox/mode", 5, mode="danger-full-access"),
        row("approval/policy", 6, policy="never"),
        row("agent/inbox/spliced", 7, target="next-turn", start=0, inserted=[queued]),
        row("sandbox/mode", 8, mode="read-only"),
    ]
    append(other.session("alpha", version=version), rows)
    found, here = arrived(made, other)
    assert (found.held, found.lowered) == (1, True)
    assert [next(iter(each["data"].values())) for each in here[5:8]] == ["workspace-write", "workspace-write", "ask"]
    assert here[8:10] == rows[3:] and [(each["seq"], each["data"]["removedCount"]) for each in here[10:]] == [(9, 1)]
    assert set(json.loads(found.cache)["record"]["rows"]) == {"title", "subagent", "sessionListMetadata"}
    assert examine(Fit(str(found.path_in(made.home)))).is_verbatim


def test_full_access_falls_back_to_a_stricter_default(made, other):
    assert default_mode(made.home) == "workspace-write"
    (made.root / "cordis.patch.yml").write_text("- id: permission\n  config: {defaultPreset: read-only}\n")
    append(other.session("alpha"), [row("sandbox/mode", 4, mode="danger-full-access")])
    assert arrived(made, other, mode=default_mode(made.home))[1][-1]["data"] == {"mode": "read-only"}


def test_folders_follow_the_workspace_and_no_other_becomes_writable(made, other):
    rows = [row("working-directory/change", 4, cwd="c:\\work\\src"), row("workspace-root/change", 5, cwd="C:\\")]
    append(other.session("alpha", cwd="C:\\Work"), rows)
    found, here = arrived(made, other, cwd=CWD)
    assert [here[0]["cwd"], here[5]["data"]["cwd"], here[6]["data"]["cwd"]] == [CWD, f"{CWD}/src", CWD]
    assert found.lowered and examine(Fit(found.fit.log)).header["cwd"] == "/mnt/c/Work"


def test_a_new_id_reaches_delivery_marks_catalog_rows_and_children(made, other):
    other.session("alpha")
    other.session("kid", parent="alpha")
    mark = row("session-log-deepseek/delivery-accepted", 5, sessionId="alpha", sessionFormatVersion=4, throughSeq=3)
    append(other.catalog("alpha", "kid"), [mark])
    _, here = arrived(made, other, "beta", ids={"alpha": "beta", "kid": "child"})
    assert (here[5]["data"]["childId"], here[6]["data"]["sessionId"]) == ("child", "beta")
    assert made.store().catalog.by_id["child"].parent == "beta"


def test_a_log_is_packed_as_this_home_needs(made, other):
    whole = logs.rows(log := other.session("alpha"))
    assert b"".join(fitted(examine(Fit(str(log), compressed=False)))).count(b"\n") == len(whole)
    log.write_bytes(frame(*whole))
    append_bytes(log, frame(row("turn/start", 4, turn=2))[:9])
    found, here = arrived(made, other)
    assert here == whole and next(logs.frames(found.path_in(made.home))).count(b"\n") == 1


def test_only_what_was_validated_is_copied(other):
    before = (log := other.session("alpha")).read_bytes()
    found = examine(Fit(str(log)))
    append(log, [row("turn/end", 9, turn=7)])
    assert b"".join(fitted(found)) == before
    assert "seqs" in examine(Fit(str(log))).fault
    assert "newer" in examine(Fit(str(other.session("later", version=5)))).fault
    assert "absolute" in examine(Fit(str(other.session("lost", cwd="here")))).fault
