"""Words for erasing. None of them is ever given the string."""

from dshkeep.present.language import N_

WORDS: dict[str, tuple[str, str | None]] = {
    "erase-too-short": (
        N_("That string is too short or too plain: it would match ordinary text. It needs {shortest} characters."),
        N_("Give more of it, with what stands next to it."),
    ),
    "erase-too-long": (N_("That string is longer than {longest} characters."), None),
    "erase-too-common": (
        N_("That string is an ordinary word, and erasing it would wreck the logs."),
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
    "erase-foreign": (
        N_("{path} holds the string, and dshkeep cannot edit it."),
        N_("If it is DSH's search database, quit DSH and delete it, with its -wal and -shm files."),
    ),
    "erase-upload": (
        N_("{path} is an uploaded or binary file that holds the string, and cannot be edited."),
        N_("Delete the turn or session that uses it, and purge."),
    ),
    "erase-in-memory": (
        N_("DSH is running without the plugin, and may write the string back from memory."),
        N_("Erase it again after DSH has exited."),
    ),
    "erase-left": (N_("{path} still holds the string."), None),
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
