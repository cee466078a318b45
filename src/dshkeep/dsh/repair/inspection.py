"""What is the matter with one log file, if anything."""

from __future__ import annotations

import os
from contextlib import suppress
from io import FileIO

from msgspec import Struct, field

from dshkeep.dsh.home import EDITABLE_FORMATS, log_format
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.images import read_images
from dshkeep.dsh.log.older import check_seqs
from dshkeep.dsh.log.rows import Json, read_header, read_json, row_lines, rows_of_type
from dshkeep.dsh.log.rules import need
from dshkeep.dsh.log.validation import check_header_frame, validate
from dshkeep.errors import cause_of
from dshkeep.jsonio import out_of_memory


class Inspected(Struct, array_like=True):
    path: str
    header: Json | None = None
    fault: str | None = None
    """Why DSH would not load it."""
    children: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    """The attachments that the next request would send."""
    migrates: bool = True
    unknown: dict[str, int] = field(default_factory=dict)
    naming_workspace: dict[str, bool] = field(default_factory=dict)
    """This and `unknown` are copied from `Replay`. They are empty for a log with a fault."""

    @property
    def version(self) -> int:
        return int(self.header["version"]) if self.header else log_format(os.path.basename(self.path)) or 0

    @property
    def is_compressed(self) -> bool:
        return self.path.endswith(".zstd")


def inspect(path: str) -> Inspected:
    found = Inspected(path)
    try:
        with FileIO(path) as log:
            with suppress(ValueError):
                read_header(log)
                found.header = read_json(frames.first_line(log))
            need(found.header, "it has no header")
            if found.version in EDITABLE_FORMATS:
                replay = validate(log)
                found.unknown, found.naming_workspace = replay.unknown, replay.naming_workspace
                found.children = sorted(replay.local_children)
                if replay.surface.images:
                    found.images = sorted({image.attachment for image in read_images(path).in_context})
            elif found.version < min(EDITABLE_FORMATS):
                _inspect_older(log, found)
    except (OSError, ValueError, KeyError, TypeError) as error:
        found.fault = cause_of(error)
    except MemoryError:
        found.fault = cause_of(out_of_memory())
    return found


def _inspect_older(log: FileIO, found: Inspected) -> None:
    check_header_frame(log)
    check_seqs(map(read_json, row_lines(log)))
    descriptors = (row for chunk in frames.chunks(log) for row in rows_of_type(chunk, "subagent/descriptor"))
    found.migrates = all(row.data.get("version") != 2 for row in descriptors)
