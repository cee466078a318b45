"""Words for restoring, undoing, giving up and purging."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    # Restoring
    "not-in-trash": (N_('Nothing in the trash has an id that starts with "{text}".'), N_("See `dshkeep trash ls`.")),
    "ambiguous-item": (N_("{id} is in the trash more than once."), N_("Name one of these items: {candidates}.")),
    "not-deleted": (N_("{session} has not been deleted."), N_("Undo takes back what was done to it: {candidates}.")),
    "session-exists": (
        N_("{session} cannot come back: {path} is in its place."),
        N_("Nothing is overwritten. Delete or move the other one first."),
    ),
    "second-copy": (N_("A second copy of {session} stays in the trash: DSH cannot list one id twice."), None),
    "other-compression": (
        N_("{session} cannot come back: DSH lists nothing when plain and compressed logs are mixed."),
        None,
    ),
    "other-root": (
        N_("{session} was deleted from {path}."),
        N_("Pass the --sessions-root and --storages-root that you deleted it with."),
    ),
    "newer-item": (N_("{item} stays in the trash: a newer dshkeep put it there."), N_("Upgrade dshkeep.")),
    "trash-damaged": (N_("{session} cannot come back: {path} is missing from the trash."), None),
    "half-destroyed": (
        N_("{session} cannot come back: a purge has destroyed part of it."),
        N_("Purge the rest (dshkeep trash purge {item})."),
    ),
    "project-out-of-reach": (
        N_("The folder {path} is missing or empty, so nothing is put there."),
        N_("Mount it, or give it its old name again. What belongs there waits in the trash."),
    ),
    "workspace-gone": (N_("The workspace {path} is no longer in DSH, so its sessions come back ungrouped."), None),
    "file-in-the-way": (N_("{path} exists and differs, so the trashed file stays in the trash."), None),
    "not-back": (N_("{path} is not back."), None),
    # Undoing and giving up
    "unknown-operation": (N_('There is no operation "{text}".'), N_("See `dshkeep history`.")),
    "already-undone": (N_("{operation} has already been undone."), None),
    "cannot-undo": (
        N_("{operation} cannot be undone: what it removed is gone for good."),
        N_("To undo an earlier operation, name it: `dshkeep history` lists them."),
    ),
    "restored-are-gone": (N_("What {operation} brought back has been deleted again."), None),
    "cannot-redo": (N_("{operation} took back an edit. To have that edit again, make it again."), None),
    "partly-out-of-trash": (N_("Of this operation's items, {count} had already been restored or purged."), None),
    "erase-passed-over": (N_("The erase {operation} cannot be undone, and is passed over."), None),
    "still-unfinished": (
        N_("{operation} is unfinished."),
        N_("Mend what stops it, or give it up (dshkeep give-up {operation})."),
    ),
    "not-unfinished": (N_('There is no unfinished operation "{text}".'), N_("See `dshkeep history`.")),
    "was-given-up": (
        N_("{operation} was given up, and has nothing of its own to take back."),
        N_("See `dshkeep trash ls`."),
    ),
    "only-in-trash": (
        N_("{session} is now only in the trash."),
        N_("Restore it before you empty the trash (dshkeep trash restore {item})."),
    ),
    # Purging
    "purge-what": (N_("Give ids, --all or --older-than, and only one of them."), None),
    "purge-not-deleted": (N_("{session} is not in the trash."), N_("To delete it for good: dshkeep rm --purge {id}")),
    "purge-unrecorded": (
        N_("The disk is full, and the purge stopped midway: {cause}"),
        N_("Run it again if its sessions are still listed, and then `dshkeep gc`."),
    ),
    "sqlite-unchecked": (N_("Copies in DSH's SQLite store, such as forks, cannot be looked for or removed."), None),
    "sqlite-remains": (N_("DSH's SQLite store still holds {session}, and dshkeep cannot change it: {path}"), None),
    "schedule-remains": (
        N_("A schedule's prompt is still in {path}, because DSH is running."),
        N_("The first dshkeep command after DSH has exited removes it."),
    ),
    "database-remains": (
        N_("The search database {path} still holds the session."),
        N_("Quit DSH and delete that file, with its -wal and -shm files. DSH rebuilds it."),
    ),
    # What the check after a purge has found: ids and no titles, since the answer may be logged in a session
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
        N_("{name} of {id} waits in the trash, since the running DSH may be about to use it."),
        N_("It goes by itself after a day. If no draft has it, purge it now (dshkeep trash purge --now {item})."),
    ),
    "attachment-remains": (
        N_("{name} of {id} is still stored, since a log that cannot be read may use it."),
        N_("If no other session needs it, delete it yourself: {path}"),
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

PAGE: dict[str, InPage] = {
    "not-in-trash": InPage(message=N_("That is no longer in the trash.")),
    "ambiguous-item": InPage(N_("Choose one of them there."), "trash"),
    "not-deleted": InPage(N_("The trash's history can undo what was done to it."), "trash"),
    "other-root": InPage(N_("Set the folders in the settings to those that it was deleted from."), "settings"),
    "newer-item": InPage(
        N_("Upgrade dshkeep."), message=N_("An item stays in the trash: a newer dshkeep put it there.")
    ),
    "trash-damaged": InPage(message=N_("{session} cannot come back: some of its files are missing from the trash.")),
    "half-destroyed": InPage(N_("Delete the rest permanently from the trash."), "trash"),
    "unknown-operation": InPage(remedy="trash", message=N_("That change is no longer in the history.")),
    "already-undone": InPage(message=N_("That change has already been undone.")),
    "cannot-undo": InPage(message=N_("That change cannot be undone: what it removed is gone for good.")),
    "cannot-redo": InPage(message=N_("That change took back an edit. To have that edit again, make it again.")),
    "erase-passed-over": TERMINAL_ONLY,
    "still-unfinished": InPage(N_("Mend what stops it, or give it up in the trash's history."), "trash"),
    "not-unfinished": InPage(message=N_("That change is no longer unfinished.")),
    "was-given-up": InPage(
        remedy="trash", message=N_("That change was given up, and has nothing of its own to take back.")
    ),
    "only-in-trash": InPage(N_("Restore it before you empty the trash.")),
    "purge-what": TERMINAL_ONLY,
    "purge-not-deleted": InPage(),
    "purge-unrecorded": InPage(N_("Delete its sessions again if they are still listed, and then reclaim space."), "gc"),
    "schedule-remains": InPage(N_("dshkeep removes it after DSH has exited.")),
    "left-in-trash": InPage(
        N_("Delete it permanently from the trash."),
        "trash",
        message=N_("The trash still holds something of {session}."),
    ),
    "attachment-waits": InPage(
        N_("It goes by itself after a day."),
        message=N_("{name} of {session} waits in the trash, since DSH may be about to use it."),
    ),
    "schedule-has-text": InPage(
        N_("Delete it in DSH, under Automation tasks."),
        message=N_("A schedule that was made in {session} stays, with its prompt."),
    ),
    "attachments-unseen": InPage(
        N_("If that folder is not mounted, mount it, reclaim space and empty the trash."), "gc"
    ),
}
