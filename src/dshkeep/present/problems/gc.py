"""Words for folders that are out of sight, and for attachments that are freed, or cannot be."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

_IF_REMOVED = N_(
    "Mount its drive, or put it back. If you removed those sessions yourself, say so (dshkeep gc --missing)."
)
_CHECK_FOLDER = N_("Correct the option, or the folder in the plugin's settings.")
_PURGE_LATER = N_("Quit DSH or wait a day, and purge them (dshkeep trash purge). If no draft has them, pass --now.")
_OR_NOW = N_("Quit DSH, or restart it with the plugin. If no draft has them, pass --now.")

WORDS: dict[str, tuple[str, str | None]] = {
    "root-unmounted": (
        N_("{path} is a link to a folder that is not there, so what DSH keeps in it cannot be seen."),
        N_("Mount its drive, or mend the link."),
    ),
    "root-unknown": (
        N_("The profile {path} sets its {root} folder in a way that only DSH can work out."),
        N_("Write it as an absolute path, or start that profile once with the plugin installed."),
    ),
    "root-empty": (N_("{path} holds no session, although DSH has stored images for some."), _IF_REMOVED),
    "sessions-folder-missing": (N_("{path} is missing, but DSH still lists sessions ({count})."), _IF_REMOVED),
    "sessions-unseen": (N_("DSH still lists sessions ({count}) that are not in {path}."), _IF_REMOVED),
    "stores-unseen": (
        N_("DSH's stores are not in {path}, so pins, schedules and caches cannot be seen."),
        N_("Mount its drive, or put it back. If you removed them yourself, start DSH once."),
    ),
    "not-sessions-folder": (N_("{path} is not a folder of DSH's session logs."), _CHECK_FOLDER),
    "not-storages-folder": (N_("{path} is not a folder of DSH's stores."), _CHECK_FOLDER),
    "other-sessions": (
        N_("This home also has sessions in {path}. They are not listed or changed."),
        N_("To work on those, name that folder (--sessions-root)."),
    ),
    "other-attachments": (N_("A profile keeps images and uploads in {path}. dshkeep does not look there."), None),
    "older-log-continued": (
        N_("An older DSH went on with {session} in {path}. Those turns are only there, so that log stays."),
        N_("The newer DSH does not show them. Searching finds them."),
    ),
    "attachments-stay": (N_("No image or upload is freed, since these cannot be read and may cite any: {names}"), None),
    "attachments-held": (
        N_("Images or uploads ({count}, {size}) wait a day in the trash: a running DSH cannot say if it needs them."),
        _OR_NOW,
    ),
    "attachments-unknown": (
        N_("Unused images or uploads ({count}) stay: a running DSH cannot say if it needs them."),
        _OR_NOW,
    ),
    "attachment-unsent": (
        N_("{name} stays: {session} has it in a draft, or is about to send it."),
        N_("If you took it out of the draft, DSH lets go of it when it restarts."),
    ),
    "attachment-in-flight": (N_("{name} stays: DSH has just stored it for a message."), None),
    "attachments-young": (
        N_("Unused images or uploads ({count}) stay in the trash until they have been there a day, or DSH has exited."),
        _PURGE_LATER,
    ),
    "upload-names-held": (
        N_("DSH is running and may be about to use names of shared uploads ({count}). They wait a day in the trash."),
        _PURGE_LATER,
    ),
    "attachments-new": (
        N_("Unused images or uploads ({count}) stay: they are under a day old, and a running DSH may yet send them."),
        _OR_NOW,
    ),
    "attachments-unsure": (
        N_("Images or uploads ({count}) stay in the trash, because a log that cannot be read may cite them."),
        N_("Find out what is wrong with it (dshkeep doctor), then purge again."),
    ),
    "attachments-wanted": (
        N_("Images or uploads ({count}) stay in the trash, because a session now cites them."),
        N_("dshkeep gc brings them back."),
    ),
    "generation-has-turn": (
        N_("The older log of {session} holds a turn that has been deleted since."),
        N_("Restore that turn first."),
    ),
    "generation-alone": (N_("An older log of {session} cannot return without the session."), None),
}

_SAY_IF_REMOVED = InPage(
    N_("Mount its drive, or put it back. If you removed those sessions yourself, say so under Reclaim."), "gc"
)
_CORRECT_FOLDER = InPage(N_("Correct the folder in the settings."), "settings")
_DELETE_LATER = InPage(N_("Wait a day, then delete them permanently from the trash."))
_RESTART = InPage(N_("That passes once every DSH on this home has been restarted with the plugin."))

PAGE: dict[str, InPage] = {
    "root-empty": _SAY_IF_REMOVED,
    "sessions-folder-missing": _SAY_IF_REMOVED,
    "sessions-unseen": _SAY_IF_REMOVED,
    "not-sessions-folder": _CORRECT_FOLDER,
    "not-storages-folder": _CORRECT_FOLDER,
    "other-sessions": InPage(N_("To work on those, name that folder in the settings."), "settings"),
    "attachments-stay": InPage(
        remedy="doctor",
        message=N_("No image or upload is freed, since some logs cannot be read and may use any of them."),
    ),
    "attachments-held": _RESTART,
    "attachments-unknown": _RESTART,
    "attachments-young": _DELETE_LATER,
    "upload-names-held": _DELETE_LATER,
    "attachments-new": InPage(N_("Wait a day, and reclaim space again.")),
    "attachments-unsure": InPage(N_("Find out what is wrong with it, then delete them again."), "doctor"),
    "attachments-wanted": InPage(N_("Reclaiming space brings them back."), "gc"),
    "generation-has-turn": InPage(N_("Restore that turn first."), "trash"),
}
