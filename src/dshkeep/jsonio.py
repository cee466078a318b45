"""JSON at msgspec's speed, including the lone surrogates that JavaScript writes and msgspec refuses."""

from __future__ import annotations

import errno
import json
from typing import Any, Generic, TypeVar

import msgspec

from dshkeep.errors import cause_of

T = TypeVar("T")


class Reader(Generic[T]):
    """Decodes one shape of document. Anything else raises ValueError.

    One that does not fit in memory raises OSError instead: like a file that cannot be read, it is not damaged.
    """

    def __init__(self, shape: type[T]) -> None:
        self._shape = shape
        self._decode = msgspec.json.Decoder(shape).decode

    def __call__(self, data: bytes) -> T:
        try:
            return self._read(data)
        except MemoryError:
            raise out_of_memory() from None

    def _read(self, data: bytes) -> T:
        try:
            return self._decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            try:
                return msgspec.convert(json.loads(data), self._shape)
            except (msgspec.ValidationError, RecursionError) as error:
                raise ValueError(cause_of(error)) from None


def out_of_memory() -> OSError:
    return OSError(errno.ENOMEM, "a row is too large for the memory that is available")


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return as_node_writes(msgspec.to_builtins(value))


def as_node_writes(value: Any, indent: int | None = None) -> bytes:
    """The bytes of `JSON.stringify(value, null, indent)`."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, separators=(",", ": " if indent else ":"))
    return text.encode("utf-8", "backslashreplace")
