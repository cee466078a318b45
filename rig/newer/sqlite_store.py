"""A look-alike of the SQLite session store: its files and markers are DSH's, its tables are simplified."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from rig import logs

_SCHEMA = """
PRAGMA application_id = 0x44535043;
PRAGMA user_version = 3;
PRAGMA journal_mode = WAL;
CREATE TABLE sessions (session_key INTEGER PRIMARY KEY, session_id TEXT UNIQUE, header TEXT);
CREATE TABLE events (event_no INTEGER PRIMARY KEY, segment_id INTEGER, seq INTEGER, type TEXT, data TEXT);
"""


def add(home: Path, *, born: str, imported: str) -> Path:
    """Put two of the home's sessions into a new database, whose path is returned. No DSH of the rig can read it.

    `born` is left with only the lock in its folder. `imported` keeps its JSONL log, which DSH would no longer read.
    """
    database = home / "sessions" / ".segments" / "sessions.sqlite"
    database.parent.mkdir()
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.executescript(_SCHEMA)
        for key, session in enumerate((born, imported)):
            (log,) = home.glob(f"sessions/*/{session}/session.v4.jsonl.zstd")
            header, *rows = logs.rows(log)
            connection.execute("INSERT INTO sessions VALUES (?, ?, ?)", (key, session, _text(header)))
            events = [(key, row["seq"], row["type"], _text(row["data"])) for row in rows]
            connection.executemany("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", events)
            marker = database.with_name(f"{sha256(session.encode()).hexdigest()}.json")
            marker.write_text(_text({"id": session, "database": str(database)}) + "\n", "utf-8")
            if session == born:
                log.unlink()
    return database


def _text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
