"""Likely keys and tokens in a whole home. Only `values_of`, `secrets_in` and `in_rows` ever hand out a value."""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import FileIO

from msgspec import Struct

from dshkeep import quickbytes
from dshkeep.dsh import transcripts
from dshkeep.dsh.log import frames
from dshkeep.engine.check.sweep import plain_blocks
from dshkeep.engine.parallel import map_in_processes
from dshkeep.engine.store import Store
from dshkeep.errors import Problem
from dshkeep.operations.inventory.places import LOG, PACKED, Place, places
from dshkeep.operations.secrets.rules import AHEAD, ASSIGNED_PASSWORD, BEHIND, PASSWORD, PRIVATE_KEY, Candidate, matches

_BLOCK = 1 << 20
_PLACES_PER_PROCESS = 50
_PIECE = 8
_ID = re.compile(r"[0-9a-f]{8}")
_SEAM = re.compile(transcripts.SEAM.encode())
UNFINISHED_URL = re.compile(r"(://[^\s/:@]*:)[^\s/@]+$")


class Where(Struct, frozen=True):
    """`path` is given for a place that belongs to no session."""

    kind: str
    id: str | None
    title: str | None
    path: str | None


class Finding(Struct):
    id: str
    rule: str
    masked: str
    count: int
    where: list[Where]


class _Scanned(Struct):
    place: int
    found: list[tuple[Candidate, int]]
    failure: str | None = None


class _Secret(Struct):
    rule: str
    counts: Counter[Place]
    may_be_cut: bool = True


def find_secrets(store: Store, tell: Callable[[Problem], None] | None = None) -> list[Finding]:
    """The most widespread first. `tell` hears of each file that could not be read through."""
    return list(secrets_in(store, places(store), tell or store.tell).values())


def secrets_in(store: Store, files: Sequence[Place], tell: Callable[[Problem], None]) -> dict[str, Finding]:
    """The same for these files, by value."""
    secrets = _secrets(store, files, tell)
    hide = hider(secrets)
    findings = {}
    for value, secret in secrets.items():
        where = (Where(at.kind, at.id, hide(at.title), None if at.id else hide(at.path)) for at in secret.counts)
        masked = _masked(secret.rule, value)
        findings[value] = Finding(_id(value), secret.rule, masked, secret.counts.total(), list(dict.fromkeys(where)))
    return dict(sorted(findings.items(), key=lambda each: (-each[1].count, each[1].id)))


def values_of(store: Store, ids: Sequence[str]) -> list[str]:
    """Findings are not stored anywhere, so this scans again."""
    if not all(map(_ID.fullmatch, ids)):  # It may be the key itself, given by mistake, so it is not repeated.
        raise Problem("bad-finding")
    values = [value for value in _secrets(store, places(store), lambda problem: None) if _id(value) in ids]
    if unknown := sorted(set(ids) - set(map(_id, values))):
        raise Problem("unknown-finding", findings=unknown)
    return sorted(values, key=lambda value: ids.index(_id(value)))


def _id(value: str) -> str:
    return hashlib.sha256(value.encode()).hexdigest()[:8]


def _masked(rule: str, value: str) -> str:
    if rule in (PASSWORD, ASSIGNED_PASSWORD, PRIVATE_KEY):
        return "********"
    shown = min(4, len(value) // 8)
    return f"{value[:4]}****{value[-shown:]}"


def _secrets(store: Store, everywhere: Sequence[Place], tell: Callable[[Problem], None]) -> dict[str, _Secret]:
    jobs = [(number, place.path, place.form) for number, place in enumerate(everywhere)]
    secrets: dict[str, _Secret] = {}
    for scanned in map_in_processes(_scan, jobs, _Scanned, _PLACES_PER_PROCESS, progress=store.progress):
        place = everywhere[scanned.place]
        if scanned.failure:
            tell(Problem("secrets-unreadable", path=place.path, cause=scanned.failure))
        for match, count in scanned.found:
            secret = secrets.setdefault(match.value, _Secret(match.rule, Counter()))
            secret.counts[place] += count
            secret.may_be_cut &= match.may_be_cut
    return _with_pieces_joined(secrets)


def _with_pieces_joined(secrets: dict[str, _Secret]) -> dict[str, _Secret]:
    """The start of a key, where a title or a preview cut it off, counts as that key."""
    values = sorted(secrets)
    for value in values:
        after = bisect_right(values, value)
        if secrets[value].may_be_cut and after < len(values) and values[after].startswith(value):
            secrets[values[after]].counts += secrets.pop(value).counts
    return secrets


def hider(values: Iterable[str]) -> Callable[[str | None], str | None]:
    """A title is often the first prompt, with the key or a piece of it."""
    starts = defaultdict(list)
    for value in values:
        for line in value.splitlines():
            starts[line[:_PIECE]].append(line)

    def hide(text: str | None) -> str | None:
        if not text:
            return text
        shown, at = [], 0
        while at < len(text):
            lines = starts.get(text[at : at + _PIECE], ())
            length = max((shared_length(line, text[at:]) for line in lines), default=0)
            shown.append("****" if length else text[at])
            at += length or 1
        return UNFINISHED_URL.sub(r"\1****", "".join(shown))

    return hide


def shared_length(one: str, other: str) -> int:
    shortest = min(len(one), len(other))
    return next((at for at in range(shortest) if one[at] != other[at]), shortest)


def _scan(job: tuple[int, str, str]) -> _Scanned:
    number, path, form = job
    found: Counter[Candidate] = Counter()
    failure = None
    try:
        for match in {LOG: _in_log, PACKED: _in_packed}.get(form, _in_file)(path):
            found[match] += 1
    except FileNotFoundError:
        pass  # Deleted since it was listed.
    except OSError as error:
        failure = error.strerror or type(error).__name__
    except frames.DamagedLog as error:
        failure = str(error)
    return _Scanned(number, list(found.items()), failure)


def _has_seams(data: bytes) -> bool:
    return any(quickbytes.contains(data, marker) for marker in transcripts.MARKERS)


def in_rows(chunk: bytes) -> Iterator[Candidate]:
    return matches(_SEAM.sub(b"", chunk) if _has_seams(chunk) else chunk)


def _in_log(path: str) -> Iterator[Candidate]:
    with FileIO(path) as log:
        for chunk in frames.chunks(log):
            yield from in_rows(chunk)


def _in_packed(path: str) -> set[Candidate]:
    return {match for block in plain_blocks(path) for match in matches(block)}


def _joined_blocks(path: str) -> Iterator[bytes]:
    with open(path, "rb") as file:
        has_seams = False
        while block := file.read(_BLOCK):
            has_seams = has_seams or _has_seams(block)
            # A spilled transcript is cut into quoted pieces. This ends a block between two, so that they can be joined.
            yield _SEAM.sub(b"", block + file.readline(_BLOCK) + file.read(1)) if has_seams else block


def _in_file(path: str) -> Iterator[Candidate]:
    held, start = b"", 0
    for block in _joined_blocks(path):
        held += block
        if (end := len(held) - AHEAD) > start + BEHIND:
            yield from matches(held, start, end)
            held, start = held[end - BEHIND :], BEHIND
    yield from matches(held, start)
