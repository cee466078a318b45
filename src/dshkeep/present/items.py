"""Words for each kind of trash item."""

from __future__ import annotations

import os
from collections.abc import Callable

from dshkeep.engine.edits.bring_in import BringIn
from dshkeep.engine.edits.offload import OffloadImages
from dshkeep.engine.edits.place_files import PlaceFiles
from dshkeep.engine.edits.restore_images import RestoreImages
from dshkeep.engine.edits.set_mark import SetMark
from dshkeep.engine.edits.turns import DeleteTurns
from dshkeep.engine.kinds import Kind
from dshkeep.engine.plan import Label
from dshkeep.engine.trash import Item
from dshkeep.present.language import N_, _, ngettext
from dshkeep.present.words import title_of


def _turns(item: Item) -> str:
    turns = DeleteTurns.of(item).turns
    if len(turns) > 8:
        return ngettext("{count} turn", "{count} turns", len(turns))
    return ngettext("turn {numbers}", "turns {numbers}", len(turns)).format(numbers=", ".join(map(str, turns)))


def _offloaded(item: Item) -> str:
    return ngettext("{count} offloaded image", "{count} offloaded images", len(OffloadImages.of(item).images))


def _put_back(item: Item) -> str:
    return ngettext("{count} image put back", "{count} images put back", len(RestoreImages.of(item).images))


def _source_file(item: Item) -> str:
    return _("source file {name}").format(name=", ".join(os.path.basename(part.path) for part in item.parts))


def _upload(item: Item) -> str:
    return _("upload {name}").format(name=item.label)


def _placed(item: Item) -> str:
    copies = [file for file in PlaceFiles.of(item).files if file.source]
    return ngettext("{count} kept file", "{count} kept files", len(copies)) if copies else _("the isolation switch")


def _mark(item: Item) -> str:
    names = {"archive": _("archiving"), "unarchive": _("unarchiving"), "pin": _("pinning"), "unpin": _("unpinning")}
    return names[SetMark.of(item).deed]


def _imported(item: Item) -> str:
    if item.parts:
        return _("import: brought forward")
    return _("import: kept beside") if BringIn.of(item).beside else _("import: new")


_NAMES: dict[Kind, str | Callable[[Item], str]] = {
    Kind.SESSION: N_("session"),
    Kind.TURNS: _turns,
    Kind.PLACED: _placed,
    Kind.OFFLOAD: _offloaded,
    Kind.IMAGES_BACK: _put_back,
    Kind.FILES: N_("loose files"),
    Kind.SCRATCH: N_("scratch folders"),
    Kind.VACANT: N_("empty folders"),
    Kind.COPIES: N_("older copies of the log"),
    Kind.ATTACHMENT: N_("stored image"),
    Kind.UPLOAD: _upload,
    Kind.UNUSED: N_("unused attachments"),
    Kind.FREED: N_("freed attachments"),
    Kind.RESIZED: N_("resized copies"),
    Kind.TEMP: N_("temp files"),
    Kind.SPILLS: N_("spilled output"),
    Kind.GENERATIONS: N_("older copies of the log"),
    Kind.REPAIR: N_("repair"),
    Kind.MOVED: N_("move"),
    Kind.IMPORTED: _imported,
    Kind.UNIMPORTED: N_("imported turns"),
    Kind.MARK: _mark,
    Kind.SOURCE_FILE: _source_file,
}
_HELD = {
    Kind.MARK: N_("the way to undo a change of pin or archive mark"),
    Kind.PLACED: N_("the project's files as they were before, and the way to undo"),
    Kind.OFFLOAD: N_("the way to undo an offload"),
    Kind.IMAGES_BACK: N_("the way to undo putting images back"),
    Kind.ATTACHMENT: N_("a stored image, without which it cannot be put back"),
    Kind.MOVED: N_("logs as they were before a move"),
    Kind.IMPORTED: N_("the way to undo an import"),
    Kind.UNIMPORTED: N_("a log as it was imported"),
    Kind.REPAIR: N_("files as they were before a repair"),
}


def attachment_words(label: Label) -> str:
    words = _('upload of "{title}"') if label.is_upload else _('image of "{title}"')
    return words.format(title=title_of(label.title))


def item_words(item: Item) -> str:
    name = _NAMES.get(item.kind, item.kind.value)  # A newer dshkeep's kind goes by its stored name.
    return name(item) if callable(name) else _(name)


def held_words(item: Item) -> str:
    """What a purge of the item destroys, where that is not what it is named after."""
    if item.is_switch:
        return _("the way to undo an isolation switch")
    if item.kind is Kind.PLACED and not item.parts:
        return _("the way to undo keeping files")
    return _(_HELD[item.kind]) if item.kind in _HELD else item_words(item)
