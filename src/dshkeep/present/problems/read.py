"""Words for a conversation that cannot be read, or not all of it."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "nothing-to-read": (N_("{session} has no log."), None),
    "not-read": (N_("{session} cannot be read: {cause}"), None),
    "read-past-damage": (
        N_("The log of {session} is damaged, so something may be missing."),
        N_("`dshkeep doctor` says more."),
    ),
    "read-cut-short": (N_("The log of {session} was cut short, so its end is missing."), None),
    "read-newer": (N_("{session} has a newer log format, so something may be missing."), None),
    "sqlite-not-read": (N_("{session} is in DSH's SQLite store, which dshkeep cannot read."), None),
    "sqlite-older-log": (N_("{session} is in DSH's SQLite store. This is the log that it had before."), None),
    "log-rewritten": (N_("{session} has changed since it was opened."), None),
    "turn-not-in-item": (N_("This item holds only these turns of {session}: {turns}."), None),
    "too-long-to-copy": (N_("{session} is too long to copy."), N_("Save it to a file with `dshkeep cat`.")),
}

PAGE: dict[str, InPage] = {
    "read-past-damage": InPage(remedy="doctor"),
    "too-long-to-copy": InPage(),
}
