"""Our records of the scratch folders that the plugin made. A folder is ours by its record, never by its name."""

from __future__ import annotations

import os
from pathlib import Path

from msgspec import structs

from dshkeep import jsonio
from dshkeep.dsh.home import Home, usual_roots
from dshkeep.engine.disk import Disk
from dshkeep.engine.records import Record, read_record
from dshkeep.errors import Problem

MARKER, PARENT = ".dsh-isolate", ".dsh-scratch"
NOT_THE_USERS = r"^(\.dsh-(isolate|scratch)|\.(DS_Store|_.*|localized|directory)|Icon\r|Thumbs\.db|[Dd]esktop\.ini)$"
"""Names that we or a file manager leave in a folder. The plugin uses this pattern too."""


class Verdict(Record):
    """Whether DSH's default workspace is isolated unasked."""

    since: int
    """When we were installed. Older sessions are left as they were."""
    held_files: bool | None = None
    """Whether it held files of the user's then. None until the folder has been seen."""
    had_folders: bool = False
    """Whether it already had scratch folders. Their sessions then stay isolated, and so find their files."""
    offered: bool = False
    """Whether the user has answered the page's offer."""


class Scratch(Record):
    session: str
    workspace: str
    folder: str
    home: str
    gone_since: int | None = None
    """When collection first found the session missing."""

    @property
    def path(self) -> Path:
        return Path(self.folder)

    @property
    def is_there(self) -> bool:
        """As a real folder in its workspace. Through a link it would be someone else's."""
        place = Path(os.path.realpath(self.workspace), PARENT, self.path.name)
        return self.path.is_dir() and Path(os.path.realpath(self.folder)) == place

    @property
    def is_unseen(self) -> bool:
        return is_unseen(Path(self.workspace))

    def moved_to(self, workspace: str) -> Scratch:
        return structs.replace(self, workspace=workspace, folder=str(Path(workspace, PARENT, self.path.name)))


def is_unseen(project: Path) -> bool:
    """A project that is renamed or unmounted leaves no folder, or an empty one, which DSH may have made anew."""
    try:
        return not os.listdir(project)
    except OSError:
        return True


_read, _read_verdict = jsonio.Reader(Scratch), jsonio.Reader(Verdict)


def record_path(home: Home, scratch: Scratch) -> Path:
    return home.state / "scratch" / f"{scratch.path.name}.json"


def default_off_path(home: Home) -> Path:
    return home.state / "scratch-default-off"


def verdict_path(home: Home) -> Path:
    return home.state / "scratch-since.json"


def read_verdict(home: Home) -> Verdict | None:
    return read_record(verdict_path(home), _read_verdict)


def scratches(home: Home) -> dict[str, Scratch]:
    """By session."""
    found = {}
    for path in sorted(home.state.glob("scratch/*.json")):
        if (record := read_scratch(home, path)) and path == record_path(home, record):
            found[record.session] = record
    return found


def of_other_homes(home: Home) -> dict[str, Scratch]:
    """By session, the records that came with a copy of another home."""
    paths = (path for path in sorted(home.state.glob("scratch/*.json")) if not read_scratch(home, path))
    return {record.session: record for record in map(read_any, paths) if record}


def read_any(path: Path) -> Scratch | None:
    """The record, whichever home made it."""
    try:
        return read_record(path, _read)
    except Problem:
        return None


def repoint(disk: Disk, path: Path, old: str, new: str) -> None:
    """If the record at `path` names the workspace `old`, make it name `new`."""
    if old != new and (record := read_any(path)) and record.workspace == old:
        disk.write(path, jsonio.encode(record.moved_to(new)))
        disk.sync()


def read_scratch(home: Home, path: Path) -> Scratch | None:
    """The record, if its folder is this home's. A home that has moved keeps its folders; a copy has none."""
    record = read_any(path)
    if record is None or os.path.normcase(record.home) == os.path.normcase(os.path.realpath(home.root)):
        return record
    others = (root for root in (Path(record.home), *usual_roots(home)) if root.resolve() != home.root.resolve())
    return None if any(record_path(home._replace(root=root), record).exists() for root in others) else record
