"""Words for what only the page meets when it exports, imports or opens a backup."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "transfer-gone": (
        N_("DSH no longer holds the file. A restart, a purge, an erase or a long pause removes it."),
        N_("Start again."),
    ),
    "transfer-too-large": (
        N_("The page takes no file that is larger than {size}."),
        N_("Unpack it on the computer that runs DSH, and open that folder under Backups."),
    ),
    "likely-secret": (N_("The file holds a likely secret: {name}"), None),
    "likely-secret-in": (N_("The file holds a likely secret, {name}, in {sessions}."), None),
    "secrets-taken-out": (N_("Likely secrets that were taken out of the copy: {count}"), None),
    "not-a-full-path": (
        N_("{path} is not a full path."),
        N_("Type the folder's whole path, from the root or the drive."),
    ),
}

PAGE: dict[str, InPage] = {}
