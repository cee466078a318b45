"""Words for problems of the home, of typed input, and of deleting and restoring."""

from dshkeep.present.language import N_

WORDS: dict[str, tuple[str, str | None]] = {
    # The home
    "no-home": (
        N_("There is no DSH home at {path}."),
        N_("DSH makes it on first use. If yours is elsewhere, pass --home or set DSH_HOME."),
    ),
    "no-folder": (N_("There is no folder at {path}."), None),
    "store-unreadable": (N_("Cannot read {path}: {cause}"), N_("Mend the file or its permissions, then try again.")),
    "store-version": (
        N_("{path} has format {found}, which this dshkeep does not know. It is neither read nor changed."),
        N_("Upgrade dshkeep, or DSH if the file is older."),
    ),
    "in-unknown-store": (
        N_("{session} is mentioned in {path}, whose format ({found}) this dshkeep does not know."),
        N_("Upgrade dshkeep, or DSH if the file is older."),
    ),
    "marks-wait": (
        N_("Pins, places and schedules that belong in {path} cannot be put back: its format ({found}) is unknown."),
        N_("They are kept, and a dshkeep that knows that format puts them back."),
    ),
    "state-version": (N_("{path} was written by a newer dshkeep (format {found})."), N_("Upgrade dshkeep.")),
    "folder-unreadable": (N_("The sessions in {path} are not listed: {cause}"), None),
    "path-too-long": (
        N_("The sessions in {path} are not listed: their paths are longer than Windows allows."),
        N_("Turn on long paths in Windows (the registry value LongPathsEnabled), then try again."),
    ),
    "sqlite-store": (
        N_("DSH keeps sessions in its SQLite store, {path}. dshkeep lists those, but cannot read or change them."),
        None,
    ),
    "link-not-followed": (N_("{path} is a link. Like DSH, dshkeep does not follow it."), None),
    "stray-log": (N_("{path} is a log outside any session folder. It is not listed."), None),
    # What was typed
    "usage": ("{cause}", None),
    "not-an-id": (N_('"{text}" is not a session id.'), N_("`dshkeep ls` shows the ids.")),
    "unknown-id": (N_('No session id starts with "{text}".'), N_("See `dshkeep ls` and `dshkeep trash ls`.")),
    "not-in-trash": (N_('Nothing in the trash has an id that starts with "{text}".'), N_("See `dshkeep trash ls`.")),
    "ambiguous-id": (
        N_('"{text}" is ambiguous: {count} ids start with it, such as {candidates}.'),
        N_("Type more of the id."),
    ),
    "ambiguous-item": (N_("{id} is in the trash more than once."), N_("Name one of these items: {candidates}.")),
    "not-deleted": (N_("{session} has not been deleted."), N_("Undo takes back what was done to it: {candidates}.")),
    "unknown-operation": (N_('There is no operation "{text}".'), N_("See `dshkeep history`.")),
    "ambiguous-age": (
        N_('"{text}" could mean minutes or months.'),
        N_("Write {number}min for minutes, or {number}mo for months."),
    ),
    "ambiguous-date": (N_('In "{text}", the day and the month could be either way round.'), N_("Write YYYY-MM-DD.")),
    "bad-age": (N_('"{text}" is not an age.'), N_("Write a number with a unit (90min, 12h, 30d, 6mo), or YYYY-MM-DD.")),
    "bad-size": (N_('"{text}" is not a size.'), N_("Write it like 500kB, 1.5MB or 2GiB.")),
    "empty-filter": (N_("{option} is empty, and would match every session."), None),
    "nothing-selected": (N_("Name the sessions, by id or with a filter."), N_("See `dshkeep rm --help`.")),
    "purge-what": (N_("Give ids, --all or --older-than, and only one of them."), None),
    # Refusals
    "not-confirmed": (N_("Nothing was changed."), N_("There is no terminal to ask on. Pass --yes to go ahead.")),
    "declined": (N_("Nothing was changed."), None),
    "session-live": (
        N_("{session} is open in DSH."),
        N_("Quit DSH, or run `dshkeep install`: with the plugin, open sessions can be changed too."),
    ),
    "session-pinned": (N_("{session} is pinned."), N_("To delete it, name it by id.")),
    "newer-format": (N_("{session} has log format {found}, which is newer than this dshkeep."), N_("Upgrade dshkeep.")),
    "in-sqlite": (N_("{session} is in DSH's SQLite store, which dshkeep cannot read or change."), None),
    "sqlite-unchecked": (N_("Copies in DSH's SQLite store, such as forks, cannot be looked for or removed."), None),
    "sqlite-remains": (N_("DSH's SQLite store still holds {session}, and dshkeep cannot change it: {path}"), None),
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
    "trash-damaged": (N_("{session} cannot come back: {path} is missing from the trash."), None),
    "already-undone": (N_("{operation} has already been undone."), None),
    "cannot-undo": (
        N_("{operation} cannot be undone: what it removed is gone for good."),
        N_("To undo an earlier operation, name it: `dshkeep history` lists them."),
    ),
    "cannot-redo": (N_("{operation} took back an edit. To have that edit again, make it again."), None),
    "stale-plan": (N_("The sessions changed after the plan was made. Nothing was changed."), N_("Try again.")),
    "dshkeep-busy": (N_("Another dshkeep is still working on this home."), N_("Try again when it has finished.")),
    "write-failed": (N_("Cannot write: {cause}. Nothing was changed."), None),
    "system-error": (N_("The system refused: {cause}"), None),
    "interrupted": (N_("Interrupted."), None),
    # What is stuck, or would get stuck
    "still-unfinished": (
        N_("{operation} is unfinished."),
        N_("Mend what stops it, or give it up (dshkeep give-up {operation})."),
    ),
    "not-unfinished": (N_('There is no unfinished operation "{text}".'), N_("See `dshkeep history`.")),
    "was-given-up": (
        N_("{operation} was given up, and has nothing of its own to take back."),
        N_("See `dshkeep trash ls`."),
    ),
    "erase-passed-over": (N_("The erase {operation} cannot be undone, and is passed over."), None),
    "recovered-partly": (
        N_("{operation} had been interrupted, and is rolled back in part. The rest is in the trash."),
        None,
    ),
    "recovered-split": (
        N_(
            "{operation} had been interrupted. "
            "The families that DSH has used since are moved (sessions: {count}); the others are not."
        ),
        N_("To move the others, run the same `dshkeep mv` again."),
    ),
    "left-behind": (
        N_("{session} has changed too much to follow its family."),
        N_("To move the others, run the same `dshkeep mv` again."),
    ),
    "half-destroyed": (
        N_("{session} cannot come back: a purge has destroyed part of it."),
        N_("Purge the rest (dshkeep trash purge {item})."),
    ),
    "only-in-trash": (
        N_("{session} is now only in the trash."),
        N_("Restore it before you empty the trash (dshkeep trash restore {item})."),
    ),
    "project-out-of-reach": (
        N_("The folder {path} is missing or empty, so nothing is put there."),
        N_("Mount it, or give it its old name again. What belongs there waits in the trash."),
    ),
    "not-writable": (N_("You cannot write in {path}."), N_("Change its owner or its permissions, then try again.")),
    "cannot-empty": (
        N_("You cannot empty {path}, which is another user's."),
        N_("Change its owner or its permissions, then try again."),
    ),
    "must-stay": (
        N_("{session} stays, with its family. {cause}"),
        N_("Change its owner or its permissions, then try again."),
    ),
    "attachments-left-for-gc": (
        N_("Images and uploads stay ({count}), since what is skipped may use them."),
        N_("`dshkeep gc` takes those that nothing cites."),
    ),
    "purge-unrecorded": (
        N_("The disk is full, and the purge stopped midway: {cause}"),
        N_("Run it again if its sessions are still listed, and then `dshkeep gc`."),
    ),
    "closed-to-owner": (
        N_("{owner}, who owns this home, cannot read {path}. DSH may then list nothing."),
        N_("Give it back with `chown -R {owner}`, and check its permissions."),
    ),
    # Remarks on a plan or a result
    "waiting-for-dshkeep": (N_("Waiting for another dshkeep to finish."), None),
    "recovered-back": (N_("{operation} had been interrupted, and is now rolled back."), None),
    "recovered-forward": (N_("{operation} had been interrupted, and is now finished."), None),
    "unfinished": (
        N_("{operation} stopped midway: {cause}"),
        N_("Mend that, and the next command finishes or rolls it back. Or give it up (dshkeep give-up {operation})."),
    ),
    "edits-pending": (
        N_("DSH is running and would overwrite edits to its workspace list and schedules, so they are pending."),
        N_("The first dshkeep command after DSH has exited makes them."),
    ),
    "workspace-gone": (N_("The workspace {path} is no longer in DSH, so its sessions come back ungrouped."), None),
    "partly-out-of-trash": (N_("Of this operation's items, {count} had already been restored or purged."), None),
    "file-in-the-way": (N_("{path} exists and differs, so the trashed file stays in the trash."), None),
    "still-there": (N_("{path} is still there."), None),
    "not-back": (N_("{path} is not back."), None),
    "schedule-remains": (
        N_("A schedule's prompt is still in {path}, because DSH is running."),
        N_("The first dshkeep command after DSH has exited removes it."),
    ),
    "database-remains": (
        N_("The search database {path} still holds the session."),
        N_("Quit DSH and delete that file, with its -wal and -shm files. DSH rebuilds it."),
    ),
    "sqlite-keeps-spills": (
        N_("Files of spilled output stay ({count}), since a fork in DSH's SQLite store may use them."),
        None,
    ),
    "parent-keeps-listing": (N_("{session} cannot be changed, and will go on listing its deleted subagents."), None),
}
