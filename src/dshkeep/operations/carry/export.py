"""`export`: sessions, with all that they need, in one ZIP. Unpacked, it is a home."""

from __future__ import annotations

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct, field

from dshkeep import jsonio
from dshkeep.dsh import attachments
from dshkeep.dsh.log.cited import read_cited
from dshkeep.dsh.session import Session, is_unchanged
from dshkeep.dsh.stamps import Stamp, stamp_of
from dshkeep.engine.store import Store
from dshkeep.errors import Problem, cause_of
from dshkeep.operations.carry import carried
from dshkeep.operations.carry.cargo import Cargo, File, blocks_of, cargo_of, with_subagents
from dshkeep.operations.carry.packing import Entry, require_free, write_zip
from dshkeep.operations.carry.redact import Files, Redaction
from dshkeep.operations.common.filters import Filters, select, understood
from dshkeep.operations.common.survey import Survey
from dshkeep.operations.inventory.places import JSON, LOG, TEXT, Place, places
from dshkeep.operations.secrets.scan import Finding, hider, secrets_in

_KINDS = {"upload-name": "upload", "converted": "spill"}
_FORMS = {"log": LOG, "cache": JSON}
_IMAGE = "image"
_HASHED = ("attachments/v1/objects/", "attachments/v1/file-objects/")
_HIDE_NO_SESSION = ("sqlite-store", "other-attachments", "stray-log")


class Export(Struct, frozen=True, forbid_unknown_fields=True):
    """With no ids and no filter, every session."""

    ids: tuple[str, ...] = ()
    filters: Filters = Filters()
    redact: bool = False
    piped: bool = False
    """Another program chose the ids, so none selects nothing."""


class ExportedSession(Struct):
    id: str
    title: str | None


class ExportedScratch(Struct):
    id: str
    path: str
    """In the session's scratch folder."""
    bytes: int


class Exported(Struct):
    path: str | None = None
    """None if there was nothing to write."""
    bytes: int = 0
    sessions: list[ExportedSession] = field(default_factory=list)
    scratch: list[ExportedScratch] = field(default_factory=list)
    secrets: list[Finding] = field(default_factory=list)
    """The likely secrets that the ZIP holds."""
    redacted: int = 0
    """How many matches were taken out."""
    incomplete: list[Problem] = field(default_factory=list)
    """What could not be copied whole."""
    uncleaned: list[Problem] = field(default_factory=list)
    """With `redact`, the files that still hold a secret, or may."""
    remarks: list[Problem] = field(default_factory=list)


def export(store: Store, request: Export, target: Path, *, overwrite: bool = False) -> Exported:
    """Write the ZIP to `target`. Nothing in the home changes."""
    require_free(target, overwrite=overwrite)
    home, folder = store.home, target.parent.resolve()
    if any(folder.is_relative_to(each.resolve()) for each in (home.sessions, home.storages, home.root / "attachments")):
        raise Problem("export-into-store", path=str(target))
    if request.piped and not request.ids:
        return Exported()
    survey = Survey(store)
    cargo = cargo_of(survey, _chosen(survey, request), thorough=True)
    result = Exported(remarks=[remark for each in cargo for remark in each.remarks])
    result.incomplete += [problem for each in cargo for problem in each.problems]
    if not request.ids:
        result.incomplete += [each for each in survey.catalog.remarks if each.code not in _HIDE_NO_SESSION]
    if cargo := [each for each in cargo if each.files]:
        with TemporaryDirectory(prefix="dshkeep-export-") as workshop:
            _Exporter(survey, cargo, Path(workshop), result).write(target, request.redact, overwrite)
    elif not result.incomplete:
        raise Problem("export-nothing")
    return result


def _chosen(survey: Survey, request: Export) -> list[Session]:
    named = [survey.find(id) for id in request.ids]
    if not request.piped and (empty := next((each for each in named if each.problem == "no-log"), None)):
        raise Problem("export-no-log", id=empty.id, title=empty.title)
    return with_subagents(survey, select(survey, understood(survey, request.filters, reading=True), named or None))


