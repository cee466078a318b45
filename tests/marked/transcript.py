"""A session's log, row by row, in the shapes that DSH 0.2.1 writes."""

import copy
import json
import uuid
from dataclasses import dataclass, field

MODEL = {"provider": "deepseek-official", "model": "deepseek-flash"}


def text(words):
    return {"type": "text", "text": words}


def _pieces(words):
    return [words[at : at + 7] for at in range(0, len(words), 7)]


@dataclass
class Transcript:
    name: str
    header: dict
    random: object
    clock: object
    rows: list = field(default_factory=list)
    turn_of: list = field(default_factory=list)
    """For each row, its turn; 0 if it is the session's as a whole."""
    outline: list = field(default_factory=list)
    title: str = ""
    turn: int = 0
    step: int = 0
    inherited: int = 0

    @property
    def id(self):
        return self.header["id"]

    def uuid(self):
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))

    def add(self, type, data, *, whole=False, **more):
        self.rows.append({"type": type, "seq": len(self.rows), "time": next(self.clock), "data": data, **more})
        self.turn_of.append(0 if whole else self.turn)
        return len(self.rows) - 1

    def name_it(self, title, prompt_seq=None):
        self.title = title
        made_from = {"messageSeqs": [prompt_seq], "source": {"kind": "fallback"}}
        typed = {"messageSeqs": [], "source": {"kind": "user"}}
        self.add("session/title", {"title": title, **(made_from if prompt_seq else typed)}, whole=not prompt_seq)

    def inherit(self, source):
        self.rows, self.turn_of, self.outline = copy.deepcopy((source.rows, source.turn_of, source.outline))
        self.turn, self.inherited = source.turn, len(source.rows)
        self.add("session/end-seed", {"inherited": True}, whole=True)

    def ask(self, prompt, *blocks):
        self.turn, self.step = self.turn + 1, 1
        message = {"content": [text(prompt), *blocks], "source": {"kind": "user"}, "role": "user", "id": self.uuid()}
        self.add("agent/inbox/spliced", {"target": "next-turn", "start": 0, "inserted": [message]})
        start = self.add("turn/start", {"turn": self.turn})
        self.add("agent/inbox/spliced", {"target": "next-turn", "start": 0, "removedCount": 1, "inserted": []})
        self.add("step/start", self._now())
        if self.turn == 1:
            system = self._message("system", [text("You are a coding agent.")], {"kind": "system-prompt"})
            self.add("system/message", self._now(message=system), whole=True, surfaceOp="append")
        seq = self.add("user/message", message, surfaceOp="append")
        if self.turn == 1:
            self.add("request/header", {"header": {"config": MODEL}, "reason": "initial"})
            self.add("request/context", MODEL | {"contextWindow": 1_000_000})
        if not self.title:
            self.name_it(prompt[:60], seq)
        self.outline.append({"turn": self.turn, "seq": start, "prompt": prompt, "response": ""})

    def recall(self, source, words):
        """The copy that DSH adds when a prompt mentions another session with @."""
        reference = {"sessionId": source.id, "label": source.title, "capturedFormatVersion": 4, "inputIndex": 0}
        reference |= {"capturedThroughSeq": len(source.rows) - 1, "compacted": False, "truncated": False}
        counts = dict.fromkeys(("originalMessages", "retainedMessages"), 2 * source.turn)
        reference |= counts | {"omittedMessages": 0, "omittedBytes": 0}
        origin = {"kind": "session-reference", "form": "recall", "version": 1, "references": [reference]}
        self.add("user/message", self._message("user", [text(words)], origin), surfaceOp="append")

    def use(self, tool, arguments, output, meanwhile=None):
        call, arguments = f"call_{self.random.getrandbits(48):012x}", json.dumps(arguments, separators=(",", ":"))
        block = {"type": "tool-call", "id": call, "name": tool, "arguments": arguments}
        self._reply(block, {"type": "tool-call-chunks", "id": call, "name": tool}, "args", arguments, "tool-calls")
        seq = self.add("tool/call", self._now(callId=call, name=tool, arguments=arguments))
        if meanwhile:
            self.add(*meanwhile)
        result = self._message("tool", [text(output)], {"kind": "tool", "callId": call})
        result |= {"toolCallId": call, "isError": False}
        self.add("tool/result", self._now(message=result), sourceEventSeqs=[seq], surfaceOp="append")
        self.add("step/end", self._now())
        self.step += 1
        self.add("step/start", self._now())

    def answer(self, words):
        self._reply(text(words), {"type": "text-chunks"}, "texts", words, "stop")
        self.add("step/end", self._now())
        self.add("turn/end", {"turn": self.turn, "reason": {"kind": "completed"}})
        self.outline[-1]["response"] = words

    def cache(self, title=None):
        identity = {"formatVersion": 4} | {key: self.header[key] for key in ("createdAt", "cwd", "isSeeded")}
        values = {"title": (1, title or self.title), "turnOutline": (2, {"turns": self.outline, "draft": ""})}
        rows = {key: {"ver": ver, "seq": len(self.rows) - 1, "val": val} for key, (ver, val) in values.items()}
        return {"version": 7, "record": {"identity": identity | {"inheritedEventCount": self.inherited}, "rows": rows}}

    def _now(self, **more):
        return {"turn": self.turn, "step": self.step, **more}

    def _message(self, role, content, source):
        return {"role": role, "content": content, "source": source, "id": self.uuid()}

    def _reply(self, block, packed, key, words, reason):
        when, pieces = next(self.clock), _pieces(words)
        usage = {"inputTokens": 100 * len(self.rows), "outputTokens": 8, "totalTokens": 100 * len(self.rows) + 8}
        chunks = [
            {"type": "block-start", "index": 0, "blockType": block["type"]},
            {"type": "block-end", "index": 0, "block": block},
            {"type": "usage", "usage": usage},
            {"type": "finish", "reason": {"kind": reason}},
        ]
        stream = [{"type": "chunk", "time": when, "chunk": chunk} for chunk in chunks]
        stream.insert(1, packed | {"time0": when, "index": 0, "dt": [0] * (len(pieces) - 1), key: pieces})
        message = self._message("assistant", [block], {"kind": "model", **MODEL})
        self.add("assistant/message", self._now(message=message, usage=usage, stream=stream), surfaceOp="append")
