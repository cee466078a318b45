"""The last look after an erase: plain bytes, in every file. It uses neither the plan's places nor its matcher."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import quote

from dshkeep import quickbytes
from dshkeep.dsh.log.rows import lines_with
from dshkeep.engine.absence import are_attachments_unseen
from dshkeep.engine.check import archives
from dshkeep.engine.check.sweep import files_in, files_under_roots, unpacked
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.scratch import scratches
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.inventory.mentions import mentions

_FILES_PER_PROCESS = 50
_LONGEST_PROBE = 100
_CARRIED = 4096
# DSH removes spilled output of this age.
_SPILL_DAYS = 30
_TEMP_FOLDER = re.compile(r"(.+)[\\/]dsh-(?:spill|subprocess)-")
_RUN = 1 << 20
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"')
_FRAGMENTS = re.compile(
    rb'"(?:text|argumentsDelta|texts|args)": ?(%b|\[(?:%b,? ?)*+)' % (_STRING.pattern, _STRING.pattern)
)
_LISTS_OF_FRAGMENTS = (b'"texts":', b'"args":')
_ROWS_OF_FRAGMENTS = (b'"assistant/chunk"', b'"assistant/attempt"', b'"seq0"')


def files_holding(store: Store, strings: Sequence[str], more_temps: Iterable[str]) -> dict[str, str | None]:
    """Each file whose content or name holds one of the strings. One that cannot be read is given with the cause."""
    closed: list[OSError] = []
    paths = set(files_under_roots(store, closed, more_temps))
    folders = [record.folder for record in scratches(store.home).values() if record.is_there]
    for folder in (*folders, *map(str, store.home.other_sessions)):
        paths.update(files_in(folder, set(), closed))
    return {str(error.filename): cause_of(error) for error in closed} | holding_among(store, strings, paths)


def holding_among(store: Store, strings: Sequence[str], paths: Iterable[str]) -> dict[str, str | None]:
    """The same, of these files alone."""
    look = partial(_look, sorted({probe for text in strings for probe in _probes(text)}))
    looked = map_in_processes(look, sorted(paths), tuple[str, bool, str | None], _FILES_PER_PROCESS, store.progress)
    return {path: cause for path, holds, cause in looked if holds or cause}


def unsearched(store: Store) -> list[Problem]:
    """The places that may hold the string, and that a scan of the bytes says nothing about."""
    home, logs = store.home, [read for _, read in mentions(store)]
    recent = (time.time() - _SPILL_DAYS * 86_400) * 1000
    notices = (path for read in logs for path, when in read.notices.items() if when > recent)
    temps = {found[1] for path in notices if (found := _TEMP_FOLDER.match(path)) and os.path.isabs(path)}
    unseen = sorted(temp for temp in temps if not os.path.isdir(temp))
    if are_attachments_unseen(home) and any(read.attachments for read in logs) and _has_attachments(store):
        unseen.append(str(home.root / "attachments"))
    loose = (path for folder in (home.root, home.sessions, home.storages) for path in folder.glob("*"))
    packed = (str(path) for path in loose if any(".jsonl" in name for name in archives.members(str(path))))
    return [
        *(Problem("erase-unseen", path=path) for path in unseen),
        *(Problem("erase-archive", path=path) for path in packed),
    ]


def _has_attachments(store: Store) -> bool:
    """Whether a log has a real attachment, and not just a container image's digest, which looks like the id of one."""
    logs = (session.log_path for session in store.catalog.sessions if session.log_path)
    with suppress(OSError):
        return any(quickbytes.contains(run, b'"attachmentId":"') for log in logs for run in _runs(log))
    return True


def _probes(text: str) -> set[bytes]:
    """The end of a long key is its own. Its start, and the markers around a private key, are in others too."""
    own = "\n".join(line for line in text.split("\n") if not line.startswith("-----")) or text
    forms = {own[-_LONGEST_PROBE:]}
    for _ in range(2):
        forms |= {json.dumps(form, ensure_ascii=escaping)[1:-1] for form in forms for escaping in (False, True)}
    forms.add(quote(own[-_LONGEST_PROBE:], safe="", errors="replace"))
    return {form.encode(errors="backslashreplace") for form in forms}


def _look(probes: Sequence[bytes], path: str) -> tuple[str, bool, str | None]:
    try:
        return path, any(quickbytes.contains(view, probe) for view in _views(path) for probe in probes), None
    except FileNotFoundError:
        return path, False, None
    except OSError as error:
        return path, False, cause_of(error)


def _views(path: str) -> Iterator[bytes]:
    """The file as it is, and with the pieces joined that a stream or a spilled transcript has cut its text into."""
    yield os.fsencode(path)
    tail = stream = b""
    for run in _runs(path):
        yield (whole := tail + run)
        # In a log, only a few kinds of row hold lists of fragments.
        lists = (line for key in _LISTS_OF_FRAGMENTS for line in lines_with(whole + b"\n", key))
        yield (b"".join(lists) if ".jsonl" in path else whole).replace(b'","', b"")
        if b"\0" in whole:  # UTF-16, as PowerShell writes it, in either byte order.
            yield whole.replace(b"\0", b"")
        if quickbytes.contains(whole, b'"\n"'):
            yield whole.replace(b'"\n"', b"")
        if any(quickbytes.contains(run, marker) for marker in _ROWS_OF_FRAGMENTS):
            pieces = (piece[1:-1] for piece in _STRING.findall(b"".join(_FRAGMENTS.findall(run))))
            yield (stream := stream[-_CARRIED:] + b"".join(pieces))
        tail = run[-_CARRIED:]


def _runs(path: str) -> Iterator[bytes]:
    """About a megabyte at a time, ending with a line where there is one."""
    held, size = [], 0
    for block in unpacked(path):
        held.append(block)
        if (size := size + len(block)) >= _RUN:
            end = block.rfind(b"\n") + 1 or len(block)
            yield b"".join([*held[:-1], block[:end]])
            held, size = [block[end:]], 0
    yield b"".join(held)
