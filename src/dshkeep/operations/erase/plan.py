"""Planning an erase: which files hold the string, and what stands in the way of cleaning each. This only reads."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct

from dshkeep import jsonio
from dshkeep.dsh.edit.erase import Eraser, Terms
from dshkeep.dsh.edit.needle import MOST_CONTEXTS, Needle
from dshkeep.dsh.lock import live_ids
from dshkeep.dsh.profile.configuration import ATTACHMENTS, SESSIONS
from dshkeep.dsh.session import SQLITE, Session
from dshkeep.dsh.stores import unknown_version
from dshkeep.engine.absence import are_attachments_unseen
from dshkeep.engine.readings import Readings
from dshkeep.engine.recovery import held_up
from dshkeep.engine.scratch import record_path, scratches
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.erase.files import Held, examine
from dshkeep.operations.erase.uploads import Upload, stored_as, uploads_holding
from dshkeep.operations.inventory.attached import Attached
from dshkeep.operations.inventory.places import (
    ITEMS,
    JSON,
    LOG,
    PACKED,
    Place,
    catalogs_elsewhere,
    places,
    sessions_elsewhere,
)
from dshkeep.operations.inventory.temp import TempFiles

USERS_OWN = ("scratch", "upload")
"""The kinds of place that a user would not think of as DSH's records."""
_REACHED = ("stray-log", "other-sessions")
"""Remarks on logs that the catalog does not list, but that an erase reads."""


class Holder(Struct):
    """With no `matches`, the file only follows a cleaned upload to its new hash."""

    kind: str
    path: str
    id: str | None
    title: str | None
    matches: int


class ErasePlan(Struct):
    terms: Terms
    everywhere: list[Place]
    changes: dict[Place, Held]
    uploads: list[Upload]
    citers: dict[str, list[Place]]
    """By the hash of an upload."""
    unseen_logs: list[str]
    """Where logs lie, or may, that cannot be read through. They may cite any upload."""
    obstacles: list[tuple[str, Problem]]
    """By path. Unlike `hits` and `contexts`, these are not masked yet."""
    hits: list[Holder]
    contexts: list[str]
    """What stands around the matches, if the string is ordinary enough to be there by chance."""

    @property
    def matches(self) -> int:
        return sum(hit.matches for hit in self.hits)

    @property
    def unreached(self) -> list[Problem]:
        return reported(self.terms.needle, self.obstacles)

    @property
    def digest(self) -> str:
        """Of what the user is shown, so it tells nothing of the string. DSH writes a log's cache a while after it."""
        in_logs = {hit.id for hit in self.hits if hit.kind == "log"}
        shown = [(hit.path, hit.matches) for hit in self.hits if hit.kind != "cache" or hit.id not in in_logs]
        return hashlib.sha256(jsonio.encode([sorted(shown), self.contexts])).hexdigest()[:32]


