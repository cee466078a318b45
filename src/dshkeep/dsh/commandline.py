"""What a process's command line says about it: whether it is DSH's, and which profile it boots."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import takewhile

DESKTOP = "desktop"
_PROGRAM = re.compile(r"(dsh|deepseek[- ]harness(-sdk-runtime-[a-z0-9]+-[a-z0-9]+)?)(\.exe)?", re.IGNORECASE)
_NODE = re.compile(r"(node|nodejs|bun)(\.exe)?", re.IGNORECASE)
_ANY_SCRIPT = re.compile(r".*\.[cm]?[jt]s")
_DESKTOP_HOST = re.compile(r"dsh-desktop-host/lib/index\.js$")
# The last name is that of the `dsh` command which the desktop app installs.
_LAUNCH_SCRIPT = re.compile(r"(^|/)dsh$|@deepseek-ai/dsh/(?!node_modules/)|dsh-desktop-host/lib/cli\.js$")


@dataclass(frozen=True)
class CommandLine:
    arguments: tuple[str, ...]
    """DSH's own, without the interpreter's."""
    profile: str | None = None
    is_helper: bool = False
    """Certainly no host: a window of the app, or another script run by DSH's executable."""


def read_command_line(command: list[str]) -> CommandLine | None:
    """None if the process has nothing to do with DSH."""
    program = re.split(r"[\\/]", command[0])[-1] if command else ""
    if not (is_ours := bool(_PROGRAM.fullmatch(program))) and not _NODE.fullmatch(program):
        return None
    words = tuple(command[1:])
    options = len(list(takewhile(lambda word: word.startswith("-") and word != "--", words)))
    script = "".join(words[options : options + 1]).replace("\\", "/")
    if _DESKTOP_HOST.search(script):
        return CommandLine(words[options + 1 :], DESKTOP)
    if _LAUNCH_SCRIPT.search(script) and words[:1] != ("--profile",):
        return CommandLine(words[options + 1 :], _profile_in(words[options + 1 :]))
    if not is_ours:
        return None
    runs_script = _ANY_SCRIPT.fullmatch(script) and not {"--profile", "--patch"} & set(words[:options])
    if runs_script or any(word.startswith("--type=") for word in words[:options]):
        return CommandLine(words, is_helper=True)
    return CommandLine(words, _profile_in(words))


def _profile_in(arguments: tuple[str, ...]) -> str | None:
    own = takewhile(lambda word: word != "--", arguments)  # What follows is a command that DSH runs for the model.
    words = [part for word in own for part in (word.split("=", 1) if word.startswith("--") else [word])]
    if words[:1] == ["plugin"]:
        return None  # It manages a profile without booting it.
    if "--profile" in words[:-1]:
        return words[words.index("--profile") + 1]
    # The worker that runs the model's code is given a size, and the app may be given a link or a file to open.
    return words[0] if words and re.fullmatch(r"(?!-|\d+$)[^\\/]+", words[0]) else None
