"""What DSH leaves in temp folders goes with the session that produced it, and with no other."""

import json
import os
import shutil
import time

import pytest

from dshkeep.dsh.spill import folder_name
from dshkeep.engine.plan import Plan
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.gc.gc import Gc
from dshkeep.operations.gc.temp_leftovers import temp_leftovers
from dshkeep.operations.inventory.citations import referrers
from dshkeep.operations.inventory.temp import TempFiles
from dshkeep.operations.trash.undo import Undo
from tests.support.attachments import attachment
from tests.support.changes import rm
from tests.support.machine import a_day_later
from tests.support.made import NOW, Made, do, row, snapshot
from tests.support.rows import append, turn

NO_PID = 99_999_999


def test_sessions_that_mention_another_are_found_also_in_the_trash(made):
    source = {"kind": "session-reference", "references": [{"sessionId": "named"}]}
    append(made.session("present"), [row("user/message", 4, source=source)])
    append(made.session("trashed"), [row("agent/inbox/spliced", 4, inserted=[{"source": source}])])
    made.session("talker", text=str(source).replace("'", '"'))
    rm(made, "trashed")
    found = {(each.id, bool(each.item)) for each in referrers(made.store(), {"named"})}
    assert found == {("present", False), ("trashed", True)}
    assert referrers(made.store(), {"present"}) == []


def output(temp, number=1, *, of=None, pid=NO_PID, folder="XyZ789", time=NOW):
    """A command's output file, tagged as the plugin does if it is `of` a session."""
    path = temp / f"dsh-subprocess-{folder}" / f"dsh-subprocess-{pid}-{number}-0123456789ab-stdout.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"output {number}")
    os.utime(path, (time / 1000, time / 1000))
    if of:
        path.with_name(f"{path.name}.dshkeep-{folder_name(of)}").touch()
    return path


def changes(temp, name, of=None, pid=NO_PID):
    (folder := temp / f"dsh-workspace-changes-{name}").joinpath("captures").mkdir(parents=True)
    (folder / "captures" / "ab12").write_text("a file of the project")
    if of:
        (folder / f"dshkeep-{folder_name(of)}-{pid}").touch()
    return folder


def announcing(*paths):
    return " ".join(
        f"[output truncated; full output: {path}]"
        if path.suffix == ".log"
        else f"Full result stored at: {path}. Use it."
        for path in paths
    )


def said(seq, text, time=NOW):
    return row("plugin:test/said", seq, time, text=text) | {"ignorable": True}


def command(seq, start, end=None):
    rows = [row("tool/call", seq, start, callId=f"call {seq}", name="bash", arguments="{}")]
    return rows + [row("tool/result", seq + 1, end, message={"source": {"callId": f"call {seq}"}})] * bool(end)


def codes(outcome):
    return [remark.code for remark in outcome.plan.remarks]


@pytest.mark.parametrize("name", ["other", "with space, [and] 汉字"])
def test_output_in_another_temp_folder_leaves_by_the_logs_word_and_returns_there(made, tmp_path, name):
    other = Made(tmp_path / name)
    files = [other.spill("one"), output(other.temp)]
    strangers = [other.spill("stranger"), output(other.temp, 2, folder="Strang")]
    made.session("one", text=announcing(*files))
    before = snapshot(other.temp)
    assert {file.path for file in TempFiles(made.store()).everything()} == set(files)
    rm(made, "one")
    assert set(snapshot(other.temp)) == set(strangers)
    do(made.store(), Undo(None).plan)
    assert snapshot(other.temp) == before and snapshot(made.temp) == {}