class Planner:
    """Of the files that it has looked at for an earlier plan, it reads only those that have changed."""

    def __init__(self, store: Store, needle: Needle) -> None:
        self._store, self._needle = store, needle
        self._readings: dict[object, Readings[Place, Held]] = {}

    def _read(self, stage: str, terms: Terms, files: Iterable[Place]) -> dict[str, Held]:
        fresh = Readings(partial(examine, terms), Held, lasts=lambda held: not held.cause)
        readings = self._readings.setdefault((stage, terms.uploads, terms.holders), fresh)
        return readings.of({place.path: place for place in files}, self._store.progress)

    def plan(self) -> ErasePlan:
        store, needle, tell = self._store, self._needle, self._store.tell
        with store.telling(
            lambda remark: None if remark.code in _REACHED or _is_unreached(store, remark) else tell(remark)
        ):
            everywhere = places(store)
        # Uploads first, so that the logs can be read once, for the string and for their hashes.
        stored = {place for place in everywhere if stored_as(store, place)}
        others = [place for place in everywhere if place not in stored]
        seen = self._read("uploads", Terms(needle), stored)
        uploads = uploads_holding(store, needle, stored, seen)
        terms = Terms(needle, tuple((each.sha256, each.cleaned) for each in uploads))
        seen |= self._read("all", terms, others)
        holders = frozenset(each.id for each in others if each.id and each.form == LOG and seen[each.path].matches)
        terms = Terms(needle, terms.uploads, holders)
        seen |= self._read("previews", terms, (each for each in others if holders and _has_previews(each, holders)))
        if any(held.in_structure for held in seen.values()):
            raise Problem("erase-in-structure")
        if len(contexts := {each for held in seen.values() for each in held.contexts}) > MOST_CONTEXTS:
            raise Problem("erase-too-common")

        guard, changes = Guard(store), {}
        obstacles = [(str(each.details["path"]), each) for each in store.catalog.remarks if _is_unreached(store, each)]
        obstacles += _unseen_scratch(store)
        if any(held.has_uploads for held in seen.values()) and not stored:
            obstacles += _unseen_uploads(store)
        for place in everywhere:
            if (held := seen[place.path]).cause or (held.changes and place not in stored):
                if problem := _unfit(place, held) or guard.obstacle(place):
                    obstacles.append((place.path, problem))
                else:
                    changes[place] = held
        citers = {it.sha256: [each for each in others if it.sha256 in seen[each.path].cited] for it in uploads}
        for upload in (each for each in uploads if each.is_binary):
            obstacles += [(place.path, _binary_upload(upload, place, citers[upload.sha256])) for place in upload.files]
        uploads = [
            each
            for each in uploads
            if not each.is_binary or any(needle.spans(name or "") for name in each.files.values())
        ]
        hits = [self._hit(it.place, it.matches, citers[it.sha256]) for it in uploads if not it.is_binary]
        hits += [self._hit(place, held.matches) for place, held in changes.items()]
        hits.sort(key=lambda hit: hit.kind not in USERS_OWN)
        unseen = _unseen_logs(store, (each for each in others if seen[each.path].cause)) if uploads else []
        return ErasePlan(terms, everywhere, changes, uploads, citers, unseen, obstacles, hits, sorted(contexts))

    def _hit(self, place: Place, matches: int, citers: Sequence[Place] = ()) -> Holder:
        owner = next((each for each in citers if each.id), place)
        title = owner.title and self._needle.erase(owner.title, is_preview=True)[0]
        return Holder(place.kind, self._needle.erase(place.path)[0], owner.id, title, matches)


def _is_unreached(store: Store, remark: Problem) -> bool:
    return remark in store.catalog.remarks and remark.code not in ("link-not-followed", *_REACHED)


def _unseen_logs(store: Store, unreadable: Iterable[Place]) -> list[str]:
    remarks = [*store.catalog.remarks, *(each for it in catalogs_elsewhere(store.home) for each in it.remarks)]
    hiding = (each for each in remarks if each.code not in (*_REACHED, "other-attachments"))
    paths = [str(each.details["path"]) for each in hiding if each.details.get("root", SESSIONS) == SESSIONS]
    # A folder that cannot be listed may hold the string too.
    return paths + [each.path for each in unreadable if each.form == LOG or each.kind in ("log", "trash")]


def _has_previews(place: Place, holders: frozenset[str]) -> bool:
    return place.form == ITEMS or place.kind == "store" or (place.form in (LOG, JSON) and place.id in holders)


def _unseen_scratch(store: Store) -> list[tuple[str, Problem]]:
    found = []
    for id, record in scratches(store.home).items():
        if record.is_unseen:
            title = session.title if (session := store.catalog.by_id.get(id)) else None
            details = {"id": id, "title": title, "path": record.folder, "record": str(record_path(store.home, record))}
            found.append((record.folder, Problem("erase-scratch-unseen", **details)))
    return found


def _unseen_uploads(store: Store) -> list[tuple[str, Problem]]:
    """For a home whose logs cite uploads, of which none was found."""
    folder = str(store.home.root / ATTACHMENTS)
    is_explained = store.catalog.doubt(ATTACHMENTS) or store.home.other_attachments
    is_unseen = not is_explained and are_attachments_unseen(store.home)
    return [(folder, Problem("erase-unseen", path=folder))] if is_unseen else []


def left_in(place: Place, **details: object) -> Problem:
    """That a file holds the string and stays, with the next step that suits its kind."""
    if place.item:
        code = "erase-left-in-trash"
    elif place.kind in ("scratch", "spill"):
        code = "erase-left-in-file" if place.id else "erase-left-in-temp"
    else:
        code = "erase-left" if place.folder else "erase-foreign"
    return Problem(code, id=place.id, title=place.title, path=place.path, item=place.item, **details)


