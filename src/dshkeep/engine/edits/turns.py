"""Making and taking back a turn deletion.

The trash holds one file: a line of `Saved`, then each changed row twice, as it was and as it became.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import FileIO
from itertools import starmap
from pathlib import Path
from typing import Any

from msgspec import Struct

from dshkeep import jsonio
from dshkeep.dsh.edit.delete_turns import Hollowing, covering_summaries, hollowed
from dshkeep.dsh.edit.draft import Draft, surface_of
from dshkeep.dsh.edit.references import compaction_id, mend
from dshkeep.dsh.edit.spend import Correction, taken_back, usage_corrections, usage_drift, with_drift
from dshkeep.dsh.log import frames
from dshkeep.dsh.log.outline import Outline, outline_of, remembered
from dshkeep.dsh.log.rewrite import packed
from dshkeep.dsh.log.rows import Row, lines_at, row_lines, rows_of_type
from dshkeep.dsh.log.rules import FILLER
from dshkeep.dsh.session import Session
from dshkeep.dsh.stamps import stamp_of
from dshkeep.engine import pending
from dshkeep.engine.editing import LogEditor, editing, session_of, unloadable
from dshkeep.engine.edits.edit import Edit
from dshkeep.engine.journal import number_of
from dshkeep.engine.kinds import Kind
from dshkeep.engine.steps.take import move_out
from dshkeep.engine.store import Store
from dshkeep.engine.trash import Item
from dshkeep.errors import Problem

# Cache rows that hold no text of any turn. DSH computes the others again when it opens the session.
_HARMLESS = ("agentPreset", "agentTeam", "modelSelection", "permissions", "sandboxMode", "subagent", "workingDirectory")
# A later operation may have turned a saved row into one of these. Its own undo restores it, so that is no conflict.
_OTHERS_FILLERS = tuple(f'{{"type":"{FILLER}{kind}"'.encode() for kind in ("subagent", "offload"))


class Saved(Struct, omit_defaults=True):
    changed: list[int]
    scrubbed: list[int]
    correction: Correction | None
    """To the newest reply's usage."""
    offsets: tuple[Correction, ...] = ()
    """To earlier replies, so that the totals stay."""

    @property
    def corrections(self) -> list[Correction]:
        return [self.correction, *self.offsets] if self.correction else []


_read_saved = jsonio.Reader(Saved)


class DeleteTurns(Hollowing, Edit, kw_only=True):
    prompt: str
    """The start of the first turn's prompt, by which the user knows it."""

    def make(self, store: Store, items: Sequence[Item]) -> None:
        item = items[0]
        session = store.catalog.by_id[item.subject.id]
        with editing(store, session) as editor, unloadable(session):
            if editor.session.last_active != item.subject.last_active:
                raise Problem("stale-plan")
            draft = hollowed(outline_of(str(editor.path)), self)
            corrections = usage_corrections(draft)
            newest = corrections[0] if corrections else None
            saved = Saved(sorted(draft.changed), sorted(draft.scrubbed), newest, tuple(corrections[1:]))
            with FileIO(editor.path) as log:
                store.disk.write(store.trash.notes(item), packed(_record(log, draft, saved), frames.is_compressed(log)))
            store.disk.sync()  # The rows are safe in the trash before they leave the log.
            move_out(store, items)
            for correction in saved.corrections:
                draft.patch(correction.seq, correction.apply)
            editor.replace({seq: partial(draft.edit, seq) for seq in draft.changed}, len(draft.nodes))
            _scrub_cache(store, editor, draft)

    def obstacle(self, store: Store, item: Item) -> Problem | None:
        if (saved := saved_of(store, item)) is None:
            return None
        if (session := session_of(store, item)) is None:
            return item.problem("session-gone")
        try:
            back = _compare(store, item, session, saved)
            if back.conflicts:
                return item.problem("later-edit" if _later_edits(store, item) else "rows-moved")
            if back.returned and (clash := _clash_with_later_deletions(store, item, session, saved)):
                return clash
        except Problem as problem:
            return problem
        return store.hosts.edit_refusal(session) if back.returned else None

    def revert(self, store: Store, item: Item) -> None:
        if not (saved := saved_of(store, item)) or not (session := session_of(store, item)):
            return
        if store.hosts.edit_refusal(session) and not _compare(store, item, session, saved).returned:
            return
        with editing(store, session) as editor:
            draft, back = _undone(store, item, editor.session, saved)
            if back.returned:
                for correction in taken_back(draft.nodes, saved.corrections):
                    draft.patch(correction.seq, correction.apply)
                with FileIO(store.trash.notes(item)) as slot:
                    again = _Return(slot, saved)

                    def edit(seq: int, line: bytes) -> bytes:
                        return draft.edit(seq, again(seq, line))

                    changed = {*saved.changed, *draft.changed}
                    editor.replace({seq: partial(edit, seq) for seq in changed}, len(draft.nodes))
            _scrub_cache(store, editor, draft)


def _later_edits(store: Store, item: Item) -> list[Item]:
    edits = (each for each in store.trash.items([]) if each.kind in (Kind.TURNS, Kind.OFFLOAD, Kind.IMAGES_BACK))
    since = number_of(item.operation)
    return [each for each in edits if each.subject.id == item.subject.id and number_of(each.operation) > since]


