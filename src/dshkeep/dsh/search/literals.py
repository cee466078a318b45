"""The literal text that a regular expression cannot match without.

Only the syntax listed here is read. A pattern with any other (fuzzy matching, POSIX classes, verbose mode, recursion)
promises nothing, so a gap in the list can slow a search down but never hide a match.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# JSON escapes these, once or twice. The Turkish i's are folded differently by `re` and by Unicode.
_UNRELIABLE = re.compile('["\\\\\x00-\x1f\ud800-\udfff\u0130\u0131]')
_MOST_TEXTS = 16
_TOKEN = re.compile(
    r"""
      (?P<literal> [^\\.^$*+?{\[()|] | \\[^0-9A-Za-z] )
    | (?P<code> \\x[0-9A-Fa-f]{2} | \\u[0-9A-Fa-f]{4} )
    | (?P<wildcard> [.^$] | \\[dDsSwWbBAZafnrtv] | \\[0-9]+ | \\[pP]\{[\w=^]+\}
                  | \[ \^?+ \]?+ (?: [^\\\[\]] | \\. )* \] )
    | (?P<repeat> (?: \+ | \{0*[1-9][0-9]*(?:,[0-9]*)?\} ) [?+]? )
    | (?P<optional> (?: [*?] | \{(?:0+|0*,[0-9]*)\} ) [?+]? )
    | (?P<flags> \(\?[ims]+\) )
    | (?P<lookaround> \(\?<?[=!] )
    | (?P<group> \( (?: \?[ims]*(?:-[ims]+)?: | \?P?<\w+> | \?> | (?![?*]) ) )
    | (?P<end> \) )
    | (?P<bar> \| )
    | (?P<unknown> . )
    """,
    re.VERBOSE | re.DOTALL,
)


class _UnknownSyntax(Exception):
    pass


@dataclass
class _Atom:
    """A letter that is matched exactly once, or else something whose every match holds one of `texts`."""

    letter: str = ""
    texts: list[str] = field(default_factory=list)


def required_by_pattern(pattern: str) -> list[str]:
    """Texts of which every match of a valid pattern holds at least one. Empty if none are known."""
    try:
        return _group(_TOKEN.finditer(pattern))
    except (_UnknownSyntax, RecursionError):
        return []


def _group(tokens: Iterator[re.Match[str]]) -> list[str]:
    """Reads up to the closing bracket, or the end."""
    branches: list[list[_Atom]] = [[]]
    for token in tokens:
        atoms = branches[-1]
        match token.lastgroup:
            case "literal":
                atoms.append(_Atom(token[0][-1]))
            case "code":
                atoms.append(_Atom(chr(int(token[0][2:], 16))))
            case "wildcard":
                atoms.append(_Atom())
            case "repeat" if atoms:
                atoms[-1] = _Atom(texts=_sequence(atoms[-1:]))
            case "optional" if atoms:
                atoms[-1] = _Atom()
            case "group":
                atoms.append(_Atom(texts=_group(tokens)))
            case "lookaround":
                _group(tokens)
                atoms.append(_Atom())
            case "bar":
                branches.append([])
            case "end":
                break
            case "flags":
                pass
            case _:
                raise _UnknownSyntax
    required = list(map(_sequence, branches))
    return _best([[text for texts in required for text in texts]]) if all(required) else []


def _sequence(atoms: list[_Atom]) -> list[str]:
    # NUL stands for whatever is not a sure letter, and the texts are split at it.
    runs = "".join(atom.letter or "\0" for atom in atoms)
    return _best([*_pieces(runs), *(atom.texts for atom in atoms)])


def _pieces(run: str) -> list[list[str]]:
    return [[piece] for piece in _UNRELIABLE.split(run) if piece]


def _best(choices: list[list[str]]) -> list[str]:
    usable = [texts for texts in choices if 0 < len(texts) <= _MOST_TEXTS]
    return max(usable, key=lambda texts: min(len(text.encode()) for text in texts), default=[])
