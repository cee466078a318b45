"""Words for problems that any command can meet."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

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
    "ambiguous-id": (
        N_('"{text}" is ambiguous: {count} ids start with it, such as {candidates}.'),
        N_("Type more of the id."),
    ),
    "ambiguous-age": (
        N_('"{text}" could mean minutes or months.'),
        N_("Write {number}min for minutes, or {number}mo for months."),
    ),
    "ambiguous-date": (N_('In "{text}", the day and the month could be either way round.'), N_("Write YYYY-MM-DD.")),
    "bad-age": (N_('"{text}" is not an age.'), N_("Write a number with a unit (90min, 12h, 30d, 6mo), or YYYY-MM-DD.")),
    "bad-size": (N_('"{text}" is not a size.'), N_("Write it like 500kB, 1.5MB or 2GiB.")),
    "ambiguous-workspace": (N_('Several workspaces are called "{text}": {paths}'), N_("Give its whole path.")),
    "unknown-workspace": (N_('No workspace has the path or name "{text}". There are: {workspaces}'), None),
    "workspace-assumed": (N_('No session was started in "{text}". These are the sessions of {path}.'), None),
    "workspace-suggested": (
        N_('No session was started in "{text}".'),
        N_("If you mean {path}, give that as --workspace."),
    ),
    "empty-filter": (N_("{option} is empty, and would match every session."), None),
    # Refusals
    "not-confirmed": (N_("Nothing was changed."), N_("There is no terminal to ask on. Pass --yes to go ahead.")),
    "declined": (N_("Nothing was changed."), None),
    "session-live": (
        N_("{session} is open in DSH."),
        N_("Quit DSH, or run `dshkeep install`: with the plugin, open sessions can be changed too."),
    ),
    "newer-format": (N_("{session} has log format {found}, which is newer than this dshkeep."), N_("Upgrade dshkeep.")),
    "in-sqlite": (N_("{session} is in DSH's SQLite store, which dshkeep cannot read or change."), None),
    "stale-plan": (N_("The sessions changed after the plan was made. Nothing was changed."), N_("Try again.")),
    "dshkeep-busy": (N_("Another dshkeep is still working on this home."), N_("Try again when it has finished.")),
    "write-failed": (N_("Cannot write: {cause}. Nothing was changed."), None),
    "system-error": (N_("The system refused: {cause}"), None),
    "interrupted": (N_("Interrupted."), None),
    # What is stuck, or would get stuck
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
    "still-there": (N_("{path} is still there."), None),
    "sqlite-keeps-spills": (
        N_("Files of spilled output stay ({count}), since a fork in DSH's SQLite store may use them."),
        None,
    ),
}

_MOVE_AGAIN = InPage(N_("To move the others, ask for the same move again."), "doctor")

PAGE: dict[str, InPage] = {
    "ambiguous-workspace": TERMINAL_ONLY,
    "unknown-workspace": TERMINAL_ONLY,
    "workspace-assumed": TERMINAL_ONLY,
    "workspace-suggested": TERMINAL_ONLY,
    "no-home": InPage(N_("DSH makes it on first use.")),
    "path-too-long": InPage(N_("Turn on long paths in Windows, then try again.")),
    "usage": TERMINAL_ONLY,
    "not-an-id": InPage(message=N_("That does not name a session.")),
    "unknown-id": InPage(remedy="trash", message=N_("That session is no longer here. It may have been deleted.")),
    "ambiguous-id": InPage(N_("Type more of it."), message=N_("That matches {count} sessions.")),
    "ambiguous-age": TERMINAL_ONLY,
    "ambiguous-date": TERMINAL_ONLY,
    "bad-age": TERMINAL_ONLY,
    "bad-size": TERMINAL_ONLY,
    "empty-filter": InPage(message=N_("A field is empty, and would match every session.")),
    "not-confirmed": TERMINAL_ONLY,
    "declined": TERMINAL_ONLY,
    "interrupted": TERMINAL_ONLY,
    "session-live": InPage(N_("Another DSH holds it, without this plugin. Quit that DSH, then try again.")),
    "recovered-partly": InPage(remedy="trash"),
    "recovered-split": _MOVE_AGAIN,
    "left-behind": _MOVE_AGAIN,
    "attachments-left-for-gc": InPage(N_("Reclaim takes those that nothing uses."), "gc"),
    "closed-to-owner": InPage(N_("Make {owner} its owner again, and check its permissions.")),
    "unfinished": InPage(N_("Mend what stops it, or give it up in the trash's history."), "trash"),
    "edits-pending": InPage(N_("dshkeep makes them after that DSH has exited.")),
}
