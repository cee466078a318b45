"""The kinds of trash item, and what purge, search, restore and erase do with each."""

from __future__ import annotations

from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, Self


class OnPurge(Enum):
    """What else goes with the item, and what takes it along. A session's purge takes its items, unless this says no."""

    SESSION = auto()
    """Takes its subagents and its other items along. The check afterwards looks for the text of its logs."""
    ROWS = auto()
    """Takes along the items that repeat its rows. The check looks for their text, saved as by `edits/turns.py`."""
    WITH_ANY_ROWS = auto()
    """A copy of the conversation, which goes when any `ROWS` of its session do."""
    WITH_LATER_ROWS = auto()
    """A log as it once was, which goes when `ROWS` that were cut out after it do."""
    WITH_SESSION = auto()
    """Holds no rows of a log."""
    ONLY_IF_NAMED = auto()
    """Its parts are the user's own files. They never go along with a session, and the plan warns of them."""
    IF_UNCITED = auto()
    """An attachment. It stays while a log cites it, or a running DSH may be about to."""
    AT_ONCE = auto()
    """Holds nothing, so the operation that takes it also purges it."""
    NEVER = auto()


class OnSearch(Enum):
    LOGS = auto()
    """`search --trash` reads the session folder among its parts."""
    ROWS = auto()
    SKIP = auto()


class OnRestore(Enum):
    MOVE_BACK = auto()
    IF_NO_TURN_DELETED = auto()
    """Moves back, but not while that would put a deleted turn beside the log again."""
    WITH_LAST_TURN = auto()
    """Moves back by itself when the session's last deleted turn is restored, and not before."""
    # Each of these eight is undone by an `Edit`, which `edits.edit_of` finds.
    REFILL_TURNS = auto()
    CANCEL_OFFLOAD = auto()
    OFFLOAD_AGAIN = auto()
    SWAP_BACK = auto()
    REMOVE_COPIES = auto()
    RESET_MARK = auto()
    SEND_AWAY = auto()
    NOTHING = auto()
    NEVER = auto()


class OnErase(Enum):
    """`erase` and `secrets` read every file of every item. This says how."""

    ALL = auto()
    KEEP_EDIT = auto()
    """Its `edit` holds paths and hashes, by which an undo finds its files, and so stays as it is."""
    AS_TEXT = auto()
    """As `KEEP_EDIT`. Its files are the user's, and are plain text to us even if they look like DSH's."""


class Handling(NamedTuple):
    stored_as: str
    on_purge: OnPurge
    on_search: OnSearch
    on_restore: OnRestore
    on_erase: OnErase


class Kind(StrEnum):
    on_purge: OnPurge
    on_search: OnSearch
    on_restore: OnRestore
    on_erase: OnErase

    SESSION = Handling("session", OnPurge.SESSION, OnSearch.LOGS, OnRestore.MOVE_BACK, OnErase.ALL)
    TURNS = Handling("turns", OnPurge.ROWS, OnSearch.ROWS, OnRestore.REFILL_TURNS, OnErase.ALL)
    OFFLOAD = Handling("offload", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.CANCEL_OFFLOAD, OnErase.ALL)
    IMAGES_BACK = Handling(
        "images-back", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.OFFLOAD_AGAIN, OnErase.KEEP_EDIT
    )
    # Older logs and caches: those that left with a deleted turn, and those that `gc` took.
    COPIES = Handling("copies", OnPurge.WITH_ANY_ROWS, OnSearch.SKIP, OnRestore.WITH_LAST_TURN, OnErase.ALL)
    GENERATIONS = Handling(
        "generations", OnPurge.WITH_LATER_ROWS, OnSearch.SKIP, OnRestore.IF_NO_TURN_DELETED, OnErase.ALL
    )
    # What `mv`, `doctor --fix` and the scratch commands replaced or removed.
    MOVED = Handling("moved", OnPurge.WITH_LATER_ROWS, OnSearch.SKIP, OnRestore.SWAP_BACK, OnErase.KEEP_EDIT)
    REPAIR = Handling("repair", OnPurge.WITH_LATER_ROWS, OnSearch.SKIP, OnRestore.SWAP_BACK, OnErase.KEEP_EDIT)
    # An imported session, with the log that it replaced, if any; and the imported log that an undo took out again.
    IMPORTED = Handling("imported", OnPurge.WITH_LATER_ROWS, OnSearch.SKIP, OnRestore.SEND_AWAY, OnErase.KEEP_EDIT)
    UNIMPORTED = Handling("unimported", OnPurge.WITH_LATER_ROWS, OnSearch.SKIP, OnRestore.SWAP_BACK, OnErase.KEEP_EDIT)
    PLACED = Handling("placed", OnPurge.ONLY_IF_NAMED, OnSearch.SKIP, OnRestore.REMOVE_COPIES, OnErase.AS_TEXT)
    VACANT = Handling("vacant", OnPurge.AT_ONCE, OnSearch.SKIP, OnRestore.NOTHING, OnErase.KEEP_EDIT)
    # A pin or an archive mark that was given or taken away. It has no files.
    MARK = Handling("mark", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.RESET_MARK, OnErase.KEEP_EDIT)
    # Attachments: one that nothing cited, one that a purge freed but a DSH may need, and an offloaded image.
    UNUSED = Handling("unused", OnPurge.IF_UNCITED, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    FREED = Handling("freed", OnPurge.IF_UNCITED, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    ATTACHMENT = Handling("attachment", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    # An upload that was deleted from a session that stays, and whose log still cites it.
    UPLOAD = Handling("upload", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    # What a session left behind, or any part of an item that could not return with the rest.
    FILES = Handling("files", OnPurge.WITH_SESSION, OnSearch.LOGS, OnRestore.MOVE_BACK, OnErase.ALL)
    SOURCE_FILE = Handling("source-file", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    SCRATCH = Handling("scratch", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    SPILLS = Handling("spills", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    RESIZED = Handling("resized", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)
    TEMP = Handling("temp", OnPurge.WITH_SESSION, OnSearch.SKIP, OnRestore.MOVE_BACK, OnErase.ALL)

    @classmethod
    def _of(cls, row: Handling) -> Self:
        kind = str.__new__(cls, row.stored_as)
        kind._value_, kind.on_purge, kind.on_search, kind.on_restore, kind.on_erase = row
        kind._name_ = row.stored_as.upper()
        return kind

    def __new__(cls, *row: Any) -> Self:
        return cls._of(Handling(*row))

    @classmethod
    def _missing_(cls, value: object) -> Self:
        """A newer dshkeep's kind. It is listed, searched and erased, and otherwise left for that version."""
        return cls._of(Handling(str(value), OnPurge.NEVER, OnSearch.LOGS, OnRestore.NEVER, OnErase.ALL))
