"""Words for what a purge has left. They give ids and no titles, since the answer may be logged in a session."""

from dshkeep.present.language import N_

WORDS: dict[str, tuple[str, str | None]] = {
    "not-checked": (
        N_("{path} could not be looked through for copies: {cause}"),
        N_("If it may hold one, look at it yourself."),
    ),
    "file-mentions": (
        N_("{path} still holds something of {id}, and is not a file that dshkeep may remove."),
        N_("Delete it yourself, or take the text out of it."),
    ),
    "left-in-trash": (
        N_("The trash still holds something of {id}: {path}"),
        N_("Purge that item too (dshkeep trash purge {item})."),
    ),
    "attachment-waits": (
        N_("An image or upload of {id} waits in the trash, since the running DSH may be about to use it: {path}"),
        N_("It goes by itself after a day. To be rid of it now, quit DSH and purge it (dshkeep trash purge {item})."),
    ),
    "attachment-remains": (
        N_("An image or upload of {id} is still stored, since a log that cannot be read may use it: {path}"),
        N_("Delete that file yourself if no other session needs it."),
    ),
    "schedule-has-text": (
        N_("A schedule that was made in {id} stays, with its prompt: {schedule}"),
        N_("Delete it in DSH, under Automation tasks."),
    ),
    "scratch-remains": (
        N_("The scratch folder of {id} could not be reached, and may still exist: {path}"),
        N_("Delete that folder when the project is back, or in the project's new place."),
    ),
    "folder-has-link": (
        N_("{path} is a link, which cannot go with its session."),
        N_("Move or delete the link, and try again."),
    ),
    "snapshot-remains": (
        N_("A snapshot of project files that a crash of DSH left behind holds something of {id}: {path}"),
        N_("Nothing uses it any more. Delete that folder."),
    ),
    "attachments-unseen": (
        N_("{id} had images or uploads, but {path} is missing or empty, so they may still exist."),
        N_("If that folder is not mounted, mount it, reclaim space (dshkeep gc) and purge that."),
    ),
    "temp-unseen": (
        N_("The temp folder {path} is missing, so the output that {id} spilled there may still exist."),
        N_("If it is only not mounted, mount it, and delete the dsh- folders in it."),
    ),
    "erase-archive": (
        N_("{path} is an archive of sessions. It is not searched, and may hold the string."),
        N_("Delete it, or move it out of DSH's home."),
    ),
}
