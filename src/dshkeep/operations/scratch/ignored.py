"""Which of a session's files git would ignore, once they were in the project."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath


def ignored_among(paths: Sequence[str], project: Path, scratch_folder: Path) -> set[str]:
    """By the project's rules or by a `.gitignore` that the session wrote. Without git, nothing is ignored."""
    if not paths or not shutil.which("git"):
        return set()
    is_repository = any((folder / ".git").exists() for folder in (project, *project.parents))
    ignored = _matching(project, paths) if is_repository else set()
    folders = {folder for path in paths for folder in PurePosixPath(path).parents}
    for root in (project, scratch_folder):
        if any((root / folder / ".gitignore").is_file() for folder in folders):
            # Git reads no rules without a repository. An empty one also keeps it from any that the session made.
            with tempfile.TemporaryDirectory() as empty:
                _git(Path(empty), "init", "--bare", "--template=")
                ignored |= _matching(root, paths, f"--git-dir={empty}", "--work-tree=.")
    return ignored - _git(project, "ls-files", "-z") if ignored and is_repository else ignored


def _matching(root: Path, paths: Sequence[str], *options: str) -> set[str]:
    # Git gives up at a path that leads through a link, and takes a leading colon for an option.
    root = root.resolve()
    folders = {os.path.dirname(path) for path in paths}
    real = {folder for folder in folders if Path(os.path.realpath(root / folder)) == root / folder}
    asked = [f"./{path}" for path in paths if os.path.dirname(path) in real]
    found = _git(root, *options, "check-ignore", "--no-index", "--stdin", "-z", names=asked)
    return {name.removeprefix("./") for name in found}


def _git(folder: Path, *arguments: str, names: Sequence[str] = ()) -> set[str]:
    done = subprocess.run(
        ["git", "-C", folder, "-c", "core.fsmonitor=false", *arguments],
        input=b"".join(os.fsencode(name) + b"\0" for name in names),
        # Inside a git hook, these would point at another repository.
        env={name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")},
        capture_output=True,
        check=False,
    )
    return {os.fsdecode(name) for name in done.stdout.split(b"\0") if name}
