"""Putting a source's logs in a home with `arrival` alone, without the rest of an import."""

import shutil

from dshkeep.operations.carry import arrival, sources


def bring(store, source, **asked):
    """The arrivals, by their ids here."""
    with sources.opened(store, source) as theirs:
        found = [arrival.examine(arrival.Fit(each.log_path, **asked)) for each in theirs.catalog.sessions]
        store.home.caches.mkdir(parents=True, exist_ok=True)
        for each in found:
            assert each.fault is None
            store.disk.write(each.path_in(store.home), arrival.fitted(each))
            store.home.cache_of(each.header["id"]).write_text(each.cache, "utf-8")
        if (stored := theirs.home.root / "attachments").exists():
            shutil.copytree(stored, store.home.root / "attachments", dirs_exist_ok=True)
    return {each.header["id"]: each for each in found}
