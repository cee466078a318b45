"""Words for a search that cannot start, or cannot read everything."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "empty-search": (N_("There is no text to search for."), None),
    "bad-regex": (N_("That is not a regular expression: {cause}"), None),
    "slow-regex": (
        N_("That regular expression took more than {seconds} seconds on one message."),
        N_("Avoid a repeat inside a repeat, and start with some literal text."),
    ),
    "not-searched": (N_("{session} could not be searched to the end: {cause}"), None),
    "searched-newer": (N_("{session} has a newer log format, so the search may have missed something."), None),
    "sqlite-not-searched": (
        N_("{session} is in DSH's SQLite store, so only its title and any older log were searched."),
        None,
    ),
}

PAGE: dict[str, InPage] = {
    "not-searched": InPage(remedy="doctor"),
}
