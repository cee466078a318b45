"""After rows have gone or come back, refit the rows that refer to others, so that DSH loads the log again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable

from dshkeep.dsh.edit.draft import Draft
from dshkeep.dsh.log.outline import Node
from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.surface import Surface

_TITLE_ROWS = ("session/title", "session/title-llm-request")
_COMPACTION_ROWS = ("compaction/start", "compaction/summary", "compaction/end")


def compaction_id(node: Node) -> str | None:
    """The compaction that the row is part of, if any: its three rows, and the message that stands for the summary."""
    owner = node.data.get("source", {}) if node.type == "user/message" and node.replaces else node.data
    return owner.get("compactionId") if node.type in (*_COMPACTION_ROWS, "user/message") else None


def fill_compactions(draft: Draft, ids: Collection[str | None]) -> None:
    if not ids:
        return
    for node in draft.nodes:
        if (id := compaction_id(node)) and id in ids:
            draft.fill(node.seq)


def mend(draft: Draft, returned: Collection[int] = ()) -> None:
    """`returned` are the rows that an undo has just put back."""
    _Mender(draft, set(returned)).run()


class _Mender:
    def __init__(self, draft: Draft, returned: set[int]) -> None:
        self._draft = draft
        self._returned = returned
        self._surface = Surface()
        self._replaced_by: dict[int, int] = {}

    def run(self) -> None:
        draft, prompts, emptied = self._draft, set(), set()
        for node in draft.nodes:
            if node.replaces:
                self._replacement(node)
            elif node.is_on_surface:
                self._surface.add(node.seq, node.type)
                if node.type == "user/message" and node.data["source"]["kind"] == "user":
                    prompts.add(node.seq)
            elif node.type in ("compaction/summary", "compaction/prune"):
                if not self._shadow(node):
                    emptied.add(compaction_id(node))
            elif node.type == "image/offload":
                self._offload(node)
            elif node.type in _TITLE_ROWS and not prompts.issuperset(node.data["messageSeqs"]):
                draft.fill(node.seq)
        fill_compactions(draft, emptied)

    def _fit(self, node: Node, ends: tuple[int, int], cited: Iterable[int]) -> slice | None:
        """Where on the surface the row's span now lies, or None if nothing is left of it."""
        surface, is_summary = self._surface, bool(compaction_id(node))
        if surface.shown.issuperset(ends) and not any(self._is_blank_to(node, seq) for seq in ends):
            place = surface.place_of(*ends)
            start, stop = place.start, place.stop
        else:
            said = (seq for seq in cited if not self._is_blank_to(node, seq))
            # An undo may have brought back an earlier summary, which now stands in for some of the cited rows.
            standing = {self._stand_in(seq) if is_summary else seq for seq in said} - {surface.head}
            if not (places := [at for at, seq in enumerate(surface.seqs) if seq in standing]):
                return None
            start, stop = places[0], places[-1] + 1
        # A provider refuses a result whose call has been summarised away.
        while is_summary and stop < len(surface.seqs) and self._draft.nodes[surface.seqs[stop]].type == "tool/result":
            stop += 1
        return slice(start, stop)

    def _is_blank_to(self, citing: Node, seq: int) -> bool:
        """Whether the reply is blank, or was when `citing` was written. No span begins or ends with such a one."""
        row = self._draft.nodes[seq]
        was_blank = row.type == "assistant/message" and seq in self._returned and citing.seq not in self._returned
        return row.is_blank or was_blank

    def _stand_in(self, seq: int) -> int:
        while seq in self._replaced_by:
            seq = self._replaced_by[seq]
        return seq

    def _shadow(self, node: Node) -> bool:
        data, nodes = node.data, self._draft.nodes
        ends = data["shadowedRange"]["start"], data["shadowedRange"]["end"]
        if (place := self._fit(node, ends, data["shadowedSeqs"])) is None:
            self._draft.fill(node.seq)
        elif (span := self._surface.seqs[place]) != data["shadowedSeqs"] or self._draft.scrubbed.intersection(span):
            self._draft.set_data(
                node.seq,
                shadowedRange={"start": span[0], "end": span[-1]},
                shadowedSeqs=span,
                shadowedTokenCount=sum(nodes[seq].tokens for seq in span),
            )
        return place is not None

    def _replacement(self, node: Node) -> None:
        assert node.replaces
        if (place := self._fit(node, node.replaces, node.sources)) is None:
            return self._draft.fill(node.seq)
        span, nodes = self._surface.seqs[place], self._draft.nodes
        if (span[0], span[-1]) != node.replaces or not set(node.sources).issuperset(span):
            others = [seq for seq in node.sources if nodes[seq].type in _COMPACTION_ROWS]
            operation = {"op": "replace", "startSeq": span[0], "endSeq": span[-1]}
            self._draft.patch(
                node.seq,
                lambda row: row.update(surfaceOp=operation, sourceEventSeqs=[*others, *span]),
                replaces=(span[0], span[-1]),
                sources=(*others, *span),
            )
        self._surface.add(node.seq, node.type, place)
        return self._replaced_by.update(dict.fromkeys(span, node.seq))

    def _offload(self, node: Node) -> None:
        targets, offloaded = [], self._surface.offloaded
        for target in node.data["targets"]:
            seq = target["seq"]
            present = range(self._draft.nodes[seq].images if seq in self._surface.shown else 0)
            if indexes := [at for at in target["imageIndexes"] if at in present and at not in offloaded[seq]]:
                offloaded[seq].update(indexes)
                targets.append({"seq": seq, "imageIndexes": indexes})
        if not targets:
            self._draft.fill(node.seq)
        elif targets != node.data["targets"]:
            self._draft.set_data(node.seq, targets=targets)


def unqueue(draft: Draft, ids: Collection[str]) -> None:
    """Take messages out of every inbox row, as if they had never been queued."""
    queues: dict[str, list[str]] = defaultdict(list)
    for node in list(draft.of_type("agent/inbox/spliced")):
        queue, start = queues[node.data["target"]], node.data["start"]
        end, inserted = start + node.data.get("removedCount", 0), [each["id"] for each in node.data["inserted"]]
        new_start, removed = (sum(id not in ids for id in part) for part in (queue[:start], queue[start:end]))
        kept = [id for id in inserted if id not in ids]
        queue[start:end] = inserted
        if (new_start, removed, kept) == (start, end - start, inserted):
            continue
        if not kept and not removed:
            draft.fill(node.seq)
            continue

        def refit(row: Json, start: int = new_start, removed: int = removed) -> None:
            data = row["data"]
            data |= {"start": start, "inserted": [each for each in data["inserted"] if each["id"] not in ids]}
            if removed:
                data["removedCount"] = removed
            else:
                for key in ("removedCount", "outcome"):
                    data.pop(key, None)

        draft.patch(node.seq, refit, scrubs=kept != inserted)
