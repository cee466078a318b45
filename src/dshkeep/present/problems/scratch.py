"""Words for scratch folders."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "scratch-unkept": (
        N_("The scratch folder of {session} goes too. Files that were never kept ({count}): {files}"),
        N_("To copy them into the project first: dshkeep scratch keep {id}"),
    ),
    "scratch-of-other-home": (
        N_("The scratch folder of {session} stays with the home that this one was copied from: {path}"),
        None,
    ),
    "purges-unkept": (
        N_("The trashed scratch folder of {session} goes for good. Files that were never kept ({count}): {files}"),
        N_("To save them, restore it first (dshkeep trash restore {item})."),
    ),
    "purges-other-files": (
        N_("The folder of {session} holds files that are not DSH's. They go for good too ({count}): {files}"),
        None,
    ),
    "purges-older-copies": (
        N_("Only the older copies in the trash go. In the project, these stay as they are ({count}): {files}"),
        None,
    ),
    "nothing-to-keep": (N_("There is no scratch folder with new or changed files."), None),
    "which-scratch": (N_("Several sessions have files to keep: {candidates}."), N_("Name one.")),
    "unknown-file": (N_('"{text}" is not among the new or changed files.'), None),
    "keep-blocked": (
        N_("{path} is not a plain file, or its place in the project is a link, a folder or guarded."),
        None,
    ),
    "keep-changed": (
        N_("Nothing was copied, because files have changed since they were shown ({count}): {files}"),
        N_("Look at them again first."),
    ),
    "keep-ignored": (N_("Files that git ignores are left out ({count}): {files}"), N_("Name them to keep them.")),
    "keep-would-overwrite": (
        N_("{path} would replace the project's file."),
        N_("It can be overwritten (--overwrite); the project's file then goes to the trash."),
    ),
    "changed-since": (N_("{path} has been changed since, and is not overwritten."), None),
    "only-copy": (N_("{path} is now the only copy of that file, and is not removed."), None),
    "scratch-unseen": (
        N_("The project of {session} is missing or empty, so its scratch folder cannot be taken: {path}"),
        N_("Mount the project first, or if it has moved, move its sessions too (dshkeep mv OLD NEW)."),
    ),
}

PAGE: dict[str, InPage] = {
    "scratch-unkept": InPage(N_("You can copy them into the project first.")),
    "purges-unkept": InPage(N_("To save them, restore it first."), "trash"),
    "which-scratch": TERMINAL_ONLY,
    "keep-ignored": TERMINAL_ONLY,
    "unknown-file": InPage(message=N_("A chosen file is no longer among the new or changed files.")),
    "keep-would-overwrite": InPage(N_("It can be overwritten; the project's file then goes to the trash.")),
    "scratch-unseen": InPage(
        N_("Mount the project first. If it has moved, give its new place under Doctor."), "doctor"
    ),
}
