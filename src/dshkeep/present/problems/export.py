"""Words for an export, and for a session that cannot be copied whole."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "carry-unreadable": (N_("{session} cannot be copied whole, since {path} cannot be read. {cause}"), None),
    "carry-damaged": (N_("The log of {session} is damaged."), N_("The doctor may be able to repair it.")),
    "carry-twice": (N_("{session} has a second folder, which is not copied: {paths}"), None),
    "carry-older-log": (
        N_("An older DSH went on with {session} in {path}. Those turns are only there, and are not copied."),
        N_("To keep them, move that file to a safe place yourself."),
    ),
    "carry-marks-unknown": (
        N_("The place, pin, archive mark or schedules of {session} are in a store that is newer than this dshkeep."),
        N_("Upgrade dshkeep."),
    ),
    "carry-attachment-missing": (N_("{session} cannot be copied whole: the attachment {attachment} is missing."), None),
    "carry-not-a-file": (N_("{path} is a link or a special file, and is not copied."), None),
    "carry-attachment-altered": (N_("{session} cannot be copied whole: the attachment {path} has been altered."), None),
    "export-exists": (N_("{path} already exists. Nothing was written."), N_("Give another name, or pass --overwrite.")),
    "export-not-a-file": (N_("{path} is a folder, a link or a special file."), N_("Give the name of a new file.")),
    "export-into-store": (N_("{path} is among DSH's own files."), N_("Choose another folder.")),
    "export-nothing": (N_("No session matches, so nothing was exported."), None),
    "export-no-log": (N_("{session} has no log, so there is nothing to export."), None),
    "export-failed": (N_("The export could not be finished: {cause}"), None),
    "export-uncleaned": (
        N_("In the copy, {path} still holds a secret: the file is not text, or DSH depends on that part of it."),
        N_("Leave the session out, or rotate the key."),
    ),
    "export-unchecked": (N_("In the copy, {path} could not be cleaned: {cause}"), None),
    "export-changed": (N_("{path} changed during the export, so its copy may hold a secret."), N_("Try again.")),
    "export-went-on": (N_("{session} got an attachment during the export, and the copy lacks it."), N_("Try again.")),
    "export-images-unread": (N_("Images ({count}) went in as they are. Secrets in them cannot be found."), None),
    "zip-read-only": (
        N_("{path} is a ZIP, which can only be read. Nothing was changed."),
        N_("Import it, or unpack it first."),
    ),
}

PAGE: dict[str, InPage] = {
    "carry-attachment-missing": InPage(message=N_("{session} cannot be copied whole: an attachment is missing.")),
    "carry-twice": InPage(remedy="doctor", message=N_("{session} has a second folder, which is not copied.")),
    "export-exists": InPage(None),
    "zip-read-only": TERMINAL_ONLY,
}
