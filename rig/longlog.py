"""One very long session, made by repeating a turn that the real DSH recorded."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from rig import host, logs
from rig.model import Json, Model, call
from rig.site import Site

SESSION = "session-long"


def make(
    site: Site, *, rows: int = 0, plain_bytes: int = 0, frames: int = 0, turns: int = 0, file_size: int = 3000
) -> Path:
    """Repeats until the log is that long by each measure given. Returns its path."""
    workspace = site.workspace("project")
    (workspace / "notes.txt").write_text(
        "".join(f"line {n} of the notes, {n * 7919:x}\n" for n in range(file_size // 30))
    )
    with Model() as model, host.sdk(model, site, workspace) as dsh:
        session = dsh.start_session(SESSION)
        for _ in range(3):
            session.run(f"Read it again.\n{call('read', file_path='notes.txt')}\nSAY It has not changed.")
    (log,) = site.home.glob(f"sessions/*/{SESSION}/*.zstd")
    header, *recorded = logs.rows(log)
    first_end, second_end = [row["seq"] + 1 for row in recorded if row["type"] == "turn/end"][1:]
    opening, turn = recorded[:first_end], recorded[first_end:second_end]

    def all_frames() -> Iterator[bytes]:
        yield from logs.framed(header, opening)
        count = size = made = 0
        while count < rows or size < plain_bytes or made < frames or count < turns * len(turn):
            again = [shifted(row, count, count // len(turn)) for row in turn]
            for start in range(0, len(again), 4):
                yield (frame := logs.lines(again[start : start + 4]))
                size, made = size + len(frame), made + 1
            count += len(turn)

    logs.write(log, all_frames())
    (site.home / f"storages/session_projcache/sessions/{SESSION}.json").unlink()
    return log


def shifted(row: Json, seqs: int, turns: int) -> Json:
    data = dict(row["data"])
    for key, step in (("turn", turns), ("throughSeq", seqs)):
        if key in data:
            data[key] += step
    if row["type"] == "user/message":
        data["id"] += f"-{turns}"
    if "inserted" in data:
        data["inserted"] = [message | {"id": f"{message['id']}-{turns}"} for message in data["inserted"]]
    cited = {"sourceEventSeqs": [seq + seqs for seq in row["sourceEventSeqs"]]} if "sourceEventSeqs" in row else {}
    return row | {"seq": row["seq"] + seqs, "data": data} | cited
