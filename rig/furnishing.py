"""Give a large home what real ones have besides text: images, uploads, spilled output, forks and schedules.

The blocks and records are spelt as in `tests/homes/0.2.1rc2`, which the real DSH wrote.
"""

from __future__ import annotations

import json
import os
import random
import uuid
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from rig import logs, swatches
from rig.model import Json
from rig.site import Site

_LOG = "session.v4.jsonl.zstd"
_CACHES = "storages/session_projcache/sessions"
_COMMON = 20
"""So many images are pasted into many sessions."""


def furnish(site: Site, made: list[Json], seed: int = 0) -> list[Json]:
    """Returns the headers, with the forks'. `attached` gives the size of each attachment, and `spill` a path."""
    rng, parents = random.Random(f"furnishing {seed}"), {each.get("parentSession") for each in made}
    roots, forks = [each for each in made if "parentSession" not in each], []
    for number, header in enumerate(roots):
        blocks = [_image(site, number * 3 + n) for n in range(rng.randint(1, 3))] if rng.random() < 0.15 else []
        blocks += [_image(site, -1 - rng.randrange(_COMMON))] if rng.random() < 0.02 else []
        if rng.random() < 0.05:
            content = rng.randbytes(min(5_000_000, int(rng.lognormvariate(10.5, 1.3))))
            blocks.append(_upload(site, f"report-{number}.pdf", content))
        if blocks:
            _attach(site, header, blocks)
        if rng.random() < 0.03:
            _spill(site, header)
        if rng.random() < 0.07 and header["id"] not in parents:
            forks.append(_fork(site, header, f"session-{uuid.UUID(int=rng.getrandbits(128), version=4)}"))
    lay_spills(made)
    _join_workspaces(site, forks)
    _schedule(site, roots[7::100])
    return made + forks


def lay_spills(made: Iterable[Json]) -> None:
    """Also after a run on a copy of the home, whose logs name the same files."""
    for path in (Path(each["spill"]) for each in made if "spill" in each):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("a long line of output\n" * 3000)


def _log(site: Site, header: Json) -> Path:
    return site.home / "sessions" / logs.project_folder(Path(header["cwd"])) / str(header["id"]) / _LOG


def _store(site: Site, folder: str, content: bytes) -> Path:
    digest = sha256(content).hexdigest()
    (path := site.home / "attachments/v1" / folder / digest[:2] / digest).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _image(site: Site, number: int) -> Json:
    path = _store(site, "objects", content := swatches.png(number % 256, 64, 40) + str(number).encode())
    about = {"mediaType": "image/png", "width": 64, "height": 40, "bytes": len(content), "name": f"shot{number}.png"}
    return {"type": "image", "attachment": {"attachmentId": f"sha256:{path.name}", **about}}


def _upload(site: Site, name: str, content: bytes) -> Json:
    path = _store(site, "file-objects", content)
    (names := site.home / "attachments/v1/files" / path.name[:2] / path.name).mkdir(parents=True, exist_ok=True)
    os.link(path, names / name)
    return {"type": "file", "attachment": {"attachmentId": f"sha256:{path.name}", "name": name, "bytes": len(content)}}


def _frames(site: Site, header: Json) -> list[list[Json]]:
    return [[json.loads(line) for line in frame.split(b"\n")[:-1]] for frame in logs.frames(_log(site, header))]


def _write(site: Site, header: Json, frames: list[list[Json]]) -> None:
    def spelt(rows: list[Json]) -> bytes:
        return "".join(json.dumps(row, separators=(",", ":"), ensure_ascii=False) + "\n" for row in rows).encode()

    header["bytes"] = logs.write(_log(site, header), map(spelt, frames))


def _attach(site: Site, header: Json, blocks: list[Json]) -> None:
    """To the first prompt, and to its copy in the inbox."""
    frames = _frames(site, header)
    data = [row["data"] for frame in frames[1:] for row in frame]
    messages = [message for each in data for message in (each, *each.get("inserted", ())) if "role" in message]
    first = next(each["id"] for each in messages if each["source"]["kind"] == "user")
    for message in messages:
        if message["id"] == first:
            message["content"] += blocks
    header["attached"] = {each["attachment"]["attachmentId"]: each["attachment"]["bytes"] for each in blocks}
    _write(site, header, frames)


def _spill(site: Site, header: Json) -> None:
    frames, digest = _frames(site, header), sha256(header["id"].encode()).hexdigest()
    header["spill"] = str(site.temp / "dsh-spill-bEnCh0" / f"session-{digest[:12]}" / f"{digest[-12:]}-read.txt")
    result = next(row for frame in frames for row in frame if row["type"] == "tool/result")
    result["data"]["message"]["content"][0]["text"] += f"\n\n(Full formatted result stored at: {header['spill']}. )"
    _write(site, header, frames)


def _fork(site: Site, source: Json, id: str) -> Json:
    (first,), *frames = _frames(site, source)
    last = frames[-1][-1]
    first |= {"id": id, "createdAt": last["time"] + 2, "parentSession": source["id"], "isSeeded": True}
    cut = {"type": "session/end-seed", "seq": last["seq"] + 1, "time": last["time"] + 1, "data": {"inherited": True}}
    header = first | {"attached": source.get("attached", {}), "plain_bytes": source["plain_bytes"]}
    _log(site, header).parent.mkdir()
    _log(site, header).with_name("session.lock").touch()
    _write(site, header, [[first], [*(row for frame in frames for row in frame), cut]])
    cache = json.loads((site.home / _CACHES / f"{source['id']}.json").read_bytes())
    identity = {"createdAt": first["createdAt"], "isSeeded": True, "inheritedEventCount": cut["seq"]}
    cache["record"]["identity"] |= identity
    (site.home / _CACHES / f"{id}.json").write_text(json.dumps(cache, separators=(",", ":")))
    return header


def _join_workspaces(site: Site, forks: list[Json]) -> None:
    registry = json.loads((path := site.home / "storages/workspace.json").read_bytes())
    for workspace in registry["tables"]["workspaces"].values():
        workspace["sessionIds"] += [each["id"] for each in forks if each["cwd"] == workspace["path"]]
    path.write_text(json.dumps(registry, indent=2))


def _schedule(site: Site, sessions: list[Json]) -> None:
    tasks = {}
    for session in sessions:
        id = f"schedule-{uuid.uuid5(uuid.NAMESPACE_URL, session['id'])}"
        record = {"id": id, "kind": "after", "title": "later", "prompt": "Look at it again", "afterSeconds": 864_000}
        tasks[id] = {
            "sessionId": session["id"],
            "record": record | {"scheduledAt": "2100-01-01T00:00:00.000Z"},
            "status": "active",
            "deliveryHistory": {"records": [], "earlierRecordsUnavailable": False},
        }
    store = {"unit": {"name": "schedule", "version": 1}, "global": None, "tables": {"tasks": tasks}}
    (site.home / "storages/schedule.json").write_text(json.dumps(store, indent=2))
