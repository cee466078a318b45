"""The plugin's settings, which also hold for the command line, and while DSH is not running."""

from __future__ import annotations

from contextlib import suppress

import msgspec

from dshkeep.dsh.profile.configuration import patched_rows
from dshkeep.engine.hosts.adapter import Settings
from dshkeep.engine.roots import ranked_profiles
from dshkeep.engine.store import Store

_ROW = "dshkeep"


def settings_for_deleting(store: Store) -> Settings:
    if store.settings or store.hosts.managed:
        return store.settings or store.hosts.settings()
    with suppress(ValueError):  # DSH would not start with such a file.
        rows = patched_rows(store.home.root, ranked_profiles(store.home)[0], rb"clean(?:Workspace|Projection)")
        config = msgspec.convert(rows.get(_ROW, {}).get("config") or {}, dict[str, object])
        # Only the two that deleting needs: another may be blank, or an expression that only DSH can evaluate.
        return msgspec.convert({key: config[key] for key in config if key.startswith("clean")}, Settings, strict=False)
    return Settings()
