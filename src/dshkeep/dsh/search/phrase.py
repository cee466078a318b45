"""Finding a phrase as it was shown, in text as it is stored: with Markdown's marks, and broken into lines."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from itertools import pairwise

from dshkeep.dsh.search.forms import forms, is_wide, plain

# `prefilter.py` must know of all that can lie between two letters of a word. A run of underscores alone cannot.
_UNDERSCORES = r"(?<!\w)_++|_++(?!\w)"
_LINK_START = r"\[(?=[^\[\]]{0,2000}+\]\()"
_LINK_END = r"""\]\((?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?: "[^"()\n]{0,200}+")?\)"""
_MARKUP = rf"(?:[*`]|~~|{_UNDERSCORES}|{_LINK_START}|{_LINK_END}){{0,12}}?"
# Colour codes in a command's output. They are not skipped between two letters.
_EDGE = rf"{_MARKUP}(?:\x1b\[[\d;:]*+[mK])*+"
# A quote, a list's item with its tick box, a heading, or the fence of a block of code.
_MARKER = r"(?:>|(?:[-*+]|\d{1,9}[.)]|\[[ xX]\]|#{1,6}|```\w*+)(?=\s))"
_LINE_BREAK = rf"[^\S\n]*+\n\s*+(?:{_MARKER}\s*+){{0,8}}?"
_CELL_BREAK = r" *+\|(?: *+\n\|(?:[-:| ]++\n\|)?)? *+"
_SPACE = rf"{_EDGE}(?:\\?{_LINE_BREAK}|\s++(?:\x1b\[[\d;:]*+[mK]\s*+)*+|{_CELL_BREAK}){_MARKUP}"
_NO_MARKS = re.compile(rf"{_LINK_END}|\n(?:\s*+{_MARKER})+")
_RUNS = {"*": r"\*+", "`": "`+", "~": "~~+", "_": _UNDERSCORES}
_FARTHEST_PARTNER = 2000


class Phrase:
    def __init__(self, text: str, flags: int) -> None:
        self.text = " ".join(plain(text).split())
        first, *others = self.text.split(" ")
        # Each word is settled once a space follows it. Otherwise a phrase of dashes could take for ever to fail.
        pieces = [_word(first, is_first=True), *(_SPACE + _word(word) for word in others)]
        settled = (rf"(?>{piece}(?={_EDGE}(?:\\?\s|\|)))" for piece in pieces[1:-1])
        self._pattern = re.compile("".join([pieces[0], *settled, *pieces[1:][-1:]]), flags)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        start = 0
        while found := self._pattern.search(text, start):
            if self._skips_only_markup(found):
                yield found
            start = found.start() + 1

    def _skips_only_markup(self, found: re.Match[str]) -> bool:
        """Marks come in pairs. One that is alone in its paragraph is shown, so `23` is not in `2*3`."""
        if len(found[0]) == len(self.text):
            return True
        (start, end), text, matched = found.span(), found.string, _NO_MARKS.sub("", found[0])
        before = text[max(0, start - _FARTHEST_PARTNER) : start].rpartition("\n\n")[2]
        if matched.count("|") > self.text.count("|") and not before.rpartition("\n")[2].startswith("|"):
            return False  # Outside a table, a bar is shown.
        paragraph = before + found[0] + text[end : end + _FARTHEST_PARTNER].partition("\n\n")[0]
        skipped = (runs for mark, runs in _RUNS.items() if matched.count(mark) > self.text.count(mark))
        return all(len(re.findall(runs, paragraph)) > 1 for runs in skipped)


def _word(word: str, is_first: bool = False) -> str:
    pieces = [_character(word[0]) if is_first else _maybe_escaped(word[0])]
    if word[1:]:
        # Most places fail at their second character, and this says so sooner than trying each kind of markup.
        second = "".join(re.escape(form[0]) for form in forms(word[1]))
        pieces.append(rf"(?=[{second}]|[\W_])")
    for before, character in pairwise(word):
        may_break = is_wide(before) or is_wide(character)
        gap = _MARKUP if before.isalnum() and character.isalnum() else _EDGE
        gap += rf"(?:{_LINE_BREAK}{_MARKUP})??" if may_break else ""
        pieces.append(f"(?>{gap}{_maybe_escaped(character)})")
    return "".join(pieces)


def _maybe_escaped(character: str) -> str:
    return r"\\??" * (character in string.punctuation) + _character(character)


def _character(character: str) -> str:
    return f"(?:{'|'.join(map(re.escape, forms(character)))})"
