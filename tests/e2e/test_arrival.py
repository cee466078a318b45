"""What someone else's session can do in the real DSH here."""

import json
import shutil
import time

from dshkeep.dsh.home import find_home
from dshkeep.engine.store import Store
from rig import logs
from rig.model import Model, call
from rig.site import throwaway
from tests.support.arriving import bring
from tests.support.made import row
from tests.support.world import World


def test_dsh_s_own_export_arrives_titled_and_unable_to_act(blank, recorded_home):
    archive = blank.site.root / "export.zip"
    with blank.dsh() as api:
        theirs = api.new(their_project := blank.site.workspace("project"), "From a colleague")
        api.command(theirs, "/permission danger-full-access")
        delegate = call("subagent", description="helper", prompt="SAY child done")
        api.say(theirs, f"FIRST-PROMPT\n{delegate}", api.upload(theirs, "notes.txt", b"notes"))
        api.send(theirs, "HOLD")
        assert blank.model.holding.wait(30)
        api.send(theirs, "QUEUED-PROMPT")
        api.command(theirs, "/goal Keep going for ever")
        everyone = set(api.sessions())
        archive.write_bytes(api.download(f"/api/session.export?sessionId={theirs}&includeDescendants=true"))

    older = recorded_home("0.1.5rc1")
    (log,) = older.glob("sessions/*/*0001/*.zstd")
    queued = {"id": "old", "role": "user", "source": {"kind": "user"}, "content": [{"type": "text", "text": "QUEUED"}]}
    waiting = row("agent/inbox/spliced", 38, target="next-turn", start=0, inserted=[queued])
    logs.append(log, [row("sandbox/mode", 37, mode="danger-full-access"), waiting])

    with throwaway() as site, Model() as model:
        here, project, outside = World(site, model), site.workspace("mine"), site.root / "outside.txt"
        for source, old in ((archive, their_project), (older, "/home/user/demo/proj")):
            here.change("import", str(source), f"--map={old}={project}")
        assert "goal/change" in (arrived := [each["type"] for each in logs.rows(here.log(theirs))])
        new_ids = {id: f"new-{id}" for id in everyone}
        bring(Store(find_home(str(site.home))), archive, cwd=str(project), ids=new_ids)
        with here.plugged() as api:
            assert set(api.sessions()) > everyone | set(new_ids.values())
            assert api.titles()[theirs] == "From a colleague"
            api.open(theirs)
            api.open(log.parent.name)
            time.sleep(0.5)
            assert not model.requests
            for id in (api.fork(theirs, "Fork"), theirs, new_ids[theirs], log.parent.name):
                writes = (call("write", file_path=str(path), content="x") for path in (outside, project / id))
                api.say(id, "\n".join(writes))
                assert (project / id).exists() and not outside.exists()
            seen = json.dumps([each["messages"] for each in model.requests])
            assert "FIRST-PROMPT" in seen and "QUEUED" not in seen
            turns = sum(each["type"] == "turn/start" for each in logs.rows(here.log(theirs)))
            assert turns == arrived.count("turn/start") + 1

            def workspaces():
                records = json.loads((site.home / "storages/workspace.json").read_bytes())["tables"]["workspaces"]
                return {each["title"]: set(each["sessionIds"]) for each in records.values()}

            before = workspaces()
            here.change("mv", str(project), str(moved := shutil.move(project, site.root / "moved")))
            assert set(workspaces()) == {"moved"} and workspaces()["moved"] >= before["mine"]
            here.change("undo")
            assert workspaces() == before and moved.exists()
