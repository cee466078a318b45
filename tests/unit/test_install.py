import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from dshkeep.dsh.home import find_home
from dshkeep.dsh.profile.manifest import profile_started_by
from dshkeep.dsh.profile.patch_file import without_rows
from dshkeep.engine import profile_lock
from dshkeep.errors import Problem
from dshkeep.operations.install import install
from dshkeep.operations.install.interpreter import engine_command
from dshkeep.operations.install.profiles import Profile, installed_profiles
from tests.support.places import REPOSITORY
from tests.support.profiles import MANIFEST, OUR_ROW, contents, manifest, profile, run

VERSION = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]["version"]


def actions(result):
    return {each["name"]: each["action"] for each in result.document["plan"]["profiles"]}


def test_the_plugin_and_the_engine_have_one_version():
    assert manifest(install.BUNDLE)["version"] == VERSION


def test_only_a_confirmed_install_makes_a_missing_home(cli, tmp_path):
    home = tmp_path / "new" / "home"
    assert "write node_modules/dshkeep/core.js" in cli("--home", home, "install", "--dry-run").stdout
    unasked = cli("--home", home, "install", "--json")
    assert (unasked.returncode, unasked.document["error"]["code"]) == (1, "not-confirmed")
    assert cli("--home", home, "uninstall", "--yes").returncode == 0
    assert not home.parent.exists()

    assert cli("--home", home, "install", "--yes").returncode == 0
    assert installed_profiles(find_home(str(home))) == [Profile("web", VERSION)]
    command = json.loads((home / "profiles/web/node_modules/dshkeep/engine.json").read_bytes())["command"]
    assert VERSION in subprocess.run([*command, "--version"], capture_output=True, text=True, check=True).stdout


def test_the_default_is_the_web_and_desktop_profiles_that_exist(cli, made):
    profile(made.root, "desktop")
    profile(made.root, "other")
    assert actions(cli("install", "--yes", "--json")) == {"desktop": "install"}
    profile(made.root)
    assert actions(cli("install", "--yes", "--json")) == {"web": "install", "desktop": "none"}
    assert actions(cli("install", "--profile", "other", "--yes", "--json")) == {"other": "install"}


@pytest.mark.parametrize("name", ["desktop", "Desktop", "wbe", "", "..", "../profiles/web", "node_modules"])
def test_no_profile_but_web_is_ever_created(cli, made, name):
    profile(made.root)
    before = contents(made.root / "profiles")
    result = cli("install", "--profile", name, "--yes", "--json")
    code = "no-desktop-profile" if name.lower() == "desktop" else "unknown-profile"
    assert (result.returncode, result.document["error"]["code"]) == (1, code)
    assert contents(made.root / "profiles") == before


def test_the_desktop_profile_is_skipped_while_the_app_is_open(tmp_path, monkeypatch):
    profile(tmp_path)
    profile(tmp_path, "desktop")
    monkeypatch.setattr(install, "running_profiles", lambda home: {"desktop"})
    assert [problem.code for problem in run(tmp_path, "install").skipped] == ["desktop-open"]
    assert installed_profiles(find_home(str(tmp_path))) == [Profile("desktop", None), Profile("web", VERSION)]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["dsh", "web", "--no-open"], "web"),
        (["node", "/usr/bin/dsh", "tui"], "tui"),
        (["dsh", "--patch", "a.yml", "--profile=mine"], "mine"),
        (["DeepSeek Harness.exe"], "desktop"),
        (["DeepSeek Harness", "--type=renderer"], "desktop"),
    ],
)
def test_a_process_that_names_no_profile_counts_as_the_desktop_app(command, name):
    assert profile_started_by(command) == name


def test_uninstall_gives_back_every_byte(tmp_path):
    folder = profile(tmp_path)
    before = contents(folder)
    run(tmp_path, "install")
    assert (folder / "package.json").read_bytes().startswith(b'\xef\xbb\xbf{\r\n\t"mine"')
    (folder / "cordis.patch.yml").write_bytes(OUR_ROW)
    run(tmp_path, "uninstall")
    assert contents(folder) == before


def test_uninstall_keeps_a_plugin_that_was_added_later(tmp_path):
    folder = profile(tmp_path)
    run(tmp_path, "install")
    later = manifest(folder)
    later["dependencies"]["other"] = "1"
    later["dsh"]["profile"]["bundles"].append("other")
    (folder / "package.json").write_text(json.dumps(later))
    (folder / "node_modules/other").mkdir()
    run(tmp_path, "uninstall")
    assert manifest(folder)["dependencies"] == {"other": "1"}
    assert manifest(folder)["dsh"]["profile"]["bundles"] == ["base", "other"]
    assert os.listdir(folder / "node_modules") == ["other"]


