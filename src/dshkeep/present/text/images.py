"""`image ls` as text."""

from __future__ import annotations

from dshkeep.operations.images.ls import Image, totals_of
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.text.style import styled
from dshkeep.present.text.table import Column, short_times, table


def image_lines(images: list[Image]) -> list[str]:
    if not images:
        return [_("The session has no images.")]
    columns = [
        Column(_("IMAGE"), right=True, style="cyan"),
        Column(_("TURN"), right=True),
        Column(_("WHEN"), minor=4, brief=short_times),
        Column(_("FROM"), minor=2),
        Column(_("NAME"), elastic=True),
        Column(_("PIXELS"), right=True, minor=3),
        Column(_("SIZE"), right=True),
        Column(_("TOKENS"), right=True, minor=1),
        Column(_("STATE"), style="yellow"),
    ]
    rows = [
        (
            str(image.number),
            str(image.turn or ""),
            words.local_time(image.time),
            _("upload") if image.source == "upload" else _("tool"),
            image.name or "",
            f"{image.width}x{image.height}",
            words.size(image.bytes),
            f"{image.tokens:,}",
            _state(image),
        )
        for image in images
    ]
    totals = totals_of(images)
    summary = _("In all: {count}, {size}. In context: {sent}, {sent_size}, about {tokens} tokens.").format(
        count=totals.count,
        size=words.size(totals.bytes),
        sent=totals.in_context,
        sent_size=words.size(totals.context_bytes),
        tokens=f"{totals.context_tokens:,}",
    )
    return [*table(columns, rows), styled(summary, "dim")]


def _state(image: Image) -> str:
    states = (
        (image.state == "offloaded", _("offloaded")),
        (image.state == "summarised", _("summarised")),
        (not image.stored, _("not on disk")),
    )
    return ", ".join(name for holds, name in states if holds)
