"""Against the Windows build of DSH, whose lock is a named semaphore. See scripts/test-windows."""

import json
import subprocess
import sys

from rig import host, keeper, oracle
from rig.model import Model
from rig.site import Site


def test_an_open_session_is_refused_and_a_closed_one_is_edited_deleted_and_resumed(tmp_path):
    site = Site(tmp_path / "家 İ")
    project = site.workspace("project")

    def run(*arguments):
        command = [sys.executable, "-m", "dshkeep", *arguments, "--yes", "--json"]
        return json.loads(subprocess.run(command, env=keeper.environment(site), capture_output=True).stdout)

    with Model() as model:
        with host.sdk(model, site, project) as dsh:
            session = dsh.start_session("session-one")
            for word in ("FIRST", "SECOND"):
                session.run(f"SAY {word}")
            assert run("rm", "one")["error"]["code"] == "session-live"
        assert run("turn", "rm", "one", "2")["applied"] and run("rm", "one")["applied"]
        assert oracle.load(site.home) == {}
        assert run("undo")["applied"] and not run("doctor")["fixable"]
        assert oracle.load(site.home) == {"session-one": None}
