"""Our own files in `$DSH_HOME/dshkeep/`: JSON that carries its format version."""

from __future__ import annotations

from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from dshkeep.errors import Problem, cause_of
from dshkeep.jsonio import Reader

FORMAT = 1
T = TypeVar("T")


class Record(Struct, kw_only=True):
    format: int = FORMAT


_read_format = Reader(Record)


def read_record(path: Path, read: Reader[T]) -> T | None:
    """None if the file is absent."""
    try:
        data = path.read_bytes()
        if (found := _read_format(data).format) > FORMAT:
            raise Problem("state-version", path=str(path), found=found, known=FORMAT)
        return read(data)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        raise Problem("store-unreadable", path=str(path), cause=cause_of(error)) from None
