"""The last look after an erase: plain bytes, in every file. It uses neither the plan's places nor its matcher."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from dshkeep import quickbytes
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.scratch import scratches
from dshkeep.engine.store import Store
from dshkeep.engine.sweep import files_in, files_under_roots, unpacked
from dshkeep.errors import cause_of

_FILES_PER_PROCESS = 50
_LONGEST_PROBE = 100
_CARRIED = 4096
_RUN = 1 << 20
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"')
_FRAGMENTS = re.compile(
    rb'"(?:text|argumentsDelta|texts|args)": ?(%b|\[(?:%b,? ?)*+)' % (_STRING.pattern, _STRING.pattern)
)
_ROWS_OF_FRAGMENTS = (b'"assistant/chunk"', b'"assistant/attempt"', b'"seq0"')


def files_holding(store: Store, strings: Sequence[str], more_temps: Iterable[str]) -> dict[str, str | None]:
    """Each file whose content or name holds one of the strings. One that cannot be read is given with the cause."""
    closed: list[OSError] = []
    paths = set(files_under_roots(store, closed, more_temps))
    folders = [record.folder for record in scratches(store.home).values() if record.is_there]
    for folder in (*folders, *map(str, store.home.other_sessions)):
        paths.update(files_in(folder, set(), closed))
    look = partial(_look, sorted({probe for text in strings for probe in _probes(text)}))
    looked = map_in_processes(look, sorted(paths), tuple[str, bool, str | None], _FILES_PER_PROCESS, store.progress)
    found = {path: cause for path, holds, cause in looked if holds or cause}
    return {str(error.filename): cause_of(error) for error in closed} | found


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
        yield whole.replace(b'","', b"")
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
