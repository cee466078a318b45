"""Looking through bytes: with stringzilla, which is twenty times faster, on the Pythons that it has wheels for."""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec

from dshkeep import plainbytes

find: Callable[[bytes, bytes, int], int] = plainbytes.find
contains: Callable[[bytes, bytes], bool] = plainbytes.contains
count: Callable[[bytes, bytes], int] = plainbytes.count
translate: Callable[[bytes, bytes], bytes] = bytes.translate
finder_in_any_case: Callable[[bytes], Callable[[bytes, int], int]] = plainbytes.finder_in_any_case

if find_spec("stringzilla"):
    import stringzilla  # type: ignore[import-not-found]

    def _finder_in_any_case(data: bytes) -> Callable[[bytes, int], int]:
        def find_from(needle: bytes, start: int) -> int:
            at: int = stringzilla.utf8_uncased_search(memoryview(data)[start:], needle)
            return start + at if at >= 0 else -1

        return find_from

    find, contains, count = stringzilla.find, stringzilla.contains, stringzilla.count
    finder_in_any_case, translate = _finder_in_any_case, stringzilla.translate
