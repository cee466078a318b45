"""What a profile's patch file, and after it the home's, say about where DSH keeps things."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dshkeep.dsh.home import absolute
from dshkeep.dsh.profile.expression import Expression

SESSIONS, STORAGES, SPILLS, ATTACHMENTS = "sessions", "storages", "spills", "attachments"
_PATCH = "cordis.patch.yml"
# The package of each row that has a folder, by the id that DSH's own bundles give the row.
_PACKAGES = {
    "session-persistence-jsonl": "session-persistence-jsonl",
    "session-persistence-sqlite": "session-persistence-sqlite",
    "sessions": "session-persistence-jsonl",
    "storage-json": "storage-json",
    "spill-local": "spill-local",
    "attachment-local": "attachment-local",
}
_FOLDERS = {
    "session-persistence-jsonl": (SESSIONS, "root"),
    "session-persistence-sqlite": (SESSIONS, "root"),
    "storage-json": (STORAGES, "root"),
    "spill-local": (SPILLS, "root"),
    "attachment-local": (ATTACHMENTS, "dshHome"),
}
_MENTIONS_FOLDER = rb"""\b(?:root|dshHome)["']?\s*:"""
_IN_HOME = r"""dshHomePath\(((?:\s*(?:'[^'\\]*'|"[^"\\]*")\s*,?)*)\)"""


def profile_names(root: Path) -> list[str]:
    try:
        return sorted(name for name in os.listdir(root / "profiles") if (root / "profiles" / name / _PATCH).exists())
    except OSError:
        return []


def configured_folders(root: Path, profile: str) -> dict[str, Path | None]:
    """The folders that the patch files set. None for one that depends on how DSH is started."""
    try:
        rows = patched_rows(root, profile, _MENTIONS_FOLDER)
    except ValueError:
        return {SESSIONS: None, STORAGES: None}
    found = {}
    for id, row in rows.items():
        package = str(row.get("name", _PACKAGES.get(id))).removeprefix("@deepseek-ai/dsh-")
        if package in _FOLDERS and row.get("disabled") is not True and isinstance(config := row.get("config"), dict):
            kind, key = _FOLDERS[package]
            if config.get(key):
                found[kind] = _folder(root, kind, config[key])
    return found


def _folder(root: Path, kind: str, value: object) -> Path | None:
    if isinstance(value, Expression) and (call := re.fullmatch(_IN_HOME, value.source.strip())):
        value = os.sep.join([str(root), *(text[1:-1] for text in re.findall(r"""'[^']*'|"[^"]*\"""", call[1]))])
    if not isinstance(value, str):
        return None
    if kind == ATTACHMENTS:  # That setting names a home, and is the only one in which DSH expands `~`.
        value = os.path.join(os.path.expanduser(value), ATTACHMENTS)
    # A relative path starts from wherever DSH was started.
    return absolute(value) if os.path.isabs(value) else None


def patched_rows(root: Path, profile: str, mention: bytes) -> dict[str, dict[str, Any]]:
    """The rows by id, or none unless a file matches `mention`: loading YAML takes as long as a short command.

    Raises ValueError if such a file cannot be parsed.
    """
    texts = list(_texts(root / "profiles" / profile / _PATCH, root / _PATCH))
    if not any(re.search(mention, text) for text in texts):
        return {}
    from dshkeep.dsh.profile.patch_file import read_rows

    rows: dict[str, dict[str, Any]] = {}
    for text in texts:
        try:
            patches = read_rows(text)
        except ValueError:
            if re.search(mention, text):
                raise
        else:
            for row in _flattened(patches):
                rows.setdefault(str(row.get("id", len(rows))), {}).update(row)  # A later `config` replaces it whole.
    return rows


def _texts(*paths: Path) -> Iterator[bytes]:
    for path in paths:
        try:
            yield path.read_bytes()
        except OSError:
            continue


def _flattened(patches: object) -> Iterator[dict[str, Any]]:
    if not isinstance(patches, list):
        return
    for patch in patches:
        if isinstance(patch, dict):
            yield from _flattened(patch["insert"]) if "insert" in patch else (patch, *_flattened(patch.get("config")))
