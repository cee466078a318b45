"""Small homes made by hand, for the cases that the real DSH does not write on request."""

import hashlib
import json
import os
import re
import time
from pathlib import Path

import zstandard

from dshkeep.dsh.home import Home
from dshkeep.engine.apply import apply
from dshkeep.engine.store import Store
from dshkeep.jsonio import as_node_writes

DAY = 86_400_000
NOW = int(time.time() * 1000)
CWD = "/projects/demo"


def escaped(text):
    units = text.encode("utf-16-be", "surrogatepass")
    characters = (chr(int.from_bytes(units[i : i + 2])) for i in range(0, len(units), 2))
    return "".join(c if re.fullmatch(r"[A-Za-z0-9._-]", c) else f"~{ord(c):04X}" for c in characters)


def frame(*rows):
    lines = b"".join(as_node_writes(row) + b"\n" for row in rows)
    return zstandard.ZstdCompressor(write_checksum=True).compress(lines)


def row(type, seq, time=NOW, **data):
    return {"type": type, "seq": seq, "time": time, "data": data}


def snapshot(*roots, ours=False):
    """Every file's bytes. `ours` includes dshkeep's own folder."""
    files = (path for root in roots for path in Path(root).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ours or "dshkeep" not in path.parts[-6:]}


def do(store, planner):
    store.refresh()
    return apply(store, planner, planner(store).digest)


class Made:
    def __init__(self, base):
        self.root, self.temp = base / "home", base / "temp"
        self.project = base / "project"
        self.home = Home(self.root, self.root / "sessions", self.root / "storages", self.temp)
        for folder in (self.home.sessions, self.home.caches, self.temp):
            folder.mkdir(parents=True, exist_ok=True)

    def store(self, disk=None):
        self.told = []
        return Store(self.home, disk, self.told.append)

    def state(self):
        return snapshot(self.home.sessions, self.home.storages, self.project, self.temp)

    def session(self, id, title=None, *, parent=None, fork_of=None, days_old=0, cwd=CWD, text="hello", **options):
        """A one-turn session with its cache. Returns the log's path."""
        version, when = options.get("version", 4), NOW - days_old * DAY
        header = {"type": "session", "version": version, "id": id, "createdAt": when, "cwd": cwd}
        header |= {"isSeeded": bool(fork_of), "delegationDepth": int(bool(parent))}
        header |= {"parentSession": parent, "origin": "subagent"} if parent else {}
        header |= {"parentSession": fork_of} if fork_of else {}
        said = row("user/message", 1, when, role="user", content=[{"type": "text", "text": text}])
        title = title or f"title of {id}"
        rows = [row("turn/start", 0, when, turn=1), said, row("session/title", 2, when, title=title)]
        said["data"] |= {"id": f"said in {fork_of or id}", "source": {"kind": "user"}}
        said["surfaceOp"] = "append"
        rows[2]["data"] |= {"messageSeqs": [1], "source": {"kind": "fallback"}}
        rows.append(row("turn/end", 3, when, turn=1, reason={"kind": "completed"}))
        project = "--" + escaped(re.sub(r"[/\\:]+", "-", cwd).lstrip("-")) + "--"
        folder = self.home.sessions / project / escaped(id)
        folder.mkdir(parents=True, exist_ok=True)
        log = folder / (f"session.v{version}.jsonl" if version else "session.jsonl")
        if options.get("plain"):
            log.write_bytes(b"".join(as_node_writes(each) + b"\n" for each in (header, *rows)))
        else:
            (log := log.with_name(f"{log.name}.zstd")).write_bytes(frame(header) + frame(*rows[:2]) + frame(*rows[2:]))
        if version:
            (folder / "session.lock").touch()
        if options.get("cached", True) and escaped(id) == id:
            identity = {"formatVersion": version, "createdAt": when, "cwd": cwd}
            record = {"identity": identity, "rows": {"title": {"ver": 1, "seq": 3, "val": title}}}
            self.cache(id).write_bytes(as_node_writes({"version": 7, "record": record}, indent=2))
        return log

    def cache(self, id):
        return self.home.caches / f"{id}.json"

    def spill(self, id, name="0123456789ab-bash.txt"):
        folder = self.temp / "dsh-spill-AbC123" / f"session-{hashlib.sha256(id.encode()).hexdigest()[:12]}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"output of {id}")
        return folder / name

    def write(self, name, version, state, tables, **more):
        document = {"unit": {"name": name, "version": version}, "global": state, "tables": tables, **more}
        (self.home.storages / f"{name}.json").write_bytes(as_node_writes(document, indent=2) + b"\n")

    def read(self, name):
        return json.loads((self.home.storages / f"{name}.json").read_bytes())

    def registry(self, members, pinned=(), archived=()):
        state = {"initialized": True, "workspaceIds": ["w"], "archivedSessionIds": archived, "pinnedSessionIds": pinned}
        self.write("workspace", 2, state, {"workspaces": {"w": {"path": CWD, "title": "demo", "sessionIds": members}}})

    def members(self):
        return self.read("workspace")["tables"]["workspaces"]["w"]["sessionIds"]

    def schedules(self, *ids):
        tasks = {f"task-{id}": {"sessionId": id, "record": {"prompt": f"remind {id}"}} for id in ids}
        self.write("schedule", 1, None, {"tasks": tasks})

    def legacy(self, *ids):
        self.write("session_projcache", 3, None, {"sessions": {id: {"rows": {"title": f"旧 {id}"}} for id in ids}})

    def catalog(self, parent, *children):
        """List `children` in the parent's log, as DSH does."""
        (log,) = self.home.sessions.glob(f"*/{parent}/session.v4.jsonl.zstd")
        entries = [{"version": 0, "childId": id, "mode": "continuable", "label": f"label of {id}"} for id in children]
        rows = [row("subagent/catalog", seq, **entry) for seq, entry in enumerate(entries, 4)]
        log.write_bytes(log.read_bytes() + frame(*rows))
        return log

    def scratch(self, id, **files):
        """A scratch folder with the record that the plugin writes."""
        (folder := self.project / ".dsh-scratch" / id).mkdir(parents=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        record = {
            "format": 1,
            "session": id,
            "workspace": str(self.project),
            "folder": str(folder),
            "home": str(self.root),
        }
        (self.home.state / "scratch").mkdir(parents=True, exist_ok=True)
        (self.home.state / "scratch" / f"{id}.json").write_text(json.dumps(record))
        return folder

    def with_work(self):
        self.scratch("alpha", **{"notes.txt": "better", "new/plan.txt": "a plan"})
        (self.project / "notes.txt").write_text("first")
        return self

    def rich(self):
        """Two families and a bystander, with every kind of belonging."""
        for id in ("alpha", "beta", "bystander"):
            self.session(id)
        self.session("alpha", version=3, cached=False)
        self.session("child", parent="alpha")
        self.session("helper", parent="bystander")
        self.catalog("bystander", "helper")
        self.cache("alpha").with_suffix(".json.bak.202601010000").write_text("title of alpha")
        self.spill("alpha")
        self.registry(["alpha", "bystander", "beta"], pinned=["alpha"], archived=["beta"])
        self.schedules("alpha", "bystander")
        self.legacy("alpha", "bystander")
        return self

    def ids(self):
        return {session.id for session in self.store().catalog.sessions}

    def environment(self, **more):
        return os.environ | {"DSH_HOME": str(self.root), "TMPDIR": str(self.temp), "TEMP": str(self.temp)} | more