def test_recorded_and_configured_folders_are_searched_although_no_log_names_them(made, tmp_path):
    recorded, seen, configured = (Made(tmp_path / name) for name in ("recorded", "seen", "configured"))
    files = [each.spill("one") for each in (recorded, seen, configured)]
    roots = [file.parents[1].rename(file.parents[2] / "spills") for file in files[1:]]
    made.home = made.home._replace(spills=tuple(roots))
    sighting = {"profile": "web", "time": NOW, "home": "", "temps": [str(recorded.temp)]}
    (made.home.state / "seen").mkdir(parents=True)
    (made.home.state / "seen" / "web.json").write_text(json.dumps(sighting))
    made.session("one")
    before = snapshot(recorded.temp, *roots)
    assert len(TempFiles(made.store()).of("one")) == len(before) == 3
    rm(made, "one")
    assert snapshot(recorded.temp, *roots) == {}
    do(made.store(), Undo(None).plan)
    assert snapshot(recorded.temp, *roots) == before


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_path_in_a_log_leads_only_into_dshs_own_folders_and_through_no_link(made, tmp_path):
    mine = output(tmp_path / "documents")
    mine = mine.parent.rename(tmp_path / "documents" / "reports") / mine.name
    (link := tmp_path / "documents" / "dsh-subprocess-Linked").symlink_to(mine.parent)
    made.session("one", text=announcing(mine, link / mine.name))
    assert TempFiles(made.store()).everything() == {}
    rm(made, "one", purge=True)
    assert mine.exists()


def test_a_copy_of_the_home_leaves_the_usual_home_its_files_and_says_so(made, tmp_path, monkeypatch):
    shared = [made.spill("one"), output(made.temp)]
    output(made.temp, 2, of="one")
    changes(made.temp, "Crash1", "one")
    made.session("one", text=announcing(*shared))
    before = snapshot(made.temp)
    shutil.copytree(made.root, tmp_path / "copy" / "home")
    copy = Made(tmp_path / "copy")
    copy.home = copy.home._replace(temp=made.temp)
    since = made.spill("one", "fedcba987654-bash.txt")
    append(next(copy.home.sessions.glob("*/one/*.zstd")), [said(4, announcing(since))])
    monkeypatch.setenv("DSH_HOME", str(made.root))
    assert [file.path for file in TempFiles(copy.store()).everything()] == [since]
    assert "temp-of-usual-home" in codes(rm(copy, "one", purge=True))
    assert snapshot(made.temp) == before
    rm(made, "one", purge=True)
    assert snapshot(made.temp) == {}


def test_quoting_a_notice_gives_neither_a_session_nor_a_turn_the_file(made):
    files = [made.spill("producer"), output(made.temp), made.spill("of-another-home")]
    append(made.session("producer"), [said(4, announcing(*files[:2]), NOW + 1)])
    append(made.session("older", days_old=1), [said(4, announcing(*files), NOW + 2)])
    made.session("fork", fork_of="older", text=announcing(*files))
    store = made.store()
    assert TempFiles(store).leaving_with_turns(store.catalog.by_id["older"], list(map(str, files))) == []
    shutil.rmtree(store.catalog.by_id["fork"].folder)
    rm(made, "older")
    assert all(file.exists() for file in files)
    made.session("fork", fork_of="older", text=announcing(files[0], files[2]))
    rm(made, "fork")
    assert all(file.exists() for file in files)
    rm(made, "producer")
    assert list(snapshot(made.temp)) == files[2:]


def test_stray_copies_go_and_stay_with_their_original(made):
    def with_copies(file):
        names = (f"{file.stem}.sync-conflict-20270101-ABC{file.suffix}", f"{file.stem} (1){file.suffix}")
        return {file, *(shutil.copy(file, file.with_name(name)) for name in names)}

    shared, own = output(made.temp), output(made.temp, 2)
    kept = with_copies(shared) | with_copies(spilled := made.spill("source"))
    with_copies(own)
    shutil.copy(own, own.with_name("renamed"))
    made.session("source", text=announcing(shared, own, spilled))
    made.session("fork", fork_of="source", text=announcing(shared, spilled))
    rm(made, "source")
    assert set(snapshot(made.temp)) == kept
    rm(made, "fork")
    assert snapshot(made.temp) == {}