def test_an_upgrade_drops_old_files_and_keeps_settings(tmp_path):
    folder = profile(tmp_path)
    run(tmp_path, "install")
    (folder / "cordis.patch.yml").write_bytes(OUR_ROW)
    wanted = contents(folder)
    (folder / "node_modules/dshkeep/core.js").write_text("old")
    (folder / "node_modules/dshkeep/meta/retired.json").write_text("old")
    run(tmp_path, "install")
    assert contents(folder) == wanted


@pytest.mark.parametrize("verb", ["install", "uninstall"])
def test_a_linked_checkout_is_unlinked_and_never_changed(tmp_path, verb):
    folder, checkout = profile(tmp_path), tmp_path / "checkout"
    run(tmp_path, "install")
    (folder / "node_modules/dshkeep").rename(checkout)
    (checkout / "core.js").write_text("work in progress")
    (folder / "node_modules/dshkeep").symlink_to(checkout)
    before = contents(checkout)
    run(tmp_path, verb)
    assert contents(checkout) == before
    assert not (folder / "node_modules/dshkeep").is_symlink()


@pytest.mark.parametrize("damage", [b"{", b"[]", b'{"dsh": {"profile": {"bundles": "base"}}}', b"\xff"])
def test_a_damaged_manifest_is_named_and_left_alone(tmp_path, damage):
    folder = profile(tmp_path)
    (folder / "package.json").write_bytes(damage)
    before = contents(folder)
    assert [problem.code for problem in run(tmp_path, "install").skipped] == ["store-unreadable"]
    assert contents(folder) == before


def test_dshs_lock_is_respected_while_its_owner_lives(tmp_path, monkeypatch):
    folder = profile(tmp_path)
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as owner:
        (folder / "package.json.lock").write_bytes(b"%d\n" % owner.pid)
        before = contents(folder)
        with monkeypatch.context() as patch, pytest.raises(Problem, match="profile-busy"):
            patch.setattr(profile_lock, "PATIENCE_SECONDS", 0.1)
            run(tmp_path, "install")
        assert contents(folder) == before
    run(tmp_path, "install")
    assert "dshkeep" in manifest(folder)["dependencies"]
    assert not list(folder.glob("*.lock*"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# mine\n- id: dshkeep\n  config:\n    a: 1\n", "# mine\n[]\n"),
        ("- id: dshkeep", "[]\n"),
        (
            "\ufeff- id: a\r\n  x: !!js process.env.X # 注\r\n- id: dshkeep\r\n  y: 1\r\n# about b\r\n- id: b\r\n",
            "\ufeff- id: a\r\n  x: !!js process.env.X # 注\r\n# about b\r\n- id: b\r\n",
        ),
        ("-\n  config:\n    t: |\n      - x\n  id: 'dshkeep'\n- { id: dshkeep }\n- id: b\n", "- id: b\n"),
        ("- id: dshkeep\n  t: |\n    x\n# about b\n- id: b\n", "# about b\n- id: b\n"),
        ("# mine\n[ { id: dshkeep, disabled: true } ]\n", "# mine\n[]\n"),
        ("[ { id: dshkeep }, { id: a }, { id: dshkeep } ]\n", "[ { id: a } ]\n"),
        ("- id: dshkeep-notes\n- id: a\n  config: { id: dshkeep }\n",) * 2,
    ],
)
def test_only_our_rows_leave_the_patch_file(before, after):
    assert without_rows(before.encode(), {"dshkeep"}).decode() == after


@pytest.mark.parametrize("text", [b"- id: dshkeep\n  config: &c {a: 1}\n- id: b\n  config: *c\n", b"- id: dshkeep\n ["])
def test_a_patch_file_that_cannot_be_cut_safely_is_kept_and_named(tmp_path, text):
    folder = profile(tmp_path)
    run(tmp_path, "install")
    (folder / "cordis.patch.yml").write_bytes(text)
    (change,) = run(tmp_path, "uninstall").changes
    assert [remark.code for remark in change.remarks] == ["patch-kept"]
    assert contents(folder) == {Path("package.json"): MANIFEST, Path("cordis.patch.yml"): text}


def test_an_interpreter_in_a_cache_is_refused(tmp_path, monkeypatch):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0" / "environment"))
    with pytest.raises(Problem, match="throwaway-python"):
        engine_command()
