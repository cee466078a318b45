"""What the real DSH leaves in temp folders goes with its session, whatever `TMPDIR` we have and however DSH ends."""

import subprocess

import pytest

from rig import host
from rig.model import call
from rig.shape import Shape
from rig.waiting import until
from tests.support.conversations import bash
from tests.support.made import snapshot

pytestmark = pytest.mark.shapes(Shape.INSTALLED, Shape.NEWER)


def left_in(temp):
    return {
        path: content for path, content in snapshot(temp, ours=True).items() if "dsh-" in str(path.relative_to(temp))
    }


def outputs(temp):
    return set(temp.glob("dsh-subprocess-*/*.log"))


def test_output_in_the_temp_folder_of_a_dsh_without_the_plugin_leaves_and_returns(blank):
    theirs = blank.site.workspace("their temp")
    with host.web(blank.model, blank.site, env=dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(theirs))) as web:
        session = web.api.new(blank.site.workspace("project"), "Talkative")
        web.api.say(session, bash("seq 100000"))
        web.api.send(session, bash("seq 200000; sleep 200"))
        until(lambda: len(outputs(theirs)) == 2)
    before = left_in(theirs)
    assert any("dsh-spill-" in str(path) for path in before)
    blank.change("rm", session)
    assert left_in(theirs) == {}
    blank.change("undo")
    assert left_in(theirs) == before
    blank.change("rm", session, "--purge")
    assert left_in(theirs) == {}


def test_output_that_no_log_announces_goes_with_a_session_that_is_stopped_and_purged(blank):
    temp, project = blank.site.temp, blank.site.workspace("project")
    with blank.plugged() as api:
        bystander, session = api.new(project, "Bystander"), api.new(project, "Busy")
        api.send(bystander, bash("seq 300000 400000; sleep 200"))
        (kept,) = until(lambda: outputs(temp))
        api.send(
            session, "\n".join([bash("seq 100000; sleep 200", run_in_background=True), bash("seq 200000; sleep 200")])
        )
        until(lambda: len(outputs(temp)) == 3)
        blank.change("rm", session, "--purge", "--stop")
        assert {path for path, content in left_in(temp).items() if content} == {kept}


@pytest.mark.parametrize("has_git", [False, True])
@pytest.mark.in_ci(True)
def test_the_copies_of_project_files_that_a_crash_leaves_go_with_their_session(blank, has_git):
    temp = blank.site.temp
    blank.change("install")
    with host.web(blank.model, blank.site) as web:
        folders = {}
        for title in ("one", "two"):
            project = blank.site.workspace(title)
            if has_git:
                subprocess.run(["git", "init", "-q", project], check=True)
            session = web.api.new(project, title)
            web.api.say(session, call("write", file_path=f"{title}.txt", content=f"Written by {title}"))
            (folders[session],) = set(temp.glob("dsh-workspace-changes-*")) - set(folders.values())
        blank.change("gc")
        assert all(folder.is_dir() for folder in folders.values())
        web.process.kill()
        web.process.wait()
    (one, gone), (_, kept) = folders.items()
    before = left_in(temp)
    blank.change("rm", one)
    assert not gone.exists() and kept.is_dir()
    blank.change("undo")
    assert left_in(temp) == before
    blank.change("rm", one, "--purge")
    assert not gone.exists() and kept.is_dir()


def test_a_turn_takes_the_output_that_it_produced_and_none_that_it_quotes(blank):
    project = blank.site.workspace("project")
    with blank.dsh() as api:
        other, session = api.new(project, "Other"), api.new(project, "Quoting")
        api.say(other, bash("seq 100000"))
        others = blank.spills()
        api.say(session, bash("seq 200000"))
        both = blank.spills()
        api.say(session, " ".join(f"[full output: {path}]" for path in both) + "\nSAY Seen.")
    blank.change("turn", "rm", session, "2")
    assert blank.spills() == both > others
    blank.change("undo")
    blank.change("turn", "rm", session, "1")
    assert blank.spills() == others