def test_an_image_that_only_a_spilled_result_cites_is_kept_and_goes_with_the_purge(made, monkeypatch):
    image, unused = attachment(made, b"cited"), attachment(made, b"unused")
    made.spill("one").write_text(f"[Image: {json.dumps(str(image))}; image/png]")
    made.session("one")
    do(made.store(), Gc().plan)
    assert image.exists() and not unused.exists()
    rm(made, "one")
    a_day_later(monkeypatch)
    do(made.store(), Gc().plan)
    assert image.exists()
    do(made.store(), lambda store: Plan("restore", restore=[item for item in store.trashed() if item.folder]))
    rm(made, "one", purge=True)
    assert not image.exists()


def test_unannounced_output_goes_by_time_only_where_that_is_sure(made):
    announced = output(made.temp)
    alone, contested = output(made.temp, 2, time=NOW + 10_000), output(made.temp, 3, time=NOW + 30_000)
    elsewhere = output(made.temp, 4, time=NOW + 10_000, folder="Strang")
    later = output(made.temp, 5, time=NOW + 50_000)
    append(made.session("one", text=announcing(announced)), command(4, NOW + 5000, NOW + 40_000))
    append(made.session("two"), command(4, NOW + 20_000))
    remarks = rm(made, "one", purge=True).plan.remarks
    assert not alone.exists() and set(snapshot(made.temp)) == {contested, elsewhere, later}
    assert {each.details["path"] for each in remarks if each.code == "temp-untied"} == {str(contested), str(elsewhere)}


def test_leftovers_are_this_homes_and_never_a_running_dshs(made):
    made.session("one", text=announcing(output(made.temp)))
    output(made.temp, 2, of="one")
    changes(made.temp, "InUse1", "one", os.getpid())
    changes(made.temp, "Others", "of-another-home")
    changes(made.temp, "NoTag1")
    output(made.temp, 3, folder="Strang")
    output(made.temp, 4, folder="Runnin", pid=os.getpid(), of="one")
    output(made.temp, 5, folder="Runnin", pid=os.getpid(), time=time.time() * 1000)
    staying = snapshot(made.temp)
    output(made.temp, 6)
    changes(made.temp, "Crash1", "one")
    before = snapshot(made.temp)
    assert TempFiles(made.store()).size() == 5 * len("output 1") + 2 * len("a file of the project")
    do(made.store(), lambda store: Plan("gc", take=temp_leftovers(Survey(store), set())))
    assert snapshot(made.temp) == staying
    do(made.store(), Undo(None).plan)
    assert snapshot(made.temp) == before


@pytest.mark.parametrize("order", ["turn, fork", "fork, turn", "turn, fork's turn", "together", "fork, undo"])
def test_output_that_a_turn_shares_with_a_fork_goes_with_the_last_of_them(made, cli, order):
    def run(*arguments):
        result = cli(*arguments, "--yes")
        assert result.returncode == 0, result.stdout + result.stderr

    files = {made.spill("source"), output(made.temp)}
    for id, source in (("source", None), ("fork", "source")):
        append(made.session(id, fork_of=source), turn(2, 4, announcing(*sorted(files))))
    append(next(made.home.sessions.glob("*/fork/*.zstd")), [row("session/end-seed", 7, inherited=True)])
    run("turn", "rm", "source", "2")
    if order.startswith("turn"):
        run("trash", "purge", "--all")
    elif order.startswith("fork"):
        run("rm", "fork", "--purge")
    assert set(snapshot(made.temp)) == files
    if order == "fork, undo":
        run("undo", "op-1")
    else:
        if order == "turn, fork's turn":
            run("turn", "rm", "fork", "2")
        elif order != "fork, turn":
            run("rm", "fork")
        run("trash", "purge", "--all")
    assert set(snapshot(made.temp)) == (files if order == "fork, undo" else set())
