"""Looking through bytes, twenty times faster than Python's own methods do."""

from __future__ import annotations

from collections.abc import Callable

import stringzilla  # type: ignore[import-not-found]

find: Callable[[bytes, bytes, int], int] = stringzilla.find
contains: Callable[[bytes, bytes], bool] = stringzilla.contains
count: Callable[[bytes, bytes], int] = stringzilla.count
find_in_any_case: Callable[[memoryview, bytes], int] = stringzilla.utf8_uncased_search
