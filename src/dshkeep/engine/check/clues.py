"""What would give away a copy of something that is about to be purged. It is read beforehand, and never stored."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import FileIO
from itertools import zip_longest
from pathlib import Path

from msgspec import Struct, field

from dshkeep import quickbytes
from dshkeep.dsh.home import log_format
from dshkeep.dsh.log.cited import Cited
from dshkeep.dsh.log.rows import lines_with, row_lines
from dshkeep.dsh.log.text import visible_texts
from dshkeep.engine.check.sweep import plain_blocks
from dshkeep.engine.kinds import OnPurge
from dshkeep.engine.scratch import Scratch, read_scratch
from dshkeep.engine.store import Store
from dshkeep.engine.trash import DATA, Item

ATTACHMENT = re.compile(rb"sha256:[0-9a-f]{64}")
SPILLED = re.compile(rb"(?<=[\\/])(?:[0-9a-f]{12}-[\w.~-]*\w|dsh-subprocess-\d+-\d+-[0-9a-f]{12}-\w+\.log)")

_TEMP_FOLDER = re.compile(rb"((?:[A-Za-z]:)?[\\/][^\"\]\[:]{0,400}?)[\\/]+dsh-(?:spill|subprocess)-[A-Za-z0-9]{6}")
_UUID = re.compile(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MESSAGE_ID = re.compile(rb'"id":"(' + _UUID.pattern + rb')"')
_SCHEDULE_ID = re.compile(rb"schedule-" + _UUID.pattern)
# Long enough not to turn up by chance, and free of what JSON would escape.
_PASSAGE = re.compile(rb'[^"\\\x00-\x1f]{16,60}')
# How a filler ends, and a reply that has kept only its usage.
_EMPTIED = re.compile(rb'"ignorable":true}$|"stream":\[\]}')
_MOST_PASSAGES = 2000
_HEAD = 256
_SMALLEST_FILE = 16


class Clues(Struct):
    """Each mapping leads from a clue to the session that it is about."""

    sessions: dict[str, int] = field(default_factory=dict)
    """The sessions that go, with their creation times."""
    edited: set[str] = field(default_factory=set)
    """The sessions that only lose turns."""
    messages: dict[bytes, str] = field(default_factory=dict)
    """Ids of messages and of schedules. A copy keeps them."""
    passages: dict[bytes, str] = field(default_factory=dict)
    """From prompts, replies and titles: the first of each session, then the second, and so on."""
    inputs: dict[bytes, str] = field(default_factory=dict)
    """From tool input. Sessions of one project run the same commands, so a match does not make a session a copy."""
    cited: dict[bytes, str] = field(default_factory=dict)
    """Attachment ids and names of spilled output."""
    attachments: Cited = field(default_factory=lambda: Cited(0, 0, 0))
    """For their file names."""
    with_attachments: set[str] = field(default_factory=set)
    """The sessions that had real ones, and not merely text that looks like an id."""
    files: dict[tuple[int, bytes], str] = field(default_factory=dict)
    """By `likeness`."""
    temps: set[str] = field(default_factory=set)
    """The temp folders that the logs name."""
    spills_outside: dict[str, str] = field(default_factory=dict)
    """Those of them that were given output which the purge does not hold."""
    scratches: list[Scratch] = field(default_factory=list)
    slots: list[Path] = field(default_factory=list)


def clues_of(store: Store, items: Sequence[Item]) -> Clues:
    clues, passages = Clues(), []
    talks = [item for item in items if item.kind.on_purge in (OnPurge.SESSION, OnPurge.ROWS)]
    for item in items:
        clues.slots += [store.trash.slot(item, part) for part in item.parts if item.key]
        if item.kind.on_purge is OnPurge.SESSION:
            clues.sessions[item.subject.id] = item.subject.created
    clues.edited = {item.subject.id for item in talks} - clues.sessions.keys()
    for item in talks:
        found = _read_rows(store, item, clues, most=max(2, _MOST_PASSAGES // len(talks)))
        passages.append([(passage, item.subject.id) for passage in found])
    clues.passages = dict(each for rank in zip_longest(*passages) for each in rank if each)
    for item in items:
        if item.subject.kind == DATA or item.subject.id in clues.sessions or item.kind.on_purge is OnPurge.ROWS:
            _read_files(store, item, clues)
    return clues


def likeness(path: str) -> tuple[int, bytes] | None:
    """Equal for a file and its copy. None for a file too small to tell by."""
    with suppress(OSError), open(path, "rb") as file:
        if (size := os.fstat(file.fileno()).st_size) >= _SMALLEST_FILE:
            return size, file.read(_HEAD)
    return None


def _where(store: Store, item: Item, *roles: str) -> Iterator[Path]:
    """In the trash, or where the part still lies."""
    for part in (part for part in item.parts if part.role in roles):
        slot = store.trash.slot(item, part)
        yield slot if part.role == "rows" or (item.key and os.path.lexists(slot)) else store.home.locate(part.path)


def _read_rows(store: Store, item: Item, clues: Clues, most: int) -> list[bytes]:
    id, is_whole = item.subject.id, item.kind.on_purge is OnPurge.SESSION
    titles = (item.subject.title, item.subject.label) if is_whole else ()
    passages = dict.fromkeys(_passages(filter(None, titles)))
    held = {os.fsencode(os.path.basename(part.path)) for part in item.parts if part.role == "spill"}
    inputs, has_opening = dict[bytes, str](), False
    for block in _blocks(store, item):
        clues.cited |= dict.fromkeys(ATTACHMENT.findall(b"".join(lines_with(block, b"sha256:"))), id)
        if quickbytes.contains(block, b'"attachmentId":"'):
            clues.with_attachments.add(id)
            clues.attachments.take(block)
        for line in lines_with(block, b"dsh-s"):
            names = SPILLED.findall(line)
            temps = [os.fsdecode(path.replace(b"\\\\", b"\\")) for path in _TEMP_FOLDER.findall(line)]
            clues.cited |= dict.fromkeys(names, id)
            clues.temps.update(temps)
            if not names or not held.issuperset(names):
                clues.spills_outside |= dict.fromkeys(temps, id)
        clues.messages |= dict.fromkeys(_SCHEDULE_ID.findall(b"".join(lines_with(block, b"schedule-"))), id)
        # A copy of a session has its first message, so that one is enough. A copy of a turn may have any.
        for line in lines_with(block, b'"type":"user/message"'):
            if not (is_whole and has_opening) and (message := _MESSAGE_ID.search(line)):
                clues.messages[message[1]], has_opening = id, True
        if len(passages) + len(inputs) >= most:
            continue
        for line in block.split(b"\n"):
            with suppress(ValueError):
                # Notices and errors are mostly stock phrases, which unrelated sessions have too.
                texts = [each for each in visible_texts(line) if each.role not in ("notice", "error")]
                passages |= dict.fromkeys(_passages(each.text for each in texts if not each.role.startswith("tool")))
                inputs |= dict.fromkeys(_passages(each.text for each in texts if each.role == "tool-input"), id)
            if len(passages) + len(inputs) >= most:
                break
    clues.inputs |= inputs
    return list(passages)[:most]


def _blocks(store: Store, item: Item) -> Iterator[bytes]:
    """Runs of whole lines: a session's logs, or the rows that a deletion of turns has emptied."""
    for path in _where(store, item, "folder", "rows"):
        with suppress(OSError, ValueError):
            if item.kind.on_purge is OnPurge.ROWS:
                with FileIO(path) as saved:
                    lines = row_lines(saved)
                    pairs = zip(lines, lines, strict=False)
                    yield from (before + b"\n" for before, after in pairs if _EMPTIED.search(after[-200:]))
            else:
                for log in (each for each in path.iterdir() if log_format(each.name) is not None):
                    yield from (block + b"\n" for block in plain_blocks(str(log)))


def _passages(texts: Iterable[str]) -> Iterator[bytes]:
    for text in texts:
        for line in text[:2000].encode(errors="replace").split(b"\n")[:3]:
            # Paths and ids also occur in DSH's lists and our history, where they would be false alarms.
            for run in _PASSAGE.findall(line)[:1]:
                if not (b"/" in run or _UUID.search(line)):
                    yield run


def _read_files(store: Store, item: Item, clues: Clues) -> None:
    for place in _where(store, item, "spill", "scratch", "converted", "object"):
        inside = (os.path.join(folder, name) for folder, _, names in os.walk(place) for name in names)
        for path in (str(place), *inside):
            if os.path.isfile(path) and not os.path.islink(path) and (key := likeness(path)):
                clues.files[key] = item.subject.id
    clues.scratches += filter(None, (read_scratch(store.home, path) for path in _where(store, item, "record")))
