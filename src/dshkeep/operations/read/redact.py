"""Masking, in what is printed, the keys and tokens that `secrets` finds in the log."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from io import FileIO

from dshkeep.dsh import transcripts
from dshkeep.dsh.log.messages import Message
from dshkeep.dsh.log.stretches import stretches
from dshkeep.operations.read.source import Conversation
from dshkeep.operations.secrets.rules import matches
from dshkeep.operations.secrets.scan import UNFINISHED_URL, in_rows, shared_length

_MASK = "****"
# How much of a key's start is masked. Names are often cut short, and are too few for a false alarm to matter.
_PIECE_IN_A_NAME, _PIECE_IN_A_TEXT = 8, 16
_SEAM = re.compile(transcripts.SEAM)


class Redactor:
    def __init__(self, log: FileIO) -> None:
        """The whole log is read first: a title can hold the start of a key that only a later row gives away."""
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._starts: re.Pattern[str] | None = None
        for _, chunk in stretches(log):
            for candidate in in_rows(chunk):
                self._learn(candidate.value)

    def mask_conversation(self, about: Conversation) -> None:
        about.title, about.workspace = self._name(about.title), self._name(about.workspace)
        about.parent_title = None  # It may hold part of a key that only the parent's log shows to be one.

    def mask_message(self, message: Message) -> None:
        message.text = self._masked(message.text, _PIECE_IN_A_TEXT)
        if message.tool:
            message.tool.summary = self._name(message.tool.summary) or ""
        if message.subagent:
            message.subagent.label = self._name(message.subagent.label)
        for attachment in message.attachments:
            attachment.name = self._name(attachment.name)

    def _learn(self, value: str) -> None:
        for line in filter(None, value.splitlines()):
            # A tool's output may show it inside JSON.
            for form in (line, json.dumps(line)[1:-1], line.replace("/", "\\/")):
                if form not in (known := self._by_start[form[:_PIECE_IN_A_NAME]]):
                    known.add(form)
                    self._starts = None

    def _name(self, name: str | None) -> str | None:
        if not name:
            return name
        masked = self._masked(name, _PIECE_IN_A_NAME)
        return UNFINISHED_URL.sub(rf"\1{_MASK}", masked)

    def _masked(self, text: str, piece: int) -> str:
        # The text itself too: DSH may have added it since, or it may come from the trash's manifest.
        for candidate in matches(text.encode(errors="replace")):
            self._learn(candidate.value)
        if not self._by_start:
            return text
        # A quoted transcript is cut into pieces, and a cut can fall inside a key.
        if (joined := _SEAM.sub("", text)) != text and (masked := self._replaced(joined, piece)) != joined:
            return masked
        return self._replaced(text, piece)

    def _replaced(self, text: str, piece: int) -> str:
        if self._starts is None:
            self._starts = re.compile("|".join(map(re.escape, sorted(self._by_start, key=len, reverse=True))))
        kept, done, at = [], 0, 0
        while found := self._starts.search(text, at):
            at = found.start()
            shared = ((shared_length(form, text[at : at + len(form)]), form) for form in self._forms(found[0]))
            if length := max((each for each, form in shared if each >= min(piece, len(form))), default=0):
                kept += [text[done:at], _MASK]
                done = at + length
            at += length or 1
        return "".join([*kept, text[done:]])

    def _forms(self, start: str) -> list[str]:
        """Those with this start, and short ones that it starts with."""
        return [form for end in range(1, len(start) + 1) for form in self._by_start.get(start[:end], ())]
