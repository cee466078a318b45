"""Where the home, its temp folders and its projects are just now, and what lies in them."""

import json
import os
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from tests.marked import scan
from tests.marked.planting import LOG, OLDER_LOG, PROJECTS

_ID = re.compile(r"(session-)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_IN_FOLDER = {LOG: "log", OLDER_LOG: "older log", "notes.md": "note"}
_STORES = {"schedule.json": "schedules", "session_projcache.json": "legacy cache"}


class Place(NamedTuple):
    """A file, in terms that stay the same when its home, project or session moves."""

    kind: str
    name: str = ""
    session: str | None = None


@dataclass
class Sight:
    files: dict
    """The bytes of every file, by the path that it has while all is mounted."""
    found: dict
    """For each `(marker, place)`, those paths."""
    live: set
    """The parts that are in their logs."""
    marked: set
    """The sessions that are pinned or archived."""

    def markers(self):
        return {marker for marker, _ in self.found}


class Surroundings:
    def __init__(self, planting):
        self.planting, self.root, self.home, self.temp = planting, planting.root, planting.home, planting.temps[0]
        self.projects = {name: [self.root / "projects" / name] for name in PROJECTS}
        """Every path that each project has had, the present one last."""
        self.away = {}
        """For each folder that is unmounted, where its files are meanwhile."""
        self.original = None
        """Once the home has been copied, the one that remains the user's usual home."""
        self.owner = os.getuid()

    def environment(self):
        temp = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(self.temp))
        places = {"HOME": str(self.root), "DSH_HOME": str(self.original or self.home), **temp}
        return os.environ | places | {"LANGUAGE": "en", "LC_ALL": "C.UTF-8"}

    def unmount(self, folder, leaving):
        self.away[folder] = folder.rename(self.root / f"drive-{folder.name}")
        if leaving == "an empty folder":
            folder.mkdir()
        elif leaving == "a dead link":
            folder.symlink_to(self.root / "unplugged" / folder.name)
        self.hand_over()

    def remount(self):
        for folder, drive in self.away.items():
            if folder.is_symlink():
                folder.unlink()
            elif folder.exists():  # A real mount would hide what was written here. That is no fault of the writer.
                shutil.copytree(folder, drive, dirs_exist_ok=True)
                shutil.rmtree(folder)
            drive.rename(folder)
        self.away = {}
        self.hand_over()

    def hand_over(self):
        """Gives the home's owner whatever the test itself has made."""
        if self.owner != os.getuid():
            for path in (self.root, *self.root.rglob("*")):
                os.lchown(path, self.owner, self.owner)

    def look(self):
        files = {self._mounted(path): raw for path, raw in scan.files_under(self.root).items()}
        found, live = defaultdict(set), set()
        for path, raw in files.items():
            place = self.place(path)
            if place.kind == "log":
                live.add((place.session, 0))
            for marker in scan.markers_of(path.name, raw) & self.planting.markers.keys():
                found[marker, place].add(path)
        prompts = self.planting.prompts.items()
        live |= {part for part, marker in prompts if (marker, Place("log", LOG, part[0])) in found}
        marks = json.loads(files[self.home / "storages" / "workspace.json"])["global"]
        return Sight(files, dict(found), live, {*marks["pinnedSessionIds"], *marks["archivedSessionIds"]})

    def former_paths(self, path):
        """The path, and those that it had before its project was renamed."""
        for paths in self.projects.values():
            if path.is_relative_to(paths[-1]):
                return [each / path.relative_to(paths[-1]) for each in paths]
        return [path]

    def _mounted(self, path):
        for folder, drive in self.away.items():
            if path.is_relative_to(drive):
                return folder / path.relative_to(drive)
        return path

    def place(self, path):
        top, *below = path.parts[len(self.root.parts) :]
        id = match[0] if (match := _ID.search("/".join(below))) else None
        match ["home" if top == self.home.name else top, *below]:
            case [name, *_] if self.original and top == self.original.name:
                return Place("original home", "/".join(below))
            case ["home", "dshkeep", *_]:
                return Place("trash or records")
            case ["home", "sessions", *_, name]:
                return Place(_IN_FOLDER.get(name, "stray copy"), name, id)
            case ["home", "storages", "session_projcache", *_, name]:
                return Place("cache" if name == f"{id}.json" else "stray copy", name, id)
            case ["home", "storages", name]:
                return Place(_STORES.get(name, "stray store"), name)
            case ["home", "attachments", _, store, *_]:
                return Place("attachment", store)
            case ["temps", _, folder, *_, name] if folder.startswith(("dsh-spill-", "dsh-subprocess-")):
                return Place("spill", name)
            case ["temps", temp, folder, *_] if folder.startswith("dsh-workspace-changes-"):
                return Place("snapshot", temp)
            case ["projects", _, ".dsh-scratch", _, *names]:
                return Place("scratch", "/".join(names), id)
            case ["projects" | "temps", folder, *names]:
                return Place("user's file", "/".join([folder.partition("-")[0], *names]))
        return Place("unknown place", str(path))
