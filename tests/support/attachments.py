"""Attachments and images in a hand-made home."""

import os
import time
from hashlib import sha256

from dshkeep.dsh import attachments
from dshkeep.operations.images.ls import list_images
from rig.swatches import png
from tests.support.made import frame, row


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


def seen(made, id="alpha"):
    return [(image.state, image.stored) for image in list_images(made.store(), id)]
