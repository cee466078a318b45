"""dshkeep as users get it: installed outside the checkout, on a PATH without Node."""

import json
import os
import subprocess

import pytest

from rig import browser, host
from tests.support.places import REPOSITORY, UV


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_deletes_undoes_and_serves_the_page(world, ids, everyone, source):
    root, wanted = world.site.root, f"git+{REPOSITORY.as_uri()}"
    if source == "wheel":
        subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", root, REPOSITORY], check=True)
        (wanted,) = root.glob("*.whl")
    tools = {"UV_TOOL_DIR": str(root / "tools"), "UV_TOOL_BIN_DIR": str(root / "bin")}
    subprocess.run([UV, "tool", "install", "--quiet", wanted], env=os.environ | tools, cwd=root, check=True)
    bare = {"PATH": str(root / "bin")}

    def run(*arguments):
        done = subprocess.run(
            ["dshkeep", *arguments, "--json"], env=world.site.env() | bare, cwd=root, stdout=subprocess.PIPE
        )
        assert done.returncode == 0
        return json.loads(done.stdout)

    run("rm", ids.plain, "--yes")
    assert {each["id"] for each in run("ls")} == everyone - {ids.plain}
    run("undo", "--yes")
    run("install", "--yes")
    with host.web(world.model, world.site, env=bare) as web, browser.chromium() as chromium:
        browser.skip_welcome(web.api)
        assert {each["id"] for each in web.api.keep("sessions", "list")} == everyone
        with browser.tab(chromium, web) as page:
            page.get_by_role("button", name="Session manager").click()
            page.get_by_role("listbox").get_by_role("option").first.wait_for()
