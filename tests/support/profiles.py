"""A hand-made profile, and installing the plugin in it."""

import json

from dshkeep.dsh.home import find_home
from dshkeep.engine.store import Store
from dshkeep.operations.install import install

MANIFEST = b'\xef\xbb\xbf{\r\n\t"mine": [1, 2],\r\n\t"dsh": {"profile": {"bundles": ["base"]}}\r\n}'


OUR_ROW = b"- id: dshkeep-sessions\n  disabled: true\n"


def profile(home, name="web"):
    folder = home / "profiles" / name
    folder.mkdir(parents=True)
    (folder / "package.json").write_bytes(MANIFEST)
    (folder / "cordis.patch.yml").write_bytes(b"[]\n")
    return folder


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def manifest(folder):
    return json.loads((folder / "package.json").read_bytes())


def run(root, verb, disk=None):
    home = find_home(str(root))

    def planner():
        return install.plan_install(home, None, ["python"]) if verb == "install" else install.plan_uninstall(home, None)

    plan = planner()
    install.apply_to_profiles(Store(home, disk), planner, plan)
    return plan