def _clash_with_later_deletions(store: Store, item: Item, session: Session, saved: Saved) -> Problem | None:
    deletions = (each for each in _later_edits(store, item) if each.kind is Kind.TURNS)
    if not (later := [theirs for each in deletions if (theirs := saved_of(store, each))]):
        return None
    draft, _ = _undone(store, item, session, saved)
    returning = {compaction_id(draft.outline.nodes[seq]) for seq in saved.scrubbed}
    if returning & covering_summaries(draft.outline, {seq for each in later for seq in each.scrubbed}):
        return item.problem("summary-retells")
    # Refitting a row that a later deletion has saved would leave that one with no way back.
    refitted = draft.changed
    return item.problem("later-edit") if any(refitted.intersection(each.changed) for each in later) else None


def saved_of(store: Store, item: Item) -> Saved | None:
    """None if the edit was never begun."""
    with suppress(FileNotFoundError), FileIO(store.trash.notes(item)) as file:
        return _read_saved(next(frames.chunks(file)).partition(b"\n")[0])
    return None


def saved_rows(store: Store, item: Item, row_type: str) -> list[Row]:
    with suppress(OSError, ValueError), FileIO(store.trash.notes(item)) as file:
        return [row for chunk in frames.chunks(file) for row in rows_of_type(chunk, row_type)]
    return []


def _record(log: FileIO, draft: Draft, saved: Saved) -> Iterator[bytes]:
    yield jsonio.encode(saved)
    for seq, line in lines_at(log, saved.changed):
        yield from (line, draft.edit(seq, line))


def _scrub_cache(store: Store, editor: LogEditor, draft: Draft) -> None:
    prompts = [node.time for node in draft.of_type("user/message") if node.data["source"]["kind"] == "user"]

    def scrub(rows: dict[str, Any]) -> None:
        listed = {
            "title": draft.title(),
            "sessionListMetadata": {"blank": False, "lastPromptAt": max(prompts, default=None)},
        }
        for key in list(rows):
            if key in listed:
                rows[key] |= {"seq": len(draft.nodes) - 1, "val": listed[key]}
            elif key not in _HARMLESS:
                del rows[key]

    editor.recache(scrub)
    # A DSH without the plugin has the old previews in memory, and may write them back.
    _scrub_later(store, editor.session.id, store.hosts.any_unmanaged(but=editor.session.id))


def _scrub_later(store: Store, id: str, is_needed: bool) -> None:
    queue = pending.load(store.home)
    queue.caches = sorted({*queue.caches, id} if is_needed else set(queue.caches) - {id})
    pending.save(store.home, store.disk, queue)


def scrub_pending_caches(store: Store) -> None:
    if store.hosts.any_unmanaged():
        return
    for id in pending.load(store.home).caches:
        if (session := store.catalog.by_id.get(id)) is None:
            _scrub_later(store, id, False)
        elif not store.hosts.holder(id):
            with editing(store, session) as editor, unloadable(session):
                _scrub_cache(store, editor, Draft(outline_of(str(editor.path))))


class _Return:
    """Gives the saved rows back to a log's lines, which must be offered in order."""

    def __init__(self, slot: FileIO, saved: Saved) -> None:
        lines = row_lines(slot)
        self._rows = zip(saved.changed, lines, lines, strict=True)
        self._next = next(self._rows, None)
        self.returned: list[int] = []
        self.conflicts = 0

    def __call__(self, seq: int, line: bytes) -> bytes:
        if self._next is None or self._next[0] != seq:
            return line
        (_, before, after), self._next = self._next, next(self._rows, None)
        # Any deletion may have moved tokens to or from a reply. That is no conflict, and they stay where they are.
        if usage_drift(line, before) is not None:
            return line
        if (drift := usage_drift(line, after)) is not None:
            self.returned.append(seq)
            return with_drift(before, drift)
        self.conflicts += not line.startswith(_OTHERS_FILLERS)
        return line

    def finish(self) -> None:
        self.conflicts += self._next is not None


def _undone(store: Store, item: Item, session: Session, saved: Saved) -> tuple[Draft, _Return]:
    """The log with the saved rows back in it, mended to fit whatever has happened since."""
    compared, paths = _compare(store, item, session, saved), (Path(session.log_path or ""), store.trash.notes(item))
    with FileIO(paths[0]) as log, FileIO(paths[1]) as slot, unloadable(session):
        lines = starmap(_Return(slot, saved), enumerate(row_lines(log)))
        draft = Draft(remembered((paths, *map(stamp_of, paths)), lambda: Outline(lines)))
        if not compared.conflicts:
            mend(draft, compared.returned)
    return draft, compared


def _compare(store: Store, item: Item, session: Session, saved: Saved) -> _Return:
    with FileIO(session.log_path or "") as log, FileIO(store.trash.notes(item)) as slot, unloadable(session):
        back = _Return(slot, saved)
        for seq, line in lines_at(log, saved.changed):
            back(seq, line)
        back.finish()
    return back


def outlook(store: Store, item: Item) -> Problem | None:
    """What the model will see once the turns are back."""
    if not (saved := saved_of(store, item)) or not (session := session_of(store, item)):
        return None
    draft, back = _undone(store, item, session, saved)
    shown = {node.seq for node in surface_of(draft.nodes)}
    replies = [seq for seq in back.returned if draft.nodes[seq].type in ("user/message", "assistant/message")]
    return Problem("back-in-context" if shown.issuperset(replies) else "back-in-chat-only")
