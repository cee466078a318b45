"""Words for files that stay in a temp folder."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "temp-of-usual-home": (
        N_("Temp files ({count}) are left as they are, since your usual home {path} uses them too."),
        None,
    ),
    "temp-untied": (
        N_("{path} stays. It was written while the session ran a command, but may be another session's output."),
        N_("Look at it, and delete it if it is this session's."),
    ),
}

PAGE: dict[str, InPage] = {}
