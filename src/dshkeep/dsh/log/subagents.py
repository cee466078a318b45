"""The `subagent/catalog` rows by which a parent lists its subagents. DSH has no row that takes one off."""

from __future__ import annotations

from io import FileIO
from typing import Any

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rewrite import filler
from dshkeep.dsh.log.rows import Json, Row, envelopes_backwards, rows_of_type
from dshkeep.dsh.log.rules import FILLER
from dshkeep.jsonio import as_node_writes

LISTED, UNLISTED = "subagent/catalog", FILLER + "subagent"
_CACHE_CHUNK = 64


class Listing:
    """A parent's own catalog rows and our fillers for them, by child."""

    def __init__(self, log_path: str) -> None:
        self.count = 0
        rows: list[Row] = []
        with FileIO(log_path) as log:
            for chunk in frames.chunks(log):
                rows += [row for kind in (LISTED, UNLISTED, "session/end-seed") for row in rows_of_type(chunk, kind)]
                self.count = next((row.seq + 1 for row in envelopes_backwards(chunk)), self.count)
        inherited = max((row.seq for row in rows if row.data.get("inherited")), default=-1)
        own = sorted((row for row in rows if row.seq > inherited and "childId" in row.data), key=lambda row: row.seq)
        self.rows = {row.data["childId"]: row for row in own}

    def entry(self, child: str) -> Json | None:
        row = self.rows.get(child)
        return row.data if row and row.type == LISTED else None

    def set(self, child: str, entry: Json | None) -> dict[int, bytes]:
        """The changed row, if any, that lists the child with `entry`, or with None unlists it."""
        row = self.rows.get(child)
        if row is None or (row.type == LISTED) == (entry is not None):
            return {}
        if entry is None:
            row.type = UNLISTED
            return {row.seq: filler("subagent", row.seq, row.time, childId=child)}
        row.type, row.data = LISTED, entry
        return {row.seq: as_node_writes({"type": LISTED, "seq": row.seq, "time": row.time, "data": entry})}

    def correct_cache(self, rows: dict[str, Any]) -> None:
        if cached := rows.get("subagentCatalog"):
            values = [row.data for row in self.rows.values() if row.type == LISTED and row.seq <= cached["seq"]]
            if len(values) > _CACHE_CHUNK:
                del rows["subagentCatalog"]  # DSH works the list out again from the log when it needs it.
            elif values:
                cached["val"]["head"] = {"values": values}
            else:
                cached["val"].pop("head", None)
