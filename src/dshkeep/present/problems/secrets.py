"""Words for finding secrets. None of them is ever given a value."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "bad-finding": (N_("A finding's id is 8 hexadecimal digits."), N_("See `dshkeep secrets`.")),
    "unknown-finding": (
        N_("There is no finding {findings}. It may have been erased already."),
        N_("See `dshkeep secrets`."),
    ),
    "secrets-unreadable": (N_("{path} could not be scanned to its end: {cause}"), None),
}

PAGE: dict[str, InPage] = {
    "bad-finding": TERMINAL_ONLY,
    "unknown-finding": InPage(message=N_("That secret is no longer found. It may have been erased already.")),
}
