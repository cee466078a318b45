import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from rig import host, keeper, plugin
from rig.waiting import until
from tests.support.places import REPOSITORY

COMPONENTS = json.loads((REPOSITORY / "plugin/components.json").read_bytes())


def working(api, components=COMPONENTS):
    until(lambda: set(plugin.state(api)["components"]) == set(components))
    return plugin.state(api)["fault"] is None


def profile_files(world):
    folder = world.home / "profiles/web"
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_install_upgrade_and_uninstall_beside_a_running_dsh(blank):
    with blank.dsh() as api:
        before = profile_files(blank)
        assert plugin.state_now(api) is None
        (change,) = blank.change("install")["plan"]["profiles"]
        assert (change["action"], change["running"], change["needs_restart"]) == ("install", True, False)
        assert working(api)

        api.rpc("pluginManager/setPluginEnabled", id="include:dshkeep-subagents", enabled=False)
        assert working(api, COMPONENTS.keys() - {"subagents"})

        with (blank.home / "profiles/web/node_modules/dshkeep/core.js").open("a") as code:
            code.write("// another build\n")
        assert "Restart DSH" in blank.run("install", "--yes").stdout

        blank.change("uninstall")
        until(lambda: plugin.state_now(api) is None)
        assert profile_files(blank) == before


def test_dsh_starts_on_a_home_that_install_made_and_shows_every_row(blank):
    blank.change("install")
    with blank.dsh() as api:
        assert working(api)
        shown = {row["moduleName"]: row.get("meta") for row in api.rpc("pluginManager/listPlugins")}
    for component, words in COMPONENTS.items():
        meta = shown["dshkeep" if component == "core" else f"dshkeep/{component}"]
        assert meta["description"] == {language: words[language]["description"] for language in words}
        assert meta["icon"].startswith("data:image/svg+xml")


def test_report_12_installing_on_a_home_full_of_old_sessions_removes_nothing(world, everyone, ids):
    world.change("rm", ids.spiller)
    kept = everyone - {ids.spiller}
    for session in kept:
        world.backdate(session, days=400)
    logs = {session: world.log(session).read_bytes() for session in kept}
    world.change("install")
    with world.dsh() as api:
        assert working(api)
        assert set(api.sessions()) == kept
    world.change("uninstall")
    assert {session: world.log(session).read_bytes() for session in kept} == logs
    assert world.trashed() == {ids.spiller}


@pytest.mark.parametrize("source", ["folder", "git"])
def test_dshs_own_installer_takes_our_folder_or_git_url(blank, source):
    checkout = blank.site.root / "checkout"
    shutil.copytree(REPOSITORY / "src", checkout / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("package.json", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / name, checkout)
    git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Package"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)

    address = str(checkout) if source == "folder" else f"git+{checkout.as_uri()}"
    added = host.manage_plugins(blank.model, blank.site, "add", address)
    assert added.returncode == 0, added.stdout + added.stderr
    package = blank.home / "profiles/web/node_modules/dshkeep"
    assert {"pyproject.toml", "README.md", "LICENSE", "src"} <= set(os.listdir(package)), "uv builds the engine here"
    path = f"{Path(keeper.command()[0]).parent}{os.pathsep}{os.environ['PATH']}"
    with host.web(blank.model, blank.site, env={"PATH": path}) as web:
        assert working(web.api)

    assert blank.change("install")["plan"]["profiles"][0]["action"] == "upgrade"
    installed = {name: (package / name).read_bytes() for name in ("core.js", "engine.json")}
    reinstalled = host.manage_plugins(blank.model, blank.site, "install")
    assert reinstalled.returncode == 0, reinstalled.stdout + reinstalled.stderr
    assert {name: (package / name).read_bytes() for name in installed} == installed
