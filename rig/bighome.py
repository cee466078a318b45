"""Make a large DSH home.

The real DSH records three conversations (short, medium with a subagent, long with subagents). They are cloned
frame for frame with fresh ids, dates, workspaces and text, the text drawn from Python's own library source.
"""

from __future__ import annotations

import json
import random
import re
import sysconfig
import time
import uuid
from pathlib import Path
from typing import NamedTuple

from rig import host, logs
from rig.model import Json, Model, call
from rig.site import Site, throwaway


class Shape(NamedTuple):
    turns: int
    reads: int
    """File reads in each turn."""
    subagents: int
    weight: int


class Recording(NamedTuple):
    """One session, with slots where its text goes."""

    workspace: Path
    frames: list[str]
    cache: str


SHAPES = (Shape(2, 1, 0, 70), Shape(8, 3, 1, 25), Shape(40, 5, 3, 5))
WORKSPACES = 20

_TOPICS = ["fix the parser", "review this diff", "why is it slow", "重构数据库连接", "修复登录错误", "写单元测试 🧪"]
_SLOT = re.compile(r"@@(ASK|BODY|SAY)\d+@@")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MILLIS = re.compile(r"(?<=:)1\d{12}\b")
_CACHES = "storages/session_projcache/sessions"
_LOG = "session.v4.jsonl.zstd"


