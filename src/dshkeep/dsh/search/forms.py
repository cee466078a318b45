"""Characters that a reader takes for the same: straight and curly quotes, full-width and half-width forms."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

_WIDTH_FORMS = re.compile("[\uff01-\uffe2\uffe4-\uffee]+")
_CURLY = {"'": "\u2018\u2019\u201a\u201b", '"': "\u201c\u201d\u201e\u201f"}
_STRAIGHTEN = {ord(curly): straight for straight, curlies in _CURLY.items() for curly in curlies}


def plain(text: str) -> str:
    """With each character in its usual form."""
    return _WIDTH_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).translate(_STRAIGHTEN)


def forms(character: str) -> list[str]:
    """Every way to write a plain character, itself first."""
    others = _other_widths()
    # A half-width kana is followed by its voicing mark as a character of its own.
    parts = unicodedata.normalize("NFD", character)
    other = "".join(others[part] for part in parts) if all(part in others for part in parts) else ""
    return [character, *filter(None, [other]), *_CURLY.get(character, "")]


def is_wide(character: str) -> bool:
    """Whether it is of a script that needs no spaces between words."""
    return unicodedata.east_asian_width(character) == "W"


@cache
def _other_widths() -> dict[str, str]:
    return {plain(form): form for form in map(chr, range(0xFF01, 0xFFEF)) if plain(form) != form}
