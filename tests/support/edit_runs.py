"""Random runs of turns, compactions, deletions, undos and purges on one session, checked after every step.

Each turn has a word of its own, and a summary repeats every word that it was given, as a thorough model would.
"""

import itertools
import json
import random
import re
from collections import Counter
from io import FileIO

from dshkeep.dsh.log.validation import validate
from dshkeep.errors import Problem
from dshkeep.operations.trash.purge import Purge
from dshkeep.operations.trash.undo import Undo
from dshkeep.operations.turns.rm import RemoveTurns, choices
from rig import logs
from tests.marked.transcript import MODEL, Transcript, text
from tests.support.made import NOW, do


def words_in(value):
    return set(re.findall(r"WORD-run-\d+-\d+-", json.dumps(value)))


def spent(rows):
    totals = Counter()
    for row in (row for row in rows if row["type"] == "assistant/message"):
        usage = row["data"]["usage"]
        assert min(usage.values()) >= 0
        totals.update(usage)
    return +totals


class Run:
    def __init__(self, made, seed):
        self.made, self.chance, self.id = made, random.Random(seed), f"run-{seed}"
        self.log = made.session(self.id, cached=False)
        self.talk = Transcript(self.id, logs.rows(self.log)[0], self.chance, itertools.count(NOW))
        self.spent, self.done = Counter(), Counter()
        self.deleted, self.undoable = set(), {}
        self.kept = set()
        """Words that the user has chosen to leave in a summary."""

    def play(self, steps):
        for step in [*[self.say] * 4, self.compact, self.say, self.say, self.compact]:
            step()
        moves = {self.say: 2, self.compact: 2, self.delete: 5, self.undo: 3, self.purge: 1}
        for step in self.chance.choices(list(moves), list(moves.values()), k=steps):
            step()
            self.check()
        return self

    def word(self, turn):
        return f"WORD-{self.id}-{turn}-"

    def say(self):
        start, own = len(self.talk.rows), self.word(self.talk.turn + 1)
        self.talk.ask(f"Asked {own}")
        for _ in range(self.chance.randrange(3)):
            self.talk.use("bash", {"command": own}, own)
        self.talk.answer(f"Said {own}")
        self.spent += spent(self.talk.rows[start:])
        self._save()

    def compact(self):
        """Like DSH, it starts after the system prompt and may end anywhere but between a call and its result."""
        talk, shown = self.talk, self._shown()[1:]
        ends = [at for at in range(max(2, len(shown) - 6), len(shown)) if shown[at]["type"] != "tool/result"]
        if not ends:
            return
        span = shown[: self.chance.choice(ends)]
        seqs, own = [row["seq"] for row in span], {"compactionId": talk.uuid()}
        summary = [text(" ".join([own["compactionId"], *sorted(words_in(span))]))]
        start = talk.add("compaction/start", own | {"turn": None})
        shadow = {"shadowedRange": {"start": seqs[0], "end": seqs[-1]}, "shadowedSeqs": seqs, "shadowedTokenCount": 9}
        told = talk.add("compaction/summary", own | shadow | MODEL | {"summary": summary})
        message = {"content": [text("<"), *summary, text(">")], "role": "user", "id": talk.uuid()}
        talk.add(
            "user/message",
            message | {"source": {"kind": "compact-checkpoint"} | own},
            sourceEventSeqs=[start, told, *seqs],
            surfaceOp={"op": "replace", "startSeq": seqs[0], "endSeq": seqs[-1]},
        )
        talk.add("compaction/end", own | {"turn": None})
        self._save()

    def delete(self, turn=None, summary=None):
        if not (living := sorted(set(range(1, self.talk.turn + 1)) - self.deleted)):
            return None
        turn, summary = turn or self.chance.choice(living), summary or self.chance.choice(["keep", "edit", "drop"])
        offered = choices(self.made.store(), RemoveTurns(self.id, (turn,))).summaries
        texts = {each.id: each.text.replace(self.word(turn), "") for each in offered}
        operation = self._do(RemoveTurns(self.id, (turn,), summary, texts))
        self.undoable[operation] = turn
        self.deleted.add(turn)
        self.kept |= {self.word(turn)} if offered and summary == "keep" else set()
        self.done[summary, min(2, len(offered))] += 1
        return operation

    def undo(self):
        if not self.undoable:
            return
        operation = self.chance.choice(list(self.undoable))
        try:
            undone = self._do(Undo(operation))
        except Problem:
            undone = None
        assert undone or operation != list(self.undoable)[-1], "the newest deletion can always be undone"
        if undone:
            self.deleted.remove(turn := self.undoable.pop(operation))
            assert any(self.word(turn) in words_in(row) for row in self.talk.rows if row["type"] == "assistant/message")

    def purge(self):
        if not self.undoable:
            return
        operation = self.chance.choice(list(self.undoable))
        own = self.word(self.undoable[operation])
        self._do(Purge((operation,)))
        trashed = {item.operation for item in self.made.store().trashed()}
        self.undoable = {key: turn for key, turn in self.undoable.items() if key in trashed}
        for path in (path for path in self.made.home.state.rglob("*") if path.is_file() and own not in self.kept):
            content = path.read_bytes()
            assert own.encode() not in (b"".join(logs.frames(path)) if content[:2] == b"\x28\xb5" else content), path

    def check(self):
        rows = self.talk.rows
        assert not (words_in(rows) - self.kept) & set(map(self.word, self.deleted))
        assert spent(rows) == self.spent
        for data in (row["data"] for row in rows if row["type"] == "compaction/summary"):
            assert data["summary"][0]["text"].startswith(data["compactionId"])
        messages = [row["data"].get("message", row["data"]) for row in self._shown()]
        calls = [block["id"] for each in messages for block in each["content"] if block["type"] == "tool-call"]
        assert calls == [each["toolCallId"] for each in messages if each["role"] == "tool"]

    def _shown(self):
        with FileIO(self.log) as log:
            return [self.talk.rows[seq] for seq in validate(log).surface.seqs]

    def _save(self):
        logs.write(self.log, logs.framed(self.talk.header, self.talk.rows))

    def _do(self, request):
        operation = do(self.made.store(), request.plan).operation
        self.talk.rows = logs.rows(self.log)[1:]
        return operation