def make(site: Site, sessions: int, seed: int = 0, shapes: tuple[Shape, ...] = SHAPES) -> list[Json]:
    """At least `sessions` sessions, in whole families. Returns their headers, with `bytes` and `plain_bytes`."""
    rng = random.Random(seed)
    (site.home / _CACHES).mkdir(parents=True)
    corpus = "".join(path.read_text("utf-8") for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    workspaces = [site.workspace(f"project{n}") for n in range(WORKSPACES)]
    families = [_record(shape) for shape in shapes]
    made: list[Json] = []
    while len(made) < sessions:
        (family,) = rng.choices(families, [shape.weight for shape in shapes])
        disguise = _Disguise(rng, corpus, rng.choice(workspaces))
        made += [_clone(recording, disguise, site.home) for recording in family]
    _write_registry(site.home, made)
    return made


def make_family(site: Site, subagents: int, seed: int = 0) -> list[Json]:
    """One session with that many subagents, all copies of the one that it really started."""
    made = make(site, 1, seed, (Shape(3, 1, 1, 1),))
    (root,), (child,) = ([each for each in made if ("origin" in each) == wanted] for wanted in (False, True))
    project = site.home / "sessions" / logs.project_folder(Path(root["cwd"]))
    frames, rows = list(logs.frames(project / child["id"] / _LOG)), logs.rows(project / root["id"] / _LOG)
    cache = (site.home / _CACHES / f"{child['id']}.json").read_text("utf-8")
    entry, rng, entries = (
        next(row for row in rows if row["type"] == "subagent/catalog"),
        random.Random(f"family {seed}"),
        [],
    )
    for seq in range(len(rows) - 1, len(rows) + subagents - 2):
        id = str(uuid.UUID(int=rng.getrandbits(128), version=4))
        (project / id).mkdir()
        logs.write(project / id / _LOG, [frame.replace(child["id"].encode(), id.encode()) for frame in frames])
        (site.home / _CACHES / f"{id}.json").write_text(cache.replace(child["id"], id), "utf-8")
        entries.append(entry | {"seq": seq, "data": entry["data"] | {"childId": id}})
        made.append(child | {"id": id})
    logs.append(project / root["id"] / _LOG, entries)
    return made


def _record(shape: Shape) -> list[Recording]:
    with throwaway() as site, Model(fragment=0) as model:
        workspace = site.workspace("project")

        def read(n: int) -> str:
            (workspace / f"f{n}.py").write_text(f"@@BODY{n}@@")
            return call("read", file_path=f"f{n}.py")

        with host.sdk(model, site, workspace) as dsh:
            session = dsh.start_session(f"session-{uuid.uuid4()}")
            for turn in range(shape.turns):
                steps = [read(turn * shape.reads + n) for n in range(shape.reads)]
                if turn < shape.subagents:
                    task = f"{read(9000 + turn)}\nSAY @@SAY{9000 + turn}@@"
                    steps.append(call("subagent", description=f"reviewer {turn}", prompt=task))
                session.run("\n".join([f"@@ASK{turn}@@", *steps, f"SAY @@SAY{turn}@@"]))
                if turn < shape.subagents:
                    time.sleep(0.5)  # Its report wakes the parent for one more turn.
        return [_recording(site, workspace, log) for log in sorted(site.home.glob(f"sessions/*/*/{_LOG}"))]


def _recording(site: Site, workspace: Path, log: Path) -> Recording:
    cache = json.loads((site.home / _CACHES / f"{log.parent.name}.json").read_bytes())
    # Compact, so that its times are spelt as in the log.
    return Recording(
        workspace, [frame.decode() for frame in logs.frames(log)], json.dumps(cache, separators=(",", ":"))
    )


class _Disguise:
    """The new ids, age, workspace and text of one cloned family."""

    def __init__(self, rng: random.Random, corpus: str, workspace: Path) -> None:
        self.workspace = workspace
        self._rng = rng
        self._corpus = corpus
        self._age_ms = rng.randrange(180 * 86_400_000)
        self._swaps: dict[str, str] = {}

    def apply(self, text: str, recorded_in: Path) -> str:
        text = _UUID.sub(self._id, text)
        text = _MILLIS.sub(lambda stamp: str(int(stamp[0]) - self._age_ms), text)
        return _SLOT.sub(self._text, text.replace(str(recorded_in), str(self.workspace)))

    def _id(self, old: re.Match[str]) -> str:
        if old[0] not in self._swaps:
            self._swaps[old[0]] = str(uuid.UUID(int=self._rng.getrandbits(128), version=4))
        return self._swaps[old[0]]

    def _text(self, slot: re.Match[str]) -> str:
        if slot[0] not in self._swaps:
            self._swaps[slot[0]] = self._invent(slot[1])
        return self._swaps[slot[0]]

    def _invent(self, kind: str) -> str:
        if kind == "ASK":
            return f"{self._rng.choice(_TOPICS)} {self._rng.randrange(16**6):06x}"
        start = self._rng.randrange(len(self._corpus) - 60_000)
        if kind == "SAY":
            return " ".join(re.findall(r"[a-z]{3,}", self._corpus[start : start + 1500]))
        size = min(50_000, int(self._rng.lognormvariate(7.8, 1)))
        return json.dumps(self._corpus[start : start + size], ensure_ascii=False)[1:-1]


def _clone(recording: Recording, disguise: _Disguise, home: Path) -> Json:
    frames = [disguise.apply(frame, recording.workspace).encode() for frame in recording.frames]
    header: Json = json.loads(frames[0])
    folder = home / "sessions" / logs.project_folder(disguise.workspace) / header["id"]
    folder.mkdir(parents=True)
    (folder / "session.lock").touch()
    size = logs.write(folder / _LOG, frames)
    (home / _CACHES / f"{header['id']}.json").write_text(disguise.apply(recording.cache, recording.workspace), "utf-8")
    return header | {"bytes": size, "plain_bytes": sum(map(len, frames))}


def _write_registry(home: Path, made: list[Json]) -> None:
    stamp = "2026-01-01T00:00:00.000Z"
    roots = [session for session in made if "parentSession" not in session]
    workspaces = {
        str(uuid.uuid5(uuid.NAMESPACE_URL, cwd)): {
            "path": cwd,
            "title": Path(cwd).name,
            "sessionIds": [session["id"] for session in roots if session["cwd"] == cwd],
            "createdAt": stamp,
            "updatedAt": stamp,
        }
        for cwd in sorted({session["cwd"] for session in roots})
    }
    ids = [session["id"] for session in roots]
    marks = {"archivedSessionIds": ids[5::10], "pinnedSessionIds": ids[2::50]}
    registry = {
        "unit": {"name": "workspace", "version": 2},
        "global": {"initialized": True, "workspaceIds": list(workspaces), **marks},
        "tables": {"workspaces": workspaces},
    }
    (home / "storages/workspace.json").write_text(json.dumps(registry, indent=2))
