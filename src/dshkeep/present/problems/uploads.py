"""Words for deleting an upload."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "upload-what": (N_("Name the uploads to delete."), None),
    "unknown-upload": (
        N_('{session} has no upload "{text}".'),
        N_("See `dshkeep upload ls {id}`, or for an image, `dshkeep image ls {id}`."),
    ),
    "ambiguous-upload": (
        N_('{session} has several uploads named "{text}".'),
        N_("Give one of these numbers: {numbers}."),
    ),
    "uploads-unreadable": (N_("The uploads of {session} cannot be read from its log: {cause}"), None),
    "upload-missing": (N_("{name} is no longer stored."), None),
    "upload-unsure": (
        N_("No upload is deleted, since these cannot be read and may share it: {users}"),
        N_("To delete it all the same, pass --even-if-shared."),
    ),
    "upload-shared": (
        N_("{name} stays, because it is shared with {users}."),
        N_("To delete it there too, pass --even-if-shared."),
    ),
    "upload-forced": (N_("{name} is deleted from {users} too."), None),
    "upload-bytes-stay": (N_("Deleting {name} frees no space: {users} has the same file under another name."), None),
    "upload-message-stays": (
        N_(
            "The message keeps the file's name. The model can no longer read it, and DSH's export of the session fails."
        ),
        None,
    ),
}

_TICK_THE_BOX = InPage(N_("You can choose to delete it from other sessions too."))

PAGE: dict[str, InPage] = {
    "upload-what": TERMINAL_ONLY,
    "unknown-upload": InPage(message=N_("{session} no longer has that upload.")),
    "ambiguous-upload": TERMINAL_ONLY,
    "upload-unsure": _TICK_THE_BOX,
    "upload-shared": _TICK_THE_BOX,
}
