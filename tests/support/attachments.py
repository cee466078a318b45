"""Attachments and images in a hand-made home."""

import os
import time
from hashlib import sha256

from dshkeep.dsh import attachments
from dshkeep.operations.images.ls import list_images
from rig.swatches import png
from tests.support.made import frame, row
from tests.support.world import plain_bytes


def aged(path, content=b"x", days=2):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (time.time() - days * 86_400,) * 2)
    return path


def attachment(made, content, folder="objects", days=2):
    digest = sha256(content).hexdigest()
    return aged(made.root / "attachments/v1" / folder / digest[:2] / digest, content, days)


def citing(*objects):
    return " ".join(f"sha256:{path.name}" for path in objects)


def attach(made, id, *numbers):
    """Adds a turn with one image for each number to a one-turn session."""
    rows = []
    for turn, number in enumerate(numbers, 2):
        (file := made.root / "new.png").write_bytes(png(number, 32, 20))
        attachment = {"attachmentId": attachments.id_of_file(file), "width": 32, "height": 20, "bytes": 100}
        (path := attachments.object_path(made.home, attachment["attachmentId"])).parent.mkdir(
            parents=True, exist_ok=True
        )
        file.replace(path)
        seq, content = 4 + len(rows), [{"type": "image", "attachment": attachment}]
        said = row("user/message", seq + 1, id=f"m{turn}", role="user", source={"kind": "user"}, content=content)
        rows += [row("turn/start", seq, turn=turn), said | {"surfaceOp": "append"}]
        rows.append(row("turn/end", seq + 2, turn=turn, reason={"kind": "completed"}))
    (log,) = made.home.sessions.glob(f"*/{id}/session.v4.jsonl.zstd")
    log.write_bytes(log.read_bytes() + frame(*rows))
    return log


def send_upload(made, id, name, content=b"the bytes of a report"):
    """Stores an upload as DSH does, and adds a message with it to the session. Returns the path with its name."""
    digest = sha256(content).hexdigest()
    stored = made.root / "attachments/v1/file-objects" / digest[:2] / digest
    (path := made.root / "attachments/v1/files" / digest[:2] / digest / name).parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        os.link(stored if stored.exists() else aged(stored, content), path)
    block = {"type": "file", "attachment": {"attachmentId": f"sha256:{digest}", "name": name, "bytes": len(content)}}
    (log,) = made.home.sessions.glob(f"*/{id}/session.v4.jsonl.zstd")
    seq = plain_bytes(log).count(b"\n") - 1
    said = row("user/message", seq, id=f"m{seq}", role="user", source={"kind": "user"}, content=[block])
    log.write_bytes(log.read_bytes() + frame(said | {"surfaceOp": "append"}))
    return path


def seen(made, id="alpha"):
    return [(image.state, image.stored) for image in list_images(made.store(), id)]