def left_in_image(store: Store, path: str) -> Problem | None:
    """If the file is a stored image that a session has."""
    if Path(path).parent.parent != store.home.root / "attachments/v1/objects":
        return None
    image = Attached(store, TempFiles(store)).info(Path(path).name)
    if image.use not in ("own", "shared"):
        return None
    return Problem("erase-image", id=image.session, title=image.title, name=image.name, path=path)


def _unfit(place: Place, held: Held) -> Problem | None:
    """Why the file itself cannot be edited."""
    if held.cause:
        code = "erase-unreadable-in-trash" if place.item else "erase-unreadable"
        return Problem(code, id=place.id, title=place.title, path=place.path, item=place.item, cause=held.cause)
    if place.kind == "store" and (unknown := unknown_version(Path(place.path))):
        return unknown
    return left_in(place) if place.kind == "foreign" or place.form == PACKED or held.is_binary else None


def _binary_upload(upload: Upload, place: Place, citers: Sequence[Place]) -> Problem:
    if place.item:
        return left_in(place)
    sessions = list(dict.fromkeys(each.id for each in citers if each.id))
    if not sessions:
        return Problem("erase-foreign", path=place.path)
    title = next(each.title for each in citers if each.id)
    about = {"path": upload.place.path, "name": upload.files[upload.place], "sessions": sessions}
    return Problem("erase-upload", id=sessions[0], title=title, **about)


class Guard:
    """Who else may be writing a file now."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unfinished = {
            id: operation.id
            for operation in store.journal.unfinished([])
            for id in held_up(store, operation)
            if operation.verb != "erase"
        }
        self.sessions = {each.folder: each for each in (*sessions_elsewhere(store.home), *store.catalog.sessions)}
        self._by_id = {each.id: each for each in self.sessions.values()} | store.catalog.by_id

    def session_of(self, place: Place) -> Session | None:
        """The session whose lock we need to change the file."""
        if place.folder:
            return self.sessions.get(place.folder)
        return self._by_id.get(place.id or "") if place.kind == "cache" else None

    def obstacle(self, place: Place) -> Problem | None:
        if operation := self._unfinished.get(place.id or ""):
            return Problem("erase-after-unfinished", id=place.id, title=place.title, operation=operation)
        if session := self.session_of(place):
            if (root := Path(session.folder).parents[1]) in self._store.home.other_sessions:
                return Problem("erase-in-other-root", id=session.id, title=session.title, root=str(root))
            if session.problem == SQLITE:
                return Problem("erase-beside-sqlite", path=place.path)
            return session.refusal or self._store.hosts.edit_refusal(session)
        if place.kind not in ("spill", "scratch"):
            return None
        # A command goes on writing into the file that it opened, and no log cites its output until it has ended.
        owner = self._by_id.get(place.id or "")
        family = {each.id for each in self._store.catalog.with_subagents(owner)} if owner else {place.id}
        return next((problem for id, problem in self._at_work.items() if not place.id or id in family), None)

    @cached_property
    def _at_work(self) -> dict[str, Problem]:
        hosts = self._store.hosts
        live, residents = live_ids(list(self.sessions.values())), hosts.residents()
        ids = [id for id in sorted(live) if id not in residents or residents[id].work]
        return {id: problem for id in ids if (problem := hosts.edit_refusal(self._by_id[id]))}


def reported(needle: Needle, obstacles: Iterable[tuple[str, Problem]]) -> list[Problem]:
    """Each problem once. One that is about a session or an upload gains the `paths` that it stands for."""
    paths: dict[str, tuple[Problem, dict[str, None]]] = {}
    for path, problem in obstacles:
        paths.setdefault(repr(problem), (problem, {}))[1][path] = None
    return [
        masked(
            needle,
            problem
            if [problem.details.get("path")] == list(each)
            else Problem(problem.code, **problem.details, paths=list(each)),
        )
        for problem, each in paths.values()
    ]


def masked(needle: Needle, problem: Problem) -> Problem:
    """A title, a path or the label of a job may be the very place where the string is."""
    plain = {key: value for key, value in problem.details.items() if not isinstance(value, Problem)}
    causes = {key: masked(needle, value) for key, value in problem.details.items() if isinstance(value, Problem)}
    plain = json.loads(json.dumps(plain, default=lambda each: getattr(each, "kind", None) and {"kind": each.kind}))
    eraser = Eraser(Terms(needle))
    details = {key: eraser.value(value, is_content=True, is_preview=key == "title") for key, value in plain.items()}
    return Problem(problem.code, **details, **causes)
