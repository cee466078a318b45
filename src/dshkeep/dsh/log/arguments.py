"""A tool call's arguments as text. Strings stay as they were meant, without JSON's escapes."""

from __future__ import annotations

from collections.abc import Iterator

from dshkeep.jsonio import Reader

_LINE = 120
# The arguments that say most about a call, best first.
_TELLING = ("command", "file_path", "pattern", "query", "url", "path", "description")
_read_any: Reader[object] = Reader(object)


def parsed(arguments: object) -> object:
    """A model may write arguments that are not JSON. Those stay one string."""
    try:
        return _read_any(arguments.encode(errors="surrogatepass")) if isinstance(arguments, str) else arguments
    except ValueError:
        return arguments


def _leaves(arguments: object) -> Iterator[tuple[str, object]]:
    """Each value, with the nearest key above it."""
    pending = [("", arguments)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += ((name, each) for each in reversed(value))
        elif value is not None:
            yield name, value


def values(arguments: object) -> str:
    """One a line, without the names, which are the tool's words and not the conversation's."""
    return "\n".join(str(value) for _, value in _leaves(arguments) if not isinstance(value, bool))


def labelled(arguments: object) -> str:
    lines = []
    for name, value in _leaves(arguments):
        text = str(value).lower() if isinstance(value, bool) else str(value)
        lines.append(f"{name}:\n{text}" if name and "\n" in text else f"{name}: {text}" if name else text)
    return "\n".join(lines)


def in_one_line(arguments: object) -> str:
    named = arguments if isinstance(arguments, dict) else {}
    text = next((value for name in _TELLING if isinstance(value := named.get(name), str) and value), None)
    text = text or next((str(value) for _, value in _leaves(arguments)), "")
    line = " ".join(text[: 4 * _LINE].split())
    return line[:_LINE] + "…" if len(line) > _LINE or len(text) > 4 * _LINE else line
