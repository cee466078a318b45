"""Words for backups."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

_ELSEWHERE = N_("Choose a new or empty folder, best on another drive.")
_DOCTOR = N_("See `dshkeep doctor {id}`.")

WORDS: dict[str, tuple[str, str | None]] = {
    "backup-where": (N_("Name the backup's folder."), None),
    "backup-relative": (N_("The folder of the daily backup must be given by its whole path."), None),
    "backup-inside-home": (N_("{path} lies inside DSH's home."), _ELSEWHERE),
    "backup-inside-backup": (N_("{path} lies inside a backup or an export."), _ELSEWHERE),
    "backup-not-empty": (N_("{path} is neither empty nor a backup."), _ELSEWHERE),
    "backup-no-parent": (N_("The folder that would hold {path} does not exist."), N_("Is its drive plugged in?")),
    "backup-of-another-home": (
        N_("{path} is the backup of another home."),
        N_("If this home takes the place of that one, run `dshkeep backup {argument} --adopt`."),
    ),
    "backup-vanished": (
        N_("The backup at {path} is not there."),
        N_("Plug in its drive. If it is gone for good, run `dshkeep backup {argument} --forget`."),
    ),
    "backup-unknown": (N_("{path} is not a backup of this home."), N_("`dshkeep status` lists them.")),
    "backup-failed": (N_("The backup to {path} failed: {cause}"), N_("What it held before is still there.")),
    "backup-incomplete": (
        N_("The last backup to {path} is incomplete. Problems: {count}."),
        N_("Run it again to see them."),
    ),
    "backup-not-private": (N_("Other users may be able to read {path}: its drive keeps no permissions."), None),
    "backup-kept-good": (N_("The backup keeps its earlier copy for {session}: {path} is damaged ({cause})."), _DOCTOR),
    "backup-damaged": (N_("{session} is damaged ({cause}), and the backup has no better copy."), _DOCTOR),
    "backup-not-copied": (N_("{path}, of {session}, could not be copied: {cause}"), None),
    "backup-in-use": (N_("A DSH that runs on the backup has {session} open, so it was not brought up to date."), None),
    "backup-marks-kept": (
        N_("Pins, archive marks and schedules were not brought up to date, because {name} cannot be read."),
        None,
    ),
    "backup-rewritten": (N_("{session} was rewritten. Its earlier copy is {item} in the backup's trash."), None),
    "backup-which-copy": (N_("Name one earlier copy, by its item in the backup's trash. {candidates}"), None),
    "backup-turns-stay": (
        N_("The backup's copy of {session} still has the purged turns, and this home has no sound copy to replace it."),
        N_("Restore or repair the session here, or purge it whole. Then clean the backup again."),
    ),
    "backup-holds-purged": (
        N_("The backup at {path} still holds what is purged here."),
        N_("Clean it with `dshkeep backup {argument} --clean`."),
    ),
    "backup-unchecked-purged": (
        N_("The backup at {path} could not be checked, and may still hold the text."),
        N_("When its drive is back, run `dshkeep backup {argument} --clean`."),
    ),
    "backup-holds-erased": (
        N_("The backup at {path} still holds the string."),
        N_("Clean it with `dshkeep --home {argument} erase`."),
    ),
    "backup-unchecked-erased": (
        N_("The backup at {path} could not be checked, and may still hold the text."),
        N_("When its drive is back, run `dshkeep --home {argument} erase`."),
    ),
}

_IN_TERMINAL = InPage(N_("Clean it from a terminal, as the manual says under Backup."))

PAGE: dict[str, InPage] = {
    "backup-where": TERMINAL_ONLY,
    "backup-unknown": TERMINAL_ONLY,
    "backup-rewritten": InPage(message=N_("{session} was rewritten. Its earlier copy is in the backup's trash.")),
    "backup-which-copy": TERMINAL_ONLY,
    "backup-turns-stay": TERMINAL_ONLY,
    "backup-kept-good": InPage(None, "doctor"),
    "backup-damaged": InPage(None, "doctor"),
    "backup-of-another-home": InPage(_ELSEWHERE),
    "backup-vanished": InPage(N_("Is its drive plugged in?")),
    "backup-incomplete": InPage(N_("The doctor finds damaged sessions."), "doctor"),
    "backup-holds-purged": _IN_TERMINAL,
    "backup-unchecked-purged": _IN_TERMINAL,
    "backup-holds-erased": _IN_TERMINAL,
    "backup-unchecked-erased": _IN_TERMINAL,
}
