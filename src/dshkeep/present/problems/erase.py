"""Words for erasing. None of them is ever given the string."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "erase-too-short": (
        N_("That string is too short or too plain: it would match ordinary text. It needs {shortest} characters."),
        N_("Give more of it, with what stands next to it."),
    ),
    "erase-too-long": (N_("That string is longer than {longest} characters."), None),
    "erase-too-common": (
        N_("That string is ordinary, and stands in too many different places to be a secret in all of them."),
        N_("Give more of it, with what stands next to it."),
    ),
    "erase-in-structure": (
        N_("That string is part of an id, a path or a field that DSH goes by, so it is not erased."),
        None,
    ),
    "erase-unreadable": (
        N_("{path} cannot be read through, and may hold the string: {cause}"),
        N_("Try `dshkeep doctor`."),
    ),
    "erase-unreadable-in-trash": (
        N_("{path} cannot be read through, and may hold the string: {cause}"),
        N_("Purge it with `dshkeep trash purge {item}`."),
    ),
    "erase-foreign": (
        N_("{path} holds the string, and dshkeep cannot edit it."),
        N_("Quit DSH, then edit the file or delete it. DSH's search database can go, with its -wal and -shm files."),
    ),
    "erase-upload": (
        N_("{name} of {session} holds the string, and is not text that can be edited."),
        N_("Quit DSH, then delete and purge the turn that has it, or the whole session, in: {sessions}"),
    ),
    "erase-image": (
        N_("{name} of {session} holds the string, and is not text that can be edited."),
        N_("Permanently delete the turn that has it, or the whole session, wherever it was uploaded."),
    ),
    "erase-upload-waits": (
        N_("The upload {path} still holds the string, because the log of {session} could not be changed."),
        N_("Erase the string again when it can."),
    ),
    "erase-upload-unsure": (
        N_("The upload {path} still holds the string, because a log that cannot be read may need it: {unseen}"),
        N_("Mount, repair or remove what cannot be read, and erase the string again."),
    ),
    "erase-unseen": (
        N_("{path} is missing or empty, although logs name files in it. They may hold the string."),
        N_("If it is only not mounted, mount it and erase again."),
    ),
    "erase-scratch-unseen": (
        N_("The scratch folder of {session} cannot be seen, and may hold the string: {path}"),
        N_("Mount its project, or tell `dshkeep mv` where it is. If the project is gone for good, delete {record}."),
    ),
    "erase-after-unfinished": (
        N_("{session} holds the string, and is part of {operation}, which has not finished."),
        N_("Let it finish, or give it up with `dshkeep give-up {operation}`. Then erase the string again."),
    ),
    "erase-in-other-root": (
        N_("{session} holds the string, and is among another profile's sessions."),
        N_("Erase it there too, with `dshkeep --sessions-root {root} erase`."),
    ),
    "erase-being-written": (
        N_("{path} holds the string, and another program is writing it."),
        N_("Erase the string again when that has finished."),
    ),
    "erase-failed": (N_("{path} could not be rewritten: {cause}"), N_("Remove the cause, and erase the string again.")),
    "erase-credentials": (
        N_("{path} holds the string. DSH keeps its own keys there, so it is left as it is."),
        N_("Put the new key in its place."),
    ),
    "erase-in-memory": (
        N_("DSH is running without the plugin, and may write the string back from memory."),
        N_("Erase it again after DSH has exited."),
    ),
    "erase-left": (
        N_("{session} still holds the string, in {path}"),
        N_("Erase it again. If it stays, delete the session with `dshkeep rm --purge {id}`."),
    ),
    "erase-left-in-file": (
        N_("{session} has a file that holds the string, in its name or in binary content: {path}"),
        N_("Rename or delete that file."),
    ),
    "erase-left-in-temp": (
        N_("{path}, one of DSH's temporary files, holds the string and is not ours to edit."),
        N_("Quit DSH, and delete the file if it is still there."),
    ),
    "erase-left-in-trash": (
        N_("{path} in the trash holds the string, and cannot be edited."),
        N_("Purge it with `dshkeep trash purge {item}`."),
    ),
    "erase-interrupted": (
        N_("{operation}, an erase, was interrupted. Its string was never stored, so it cannot be finished."),
        N_("Run `dshkeep erase` again, and give the string again."),
    ),
    "rotate-key": (N_("The model provider has already received this. If it is a key, rotate it."), None),
    "erase-beside-sqlite": (
        N_("{path} holds the string. It belongs to a session in DSH's SQLite store, and is left as it is."),
        None,
    ),
}

PAGE: dict[str, InPage] = {
    "erase-unreadable": InPage(remedy="doctor"),
    "erase-unreadable-in-trash": InPage(
        N_("Delete it permanently from the trash."),
        "trash",
        message=N_("What the trash holds of {session} cannot be read through, and may hold the string: {cause}"),
    ),
    "erase-upload": InPage(
        N_("Permanently delete the turn that has it, or the whole session, wherever it was uploaded."), "sessions"
    ),
    "erase-scratch-unseen": InPage(
        N_("Mount its project, or give its new place under Doctor. If it is gone for good, delete {record}."), "doctor"
    ),
    "erase-after-unfinished": InPage(N_("Mend what stops it, or give it up in the trash's history."), "trash"),
    "erase-in-other-root": InPage(N_("Erase it again in the page of the profile whose sessions are in {root}.")),
    "erase-left": InPage(N_("Erase it again. If it stays, delete the session permanently."), "sessions"),
    "erase-left-in-trash": InPage(
        N_("Delete it permanently from the trash."),
        "trash",
        message=N_("What the trash holds of {session} has the string, and cannot be edited."),
    ),
    "erase-interrupted": InPage(
        N_("Erase the string again."),
        message=N_("An erase was interrupted. Its string was never stored, so it cannot be finished."),
    ),
}
