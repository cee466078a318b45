"""Adding to the log of a hand-made session."""

from tests.support.made import NOW, frame, row


def turn(number, seq, text, *inside, time=NOW):
    said = row("user/message", 0, time, id=text, role="user", source={"kind": "user"})
    said["data"]["content"] = [{"type": "text", "text": text}]
    end = row("turn/end", 0, time, turn=number, reason={"kind": "completed"})
    rows = [row("turn/start", 0, time, turn=number), said | {"surfaceOp": "append"}, *inside, end]
    return [each | {"seq": at} for at, each in enumerate(rows, seq)]


def append(log, rows):
    log.write_bytes(log.read_bytes() + frame(*rows))
    return log


def append_bytes(log, data):
    log.write_bytes(log.read_bytes() + data)


def take_a_turn(log):
    log.write_bytes(log.read_bytes() + frame(row("turn/start", 4, turn=2)))
