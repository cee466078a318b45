"""Which folders a home's DSH uses: by the running host, else the profile, else the plugin's last record."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from dshkeep.dsh.home import Home, absolute, find_home, usual_roots
from dshkeep.dsh.profile.configuration import ATTACHMENTS, SESSIONS, SPILLS, STORAGES, configured_folders, profile_names
from dshkeep.engine import absence
from dshkeep.engine.hosts.adapter import Roots, connect
from dshkeep.engine.hosts.sightings import Sighting, sightings

_PREFERRED = ("web", "desktop")


class _Profile(NamedTuple):
    name: str
    folders: dict[str, list[Path]]
    """By kind, the likeliest first."""
    unknown: list[str]
    """The kinds of folder that it sets in a way that only DSH can work out."""


def open_home(
    root: str | None = None,
    sessions: str | None = None,
    storages: str | None = None,
    *,
    host: Roots | None = None,
    may_be_new: bool = False,
) -> Home:
    """`sessions` and `storages` are what the user typed, and `host` is the DSH that asks."""
    typed = find_home(root, sessions, storages, may_be_new=may_be_new)
    plain = typed._replace(sessions=typed.root / SESSIONS, storages=typed.root / STORAGES)
    if (plain.state / "carried.json").exists() and not (plain.root / "profiles").is_dir() and host is None:
        # No DSH has run on this backup or export, so what the temp folder holds of its sessions is the original's.
        plain = plain._replace(temp=plain.state / "no-temp")
    home = _as_dsh_has_it(plain, host)
    for kind, given, folder in ((SESSIONS, sessions, typed.sessions), (STORAGES, storages, typed.storages)):
        if given and not _is_among(folder, (home.sessions, *home.other_sessions) if kind == SESSIONS else ()):
            absence.require_dsh_folder(home, kind, folder)
    logs = typed.sessions if sessions else home.sessions
    return home._replace(
        sessions=logs,
        storages=typed.storages if storages else home.storages,
        other_sessions=_others((home.sessions, *home.other_sessions), logs),
        unknown_roots=tuple(
            (profile, kind)
            for profile, kind in home.unknown_roots
            if not {SESSIONS: sessions, STORAGES: storages}.get(kind)
        ),
    )


def _as_dsh_has_it(plain: Home, host: Roots | None) -> Home:
    seen = sightings(plain)
    profiles = _profiles(plain, seen)
    if host is None and not any(profile.unknown or _unusual(plain, profile) for profile in profiles):
        return plain
    host = host or _running(plain) or Roots(str(plain.root))
    named = {kind: [path for each in profiles for path in each.folders[kind]] for kind in profiles[0].folders}
    borrowed = _borrowed(plain, seen, [path for paths in named.values() for path in paths])

    def in_use(kind: str, told: str | None) -> Path:
        own = (path for path in profiles[0].folders[kind] if path not in borrowed)
        return absolute(told) if told else next(own, plain.root / kind)

    logs = in_use(SESSIONS, host.sessions)
    return plain._replace(
        sessions=logs,
        storages=in_use(STORAGES, host.storages),
        spills=tuple(path for path in dict.fromkeys(named[SPILLS]) if path not in borrowed),
        other_sessions=_others([*named[SESSIONS], plain.sessions], logs),
        other_attachments=_others(named[ATTACHMENTS], plain.root / ATTACHMENTS),
        unknown_roots=tuple((profile.name, kind) for profile in profiles for kind in profile.unknown),
    )


def _unusual(plain: Home, profile: _Profile) -> bool:
    return any(path != plain.root / kind or kind == SPILLS for kind, paths in profile.folders.items() for path in paths)


def ranked_profiles(home: Home, also: Iterable[str] = ()) -> list[str]:
    """The one that the command line follows comes first. A home with no profile yet gets the web profile."""
    names = {*profile_names(home.root), *also}
    return [*(name for name in _PREFERRED if name in names), *sorted(names.difference(_PREFERRED))] or [_PREFERRED[0]]


def _profiles(plain: Home, seen: list[Sighting]) -> list[_Profile]:
    by_name = {each.profile: each for each in seen}
    return [_profile(plain, name, by_name.get(name)) for name in ranked_profiles(plain, by_name)]


def _profile(plain: Home, name: str, seen: Sighting | None) -> _Profile:
    configured, profile = configured_folders(plain.root, name), _Profile(name, {}, [])
    for kind in (SESSIONS, STORAGES, SPILLS, ATTACHMENTS):
        usual = None if kind == SPILLS else plain.root / kind
        recorded = _recorded(plain, seen, kind) if seen else None
        if kind in configured:
            folders = [configured[kind], recorded]
            profile.unknown.extend([] if any(folders) else [kind])
        elif recorded and usual and not os.path.lexists(recorded) and absence.is_dsh_folder(kind, usual):
            folders = [usual, recorded]  # The setting has been taken back, and the files with it.
        else:
            folders = [recorded or usual]
        profile.folders[kind] = list(filter(None, folders))
    return profile


def _recorded(plain: Home, seen: Sighting, kind: str) -> Path | None:
    """The folder that the plugin last saw. One inside the home is taken to have been moved or copied with it."""
    if not (text := getattr(seen, kind, None)):
        return None
    return plain.root / path.relative_to(seen.home) if (path := Path(text)).is_relative_to(seen.home) else path


def _borrowed(plain: Home, seen: list[Sighting], paths: list[Path]) -> set[Path]:
    """Those of `paths` that a copy of a home names only because its original does."""
    if not (outside := [path for path in paths if not path.is_relative_to(plain.root)]):
        return set()
    recorded = (Path(each.home) for each in seen if os.path.isdir(each.home))
    theirs = list(originals := _others([*recorded, *usual_roots(plain)], plain.root))
    for original in (plain._replace(root=root) for root in originals):
        for profile in _profiles(original, sightings(original)):
            theirs += [path for paths in profile.folders.values() for path in paths]
    return {path for path in outside if any(_real(path).is_relative_to(_real(their)) for their in theirs)}


def _running(plain: Home) -> Roots | None:
    adapters = list(connect(plain))
    for adapter in adapters:
        adapter.close()
    by_profile = {adapter.hello.profile or "": adapter.hello.roots for adapter in adapters}
    return next((by_profile[name] for name in ranked_profiles(plain, by_profile) if name in by_profile), None)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_among(path: Path, paths: Iterable[Path]) -> bool:
    return _real(path) in map(_real, paths)


def _others(paths: Iterable[Path], but: Path) -> tuple[Path, ...]:
    return tuple({_real(path): path for path in paths if path != but and _real(path) != _real(but)}.values())
