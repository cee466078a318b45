"""What people type when they do not know a command's name."""

from __future__ import annotations

from collections.abc import Collection

import click

from dshkeep.present.language import _, sentences


def _by_word(table: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    return {group: {word: to for words, to in row.items() for word in words.split()} for group, row in table.items()}


SYNONYMS = _by_word(
    {
        "": {
            "list": "ls",
            "info": "show",
            "read view": "cat",
            "grep find": "search",
            "delete remove del": "rm",
            "restore undelete": "trash restore",
            "purge": "trash purge",
            "log": "history",
            "clean cleanup": "gc",
            "df usage": "du",
            "check fsck": "doctor",
            "move": "mv",
            "turns": "turn",
            "images": "image",
            "uploads": "upload",
        },
        "trash": {"list": "ls", "undelete": "restore"},
        "turn": {"list": "ls", "delete remove del": "rm"},
        "upload": {"list": "ls", "delete remove del": "rm"},
        "image": {"list": "ls"},
        "scratch": {"ls list": "status", "on": "enable", "off": "disable", "clean": "gc"},
    }
)
"""These run, by the group they are typed in. None does more than its word says."""

POINTERS = _by_word(
    {
        "": {
            "session sessions": "ls, show ID, rm ID",
            "prune forget": "rm --older-than AGE, gc",
            "empty clear": "trash empty, gc",
            "empty-trash": "trash empty",
            "size sizes space disk top largest": "du, ls --sort size",
            "free reclaim tidy": "du, gc, trash empty",
            "attachment attachments file files": "du, upload ls ID, image ls ID",
            "wipe destroy shred": "rm --purge ID, erase",
            "redact scrub": "secrets, erase",
            "revert rollback": "undo",
            "recover": "trash restore ID, doctor --fix",
            "repair fix": "doctor --fix",
            "stop quit exit kill": "shutdown",
            "reload reboot": "restart",
            "update upgrade setup": "install",
            "offload": "image offload ID",
            "version": "--version",
        },
        "trash": {
            "rm delete remove del": "rm ID, trash purge ID",
            "put add": "rm ID",
            "clean clear": "trash empty",
            "undo": "undo",
            "show cat": "show ID, cat ID",
        },
        "turn": {"restore undo": "undo, trash restore ID", "show cat": "cat ID N"},
        "upload": {"restore undo": "undo, trash restore ID"},
        "image": {"rm delete remove del": "image offload ID N, image offload ID N --delete-stored"},
    }
)
"""These only name commands: the word could mean several, or less than the command does."""


def redirected(error: click.ClickException) -> click.ClickException:
    """A likely guess at an option is pointed to what it means, and not to whichever option is spelt most like it."""
    if not (isinstance(error, click.NoSuchOption) and error.ctx):
        return error
    options = {name for option in error.ctx.command.params for name in option.opts}
    advice = [
        ("-f --force", "--yes", _("--yes skips the question, but no check.")),
        ("--purge", "--yes", _("`dshkeep trash purge` deletes for good what is in the trash.")),
        ("-S --size", "--sort", _("--sort size lists the largest first, and --larger-than SIZE only those.")),
        ("--all", "--older-than", _("Name the sessions, by id or with a filter.")),
    ]
    fitting = (text for guesses, beside, text in advice if error.option_name in guesses.split() and beside in options)
    if not (text := next(fitting, None)):
        return error
    unknown = _("No such option {name!r}.").format(name=error.option_name)
    return click.UsageError(sentences(unknown, text), error.ctx)


def suggestions(group: str, word: str, commands: Collection[str]) -> list[str]:
    """Command lines for a word that is none of the group's `commands`."""
    from difflib import get_close_matches

    meant = {
        name: f"{group} {to}" for name, to in ({each: each for each in commands} | SYNONYMS.get(group, {})).items()
    }
    meant |= POINTERS.get(group, {})
    close = [word] if word in meant else get_close_matches(word, meant, 2, 0.7)
    if group == "trash" and not close:  # The word is probably an id.
        close = ["put"]
    return list(dict.fromkeys(f"dshkeep {line.strip()}" for each in close for line in meant[each].split(",")))
