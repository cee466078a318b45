"""Items that change something in place, and do not merely move files to the trash."""

from __future__ import annotations

from typing import assert_never

from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.kinds import OnRestore
from dshkeep.engine.trash import Item


def binds_its_operation(item: Item) -> bool:
    """Whether the item's operation can be undone only together with it."""
    edit = edit_of(item)
    return not edit.stands_alone if edit else item.edit is not None


def edit_of(item: Item) -> Edit | None:
    if item.edit is None:
        return None
    # Imported here, since `ls` has no use for them.
    from dshkeep.engine.edits import (
        bring_in,
        empty_folder,
        offload,
        place_files,
        replace_files,
        restore_images,
        set_mark,
        turns,
    )

    match item.kind.on_restore:
        case OnRestore.REFILL_TURNS:
            return turns.DeleteTurns.of(item)
        case OnRestore.CANCEL_OFFLOAD:
            return offload.OffloadImages.of(item)
        case OnRestore.OFFLOAD_AGAIN:
            return restore_images.RestoreImages.of(item)
        case OnRestore.SWAP_BACK:
            return replace_files.ReplaceFiles.of(item)
        case OnRestore.REMOVE_COPIES:
            return place_files.PlaceFiles.of(item)
        case OnRestore.RESET_MARK:
            return set_mark.SetMark.of(item)
        case OnRestore.SEND_AWAY:
            return bring_in.BringIn.of(item)
        case OnRestore.NOTHING:
            return empty_folder.EmptyFolder.of(item)
        case OnRestore.MOVE_BACK | OnRestore.IF_NO_TURN_DELETED | OnRestore.WITH_LAST_TURN | OnRestore.NEVER:
            return None
        case unhandled:
            assert_never(unhandled)