class _Exporter:
    def __init__(self, survey: Survey, cargo: list[Cargo], workshop: Path, result: Exported) -> None:
        self._store, self._workshop, self._result = survey.store, workshop, result
        self._titles = {each.session.id: each.session.label or each.session.title for each in cargo}
        self._sessions = {each.session.id: each.session for each in cargo}
        self._files: Files = {}
        self._users: dict[str, list[str]] = defaultdict(list)
        """By place, the sessions that need an attachment."""
        self._stamps: dict[str, Stamp] = {}
        """By path, each file as it was when it was searched for secrets."""
        for name, content in survey.stores.only_of(self._titles).items():
            (path := workshop / name).write_bytes(content)
            self._files[f"storages/{name}"] = Place("store", str(path), JSON)
        for each in cargo:
            id = each.session.id
            for file in each.files:
                kind, form = _KINDS.get(file.role, file.role), _FORMS.get(file.role, TEXT)
                self._files.setdefault(file.place, Place(kind, file.path, form, id, self._titles[id]))
                if kind in (_IMAGE, "upload"):
                    self._users[file.place].append(id)

    def write(self, target: Path, redact: bool, overwrite: bool) -> None:
        result = self._result
        images = {place: file for place, file in self._files.items() if file.kind == _IMAGE}
        texts = {place: file for place, file in self._files.items() if file.kind != _IMAGE}
        found = {}
        if redact:
            self._stamps = {file.path: stamp_of(file.path) for file in texts.values()}
            # In the whole home: another session may be the one that shows a word to be a password.
            with self._store.telling(lambda remark: None):
                everywhere = {file.path: file for file in (*places(self._store), *texts.values())}
            found = secrets_in(self._store, list(everywhere.values()), lambda remark: None)
            redaction = Redaction(self._store, list(found), self._workshop)
            texts = redaction.cleaned(texts)
            result.redacted, result.uncleaned = redaction.matches, redaction.left_in(texts)
            result.remarks += [Problem("export-images-unread", count=len(images))] if images else []
        unread = result.uncleaned if redact else result.remarks
        held = secrets_in(self._store, list(texts.values()), unread.append)
        result.secrets = list(held.values())
        write_zip(self._store.disk, target, self._entries(texts | images, redact), overwrite=overwrite)
        result.path, result.bytes = str(target), target.stat().st_size
        _mask(result, hider(found | held))

    def _entries(self, files: Files, redact: bool) -> Iterator[Entry]:
        names, result = carried.Names(), self._result
        for done, (place, file) in enumerate(files.items()):
            self._store.progress(done, len(files))
            # Any role but a log's is read as it is.
            blocks = blocks_of(File("log" if file.form == LOG else "spill", file.path, place))
            try:
                status, first = os.stat(file.path), list(islice(blocks, 1))
            except OSError as error:
                # DSH drops a cache when it likes, and makes another.
                if not (file.kind == "cache" and isinstance(error, FileNotFoundError)):
                    self._lacks(place, file, "carry-unreadable", cause=error.strerror or cause_of(error))
                continue
            content = self._verified(place, file, chain(first, blocks))
            yield Entry(names.stored(place), content, file.kind == _IMAGE or place.endswith(".zstd"), status)
            if file.path in self._stamps and self._stamps[file.path] != stamp_of(file.path):
                result.uncleaned.append(Problem("export-changed", id=file.id, title=file.title, path=place))
            if file.id and file.kind == "log":
                result.sessions.append(ExportedSession(file.id, file.title))
                if self._has_new_attachments(self._sessions[file.id]):
                    result.incomplete.append(Problem("export-went-on", id=file.id, title=file.title))
            elif file.id and file.kind == "scratch":
                result.scratch.append(ExportedScratch(file.id, File("scratch", "", place).inner, status.st_size))
        made, source = time.time_ns() // 1_000_000, carried.identity(self._store.home)
        yield Entry(carried.RECORD, [jsonio.encode(carried.Carried("export", source, made, names.changed, redact))])

    def _has_new_attachments(self, session: Session) -> bool:
        """Whether DSH has attached something since we listed what the session needs."""
        if is_unchanged(session) or not (session.cited and (now := read_cited(session.log_path or "", session.cited))):
            return False
        added = set(now.names or ()).difference(session.cited.names or ())
        return any(attachments.objects(self._store.home, f"sha256:{digest}") for digest in added)

    def _verified(self, place: str, file: Place, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """An attachment is named by the hash of its content."""
        if not place.startswith(_HASHED):
            yield from blocks
            return
        digest = hashlib.sha256()
        for block in blocks:
            digest.update(block)
            yield block
        if not place.endswith(digest.hexdigest()):
            self._lacks(place, file, "carry-attachment-altered")

    def _lacks(self, place: str, file: Place, code: str, **details: object) -> None:
        for id in self._users.get(place) or [file.id or ""]:
            self._result.incomplete.append(Problem(code, id=id, title=self._titles.get(id), path=file.path, **details))


def _mask(result: Exported, hide: Callable[[str | None], str | None]) -> None:
    """The report repeats no secret."""
    for session in result.sessions:
        session.title = hide(session.title)
    for file in result.scratch:
        file.path = hide(file.path) or ""
    for problem in (*result.incomplete, *result.uncleaned, *result.remarks):
        for key in ("title", "path", "cause"):
            if isinstance(text := problem.details.get(key), str):
                problem.details[key] = hide(text)
