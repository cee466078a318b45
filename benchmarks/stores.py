"""The stores that the tour visits: homes of three sizes, and three that are extreme in one way each."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from rig import bighome, furnishing, logs, longlog
from rig.model import Json
from rig.site import Site

SIZES = (100, 1000, 10_000)
Maker = Callable[[Site], list[Json]]


def plain_home_of(sessions: int, seed: int) -> tuple[str, Maker]:
    """Text alone."""
    return f"{sessions}-{seed}", lambda site: bighome.make(site, sessions, seed)


def home_of(sessions: int, seed: int) -> tuple[str, Maker]:
    """The plain home, with attachments, forks, spilled output and schedules."""

    def make(site: Site) -> list[Json]:
        plain, made = cached(site.root.parent, *plain_home_of(sessions, seed))
        shutil.copytree(plain.home, site.home, ignore=shutil.ignore_patterns("dshkeep"))
        return furnishing.furnish(site, made, seed)

    return f"{sessions}-{seed}-furnished", make


def stores(seed: int) -> dict[str, tuple[str, Maker]]:
    """By name: its folder in the cache, and what makes it."""
    return {str(size): home_of(size, seed) for size in SIZES} | {
        "1GB": ("1GB", lambda site: _header_of(longlog.make(site, plain_bytes=10**9, file_size=40_000))),
        "frames": ("frames", lambda site: _header_of(longlog.make(site, frames=115_000))),
        "family": (f"family-{seed}", lambda site: bighome.make_family(site, 500, seed)),
    }


def _header_of(log: Path) -> list[Json]:
    return [json.loads(next(logs.blocks(log)).partition(b"\n")[0]) | {"bytes": log.stat().st_size}]


def cached(cache: Path, folder: str, make: Maker) -> tuple[Site, list[Json]]:
    """The store, and the header of each of its sessions."""
    site = Site(cache.resolve() / folder)
    if not (truth := site.root / "truth.json").exists():
        print(f"Generating {site.root} (once)...", flush=True)
        shutil.rmtree(site.root, ignore_errors=True)  # Left by an interrupted run.
        truth.write_text(json.dumps(make(site)))
        os.sync()
    return site, json.loads(truth.read_bytes())
