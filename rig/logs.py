"""Reading and writing DSH's logs without dshkeep's code, so that tests do not judge it by itself."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import zstandard

from rig.model import Json


def frames(log: Path) -> Iterator[bytes]:
    raw = log.read_bytes()
    while raw:
        reader = zstandard.ZstdDecompressor().decompressobj()
        yield reader.decompress(raw)
        raw = reader.unused_data


def blocks(log: Path) -> Iterator[bytes]:
    """The plain text of a log of any size."""
    with zstandard.ZstdDecompressor().stream_reader(log.open("rb"), read_across_frames=True) as reader:
        while block := reader.read(1 << 17):
            yield block


def rows(log: Path) -> list[Json]:
    """The header, then every row."""
    return [json.loads(line) for line in b"".join(frames(log)).split(b"\n") if line]


def write(log: Path, plain_frames: Iterable[bytes]) -> int:
    compressor = zstandard.ZstdCompressor(write_checksum=True)

    def pack(lines: bytes) -> bytes:
        stream = compressor.compressobj()  # Like DSH's frames, these do not state their size.
        return stream.compress(lines) + stream.flush()

    return log.write_bytes(b"".join(map(pack, plain_frames)))


def append(log: Path, body: list[Json]) -> None:
    with log.open("ab") as file:
        file.write(zstandard.ZstdCompressor(write_checksum=True).compress(lines(body)))


def project_folder(workspace: Path) -> str:
    """The folder under `sessions/` in which DSH expects the sessions of `workspace`."""
    units = re.sub(r"[/\\:]+", "-", str(workspace)).lstrip("-").encode("utf-16-be")
    characters = (chr(int.from_bytes(units[at : at + 2])) for at in range(0, len(units), 2))
    name = "".join(each if re.fullmatch(r"[A-Za-z0-9._-]", each) else f"~{ord(each):04X}" for each in characters)
    return f"--{name[:251]}--"


def framed(header: Json, body: list[Json]) -> list[bytes]:
    """The header and the rows, as two frames for `write`."""
    return [lines([header]), lines(body)]


def lines(body: list[Json]) -> bytes:
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in body).encode()
