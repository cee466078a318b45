"""A DSH profile: a folder whose `package.json` lists the bundles to load."""

from __future__ import annotations

import copy
import json
import re
from pathlib import Path
from typing import Any

from dshkeep.dsh.commandline import DESKTOP as DESKTOP
from dshkeep.dsh.commandline import read_command_line
from dshkeep.dsh.home import Home
from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import as_node_writes

WEB = "web"
MANIFEST, PATCH = "package.json", "cordis.patch.yml"

_BOM = b"\xef\xbb\xbf"
_WEB_BUNDLES = ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app"]


def profile_folders(home: Home) -> dict[str, Path]:
    """The profiles that exist, by name."""
    manifests = sorted(home.root.glob(f"profiles/*/{MANIFEST}"))
    return {path.parent.name: path.parent for path in manifests if path.parent.name != "node_modules"}


def web_folder(home: Home) -> Path:
    return home.root / "profiles" / WEB


def new_web_profile() -> dict[str, bytes]:
    """The files of a new web profile, the manifest last: once that exists, DSH makes none of the others."""
    manifest = {
        "name": "dsh-profile-web",
        "private": True,
        "dependencies": {},
        "dsh": {"profile": {"bundles": _WEB_BUNDLES}},
    }
    return {
        PATCH: b"[]\n",
        "pnpm-workspace.yaml": b"packages:\n  - .\n\nnodeLinker: hoisted\nautoInstallPeers: false\n",
        MANIFEST: as_node_writes(manifest, 2) + b"\n",
    }


class Manifest:
    """A profile's `package.json`. Edits keep unknown keys, the indentation and the line endings."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self._document: Any = json.loads(raw.decode("utf-8-sig"))
        try:
            self.dependencies: dict[str, Any] = self._document.get("dependencies", {})
            self.bundles: list[Any] = self._document.get("dsh", {}).get("profile", {}).get("bundles", [])
        except AttributeError:
            raise ValueError("not a profile manifest") from None
        if not isinstance(self.dependencies, dict) or not isinstance(self.bundles, list):
            raise ValueError("not a profile manifest")

    @classmethod
    def read(cls, path: Path) -> Manifest:
        try:
            return cls(path.read_bytes())
        except (OSError, ValueError) as error:
            raise Problem("store-unreadable", path=str(path), cause=cause_of(error)) from None

    def names(self, package: str) -> bool:
        return package in self.dependencies or package in self.bundles

    def adding(self, package: str, source: str) -> Manifest:
        bundles = self.bundles if package in self.bundles else [*self.bundles, package]
        return self._with(self.dependencies | {package: source}, bundles)

    def without(self, package: str) -> Manifest:
        dependencies = {name: source for name, source in self.dependencies.items() if name != package}
        return self._with(dependencies, [name for name in self.bundles if name != package])

    def means_the_same_as(self, other: Manifest) -> bool:
        return bool(self._edited(self.dependencies, self.bundles) == other._edited(other.dependencies, other.bundles))

    def _edited(self, dependencies: dict[str, Any], bundles: list[Any]) -> Any:
        document = copy.deepcopy(self._document)
        document["dependencies"] = dependencies
        document.setdefault("dsh", {}).setdefault("profile", {})["bundles"] = bundles
        return document

    def _with(self, dependencies: dict[str, Any], bundles: list[Any]) -> Manifest:
        if (dependencies, bundles) == (self.dependencies, self.bundles):
            return self
        indent = found[1] if (found := re.search(rb'\n([ \t]+)"', self.raw)) else b"  "
        raw = as_node_writes(self._edited(dependencies, bundles), 1) + b"\n"
        raw = re.sub(rb"(?m)^ +", lambda depth: indent * len(depth[0]), raw)
        if b"\r\n" in self.raw:
            raw = raw.replace(b"\n", b"\r\n")
        return Manifest(_BOM + raw if self.raw.startswith(_BOM) else raw)


def profile_started_by(command: list[str]) -> str:
    """The profile of a DSH process. The command line must name one, so a process that names none is the app."""
    line = read_command_line(command)
    return (line and line.profile) or DESKTOP
