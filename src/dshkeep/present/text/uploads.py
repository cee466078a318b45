"""`upload ls` as text."""

from __future__ import annotations

from dshkeep.operations.uploads.ls import ListedUpload
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.text.table import Column, short_times, table


def upload_lines(uploads: list[ListedUpload]) -> list[str]:
    if not uploads:
        return [_("The session has no uploads.")]
    columns = [
        Column(_("UPLOAD"), right=True, style="cyan"),
        Column(_("WHEN"), minor=1, brief=short_times),
        Column(_("NAME"), elastic=True),
        Column(_("SIZE"), right=True),
        Column(_("STATE"), style="yellow"),
    ]
    rows = [
        (str(each.number), words.local_time(each.time), each.name, words.size(each.bytes), _state(each))
        for each in uploads
    ]
    return list(table(columns, rows))


def _state(upload: ListedUpload) -> str:
    if not upload.stored:
        return _("not on disk")
    return (
        _("shared with {sessions}").format(sessions=words.sessions(len(upload.shared_with)))
        if upload.shared_with
        else ""
    )
