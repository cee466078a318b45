"""Words for an export, and for a session that cannot be copied whole."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "carry-unreadable": (N_("{session} cannot be copied whole, since {path} cannot be read. {cause}"), None),
    "carry-damaged": (N_("The log of {session} is damaged."), N_("The doctor may be able to repair it.")),
    "carry-twice": (N_("{session} has a second folder, which is not copied: {paths}"), None),
    "carry-marks-unknown": (
        N_("The place, pin, archive mark or schedules of {session} are in a store that is newer than this dshkeep."),
        N_("Upgrade dshkeep."),
    ),
    "carry-attachment-missing": (N_("{session} cannot be copied whole: the attachment {attachment} is missing."), None),
    "carry-not-a-file": (N_("{path} is a link or a special file, and is not copied."), None),
}

PAGE: dict[str, InPage] = {}
