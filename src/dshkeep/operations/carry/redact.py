"""Taking secrets out of an export. A file that changes is written anew elsewhere; the home is only read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from io import FileIO
from itertools import count
from pathlib import Path

from msgspec import structs

from dshkeep.dsh.edit.erase import Eraser, Terms
from dshkeep.dsh.edit.needle import LONGEST, SHORTEST, Needle
from dshkeep.dsh.log.validation import validate
from dshkeep.engine.disk import read_blocks
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.erase.check import holding_among
from dshkeep.operations.erase.files import Held, erased_file, examine
from dshkeep.operations.inventory.places import JSON, LOG, UPLOAD, Place

_FILES_PER_PROCESS = 50

Files = dict[str, Place]
"""By their real places in the export."""


class Redaction:
    def __init__(self, store: Store, values: Sequence[str], folder: Path) -> None:
        self._store, self._values, self._folder = store, values, folder
        self._numbers = count()
        self._causes: dict[str, str] = {}
        self.matches = 0

    def cleaned(self, files: Files) -> Files:
        """The files to export instead. One that cannot be cleaned stays as it is."""
        if not (erasable := [value for value in self._values if SHORTEST <= len(value) <= LONGEST]):
            return files
        terms, seen = self._examined(Needle(erasable), files)
        cleaned: Files = {}
        for place, file in files.items():
            held, renamed = seen[file.path], _renamed(terms, place, file)
            # Names that differed only in a secret. Two such uploads have become one.
            while file.kind == "scratch" and renamed != place and (renamed in cleaned or renamed in files):
                renamed += "~"
            changes = held.changes and not (held.is_binary or held.cause)
            cleaned[renamed] = self._copy(terms, file, changes) if changes or renamed != place else file
            if changes and cleaned[renamed] is not file and not _is_upload_name(place):
                self.matches += held.matches
        return cleaned

    def left_in(self, files: Files) -> list[Problem]:
        """By a search of the plain bytes, which shares nothing with the eraser."""
        paths = (file.path for file in files.values())
        found = holding_among(self._store, self._values, paths) if self._values else {}
        return [
            Problem("export-unchecked", id=file.id, title=file.title, path=place, cause=cause)
            if (cause := found[file.path] or self._causes.get(file.path))
            else Problem("export-uncleaned", id=file.id, title=file.title, path=place)
            for place, file in files.items()
            if file.path in found
        ]

    def _examined(self, needle: Needle, files: Files) -> tuple[Terms, dict[str, Held]]:
        # Uploads first: a cleaned one has a new hash, which the logs must follow.
        uploads = {place: file for place, file in files.items() if file.kind == "upload"}
        seen = self._read(Terms(needle), uploads.values())
        held = {found["sha256"]: seen[file.path] for place, file in uploads.items() if (found := UPLOAD.match(place))}
        terms = Terms(needle, tuple((old, it.cleaned) for old, it in held.items() if it.cleaned and not it.is_binary))
        others = [file for file in files.values() if file.kind != "upload"]
        seen |= self._read(terms, others)
        holders = frozenset(file.id for file in others if file.id and file.form == LOG and seen[file.path].matches)
        terms = Terms(needle, terms.uploads, holders)
        return terms, seen | self._read(terms, (it for it in others if it.id in holders and it.form in (LOG, JSON)))

    def _read(self, terms: Terms, files: Iterable[Place]) -> dict[str, Held]:
        jobs = list(files)
        read = map_in_processes(partial(examine, terms), jobs, Held, _FILES_PER_PROCESS, self._store.progress)
        return {file.path: held for file, held in zip(jobs, read, strict=True)}

    def _copy(self, terms: Terms, file: Place, changes: bool) -> Place:
        source = Path(file.path)
        # A log's name says whether it is compressed. Any other name may hold a secret.
        path = self._folder / f"{next(self._numbers)}.{source.name if file.form == LOG else 'copy'}"
        # An upload's new hash was worked out without following those of others.
        eraser = Eraser(Terms(terms.needle) if file.kind == "upload" else terms, file.id)
        try:
            with path.open("xb") as copy:
                copy.writelines(erased_file(eraser, file) if changes else read_blocks(source))
            path.chmod(source.stat().st_mode & 0o700 | 0o600)
        except OSError as error:
            raise Problem("export-failed", cause=terms.needle.erase(cause_of(error))[0]) from None
        except ValueError as error:
            self._causes[file.path] = cause_of(error)
            return file
        if file.form == LOG and (flaw := _flaw(path)) and not _flaw(source):
            self._causes[file.path] = flaw
            return file
        return structs.replace(file, path=str(path))


def _flaw(log: Path) -> str | None:
    """Why DSH could not load it."""
    try:
        with FileIO(log) as file:
            validate(file)
    except ValueError as error:
        return cause_of(error)
    return None


def _is_upload_name(place: str) -> bool:
    return bool((found := UPLOAD.fullmatch(place)) and found["name"])


def _renamed(terms: Terms, place: str, file: Place) -> str:
    """Without a secret in a name that the user or the model chose, and under a cleaned upload's new hash."""
    return Eraser(terms).text(place) if file.kind in ("upload", "scratch") else place
