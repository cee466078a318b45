"""Putting salvaged rows back into well-formed turns and steps, under new seqs."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from dshkeep.dsh.log.rows import Json
from dshkeep.dsh.log.rules import KNOWN_TYPES, MARK, MESSAGE_ROLES, expanded

_BOUNDS = ("turn/start", "turn/end", "step/start", "step/end")
_IN_STEP = ("system/message", "developer/message", "assistant/message", "assistant/attempt")
_IN_TURN = ("request/header", "request/context", "tool/ptc-dispatch-start", "tool/ptc-dispatch")
_HAS_TURN = ("compaction/start", "compaction/end", "deliverables/", "workspace/changes", "hook/", "llm/retry")
_SEQ_KEYS = ("sourceEventSeq", "throughSeq", "headerSeq")
_GONE = -1
_MOST_ROWS = 1 << 24
_LOST_RESULT = "The result of this call was lost when the log was damaged. Check its effects before repeating it."
_LOST_FRONT = "[The start of this conversation was lost when its log was damaged.]"


def is_closer(row: Json) -> bool:
    """A row that DSH makes up when it resumes a session, which a second writer may then have overtaken."""
    if row["type"] == "tool/result":
        return str((row["data"].get("error") or {}).get("code")) in ("TOOL_OUTCOME_UNKNOWN", "TOOL_NOT_STARTED")
    return row["type"] in ("step/end", "turn/end") or (row["type"] == "session/end-seed" and not row["data"])


class Restaged:
    def __init__(self, rows: Iterable[Json], also_known: Collection[str] = ()) -> None:
        """A row of a type that neither we know nor is `also_known` becomes one that DSH may ignore."""
        self._known = KNOWN_TYPES.union(also_known)
        self.rows: list[Json] = []
        self.dropped: list[Json] = []
        self.unanswered = 0
        self._seqs: dict[int, int] = {}
        """From each old seq to the newest row that had it."""
        self._turn = self._step = self._time = 0
        self._in_turn = self._in_step = self._replied = self._has_head = self._has_prompt = False
        self._old: dict[str, int] = {}
        """The numbers that the open turn and step had in the damaged log."""
        self._calls: dict[str, Json] = {}
        self._started: dict[str, int] = {}
        for row in rows:
            old = row["seq"]
            self._time = row["time"] if type(row.get("time")) is int else self._time
            try:
                is_kept = self._place(row) and self._point(row)
            except (KeyError, TypeError, AttributeError, ValueError):
                is_kept = False
            if is_kept:
                self._seqs[old] = self._add(row)
            elif row["type"] in _BOUNDS and self.rows:
                self._seqs[old] = len(self.rows) - 1  # A new row has been written in its place.
            else:
                self._seqs.pop(old, None)
                self.dropped.append(row)

    def _add(self, row: Json) -> int:
        more: Json = {
            key: row[key] for key in ("sourceEventSeqs", "surfaceOp") if key in row and row["type"] in MESSAGE_ROLES
        }
        if row.get("ignorable") or row["type"] not in self._known:
            more["ignorable"] = True
        self.rows.append({"type": row["type"], "seq": len(self.rows), "time": self._time, "data": row["data"], **more})
        return len(self.rows) - 1

    def _make(self, kind: str, **data: object) -> int:
        place = {"turn": self._turn} if kind.startswith("turn/") else {"turn": self._turn, "step": self._step}
        return self._add(
            {"type": kind, "data": data if kind == "user/message" else place | data, "surfaceOp": "append"}
        )

    def _message(self, role: str, text: str, **source: str) -> Json:
        content = [{"type": "text", "text": text}] if text else []
        return {"id": f"repaired-{self._time}-{len(self.rows)}", "role": role, "source": source, "content": content}

    def _end_step(self) -> None:
        for id in list(self._calls):
            started = self._start_call(id)
            message = self._message("tool", _LOST_RESULT, kind="tool", callId=id) | {"toolCallId": id, "isError": True}
            error = {"name": "ToolOutcomeUnknownError", "code": "TOOL_OUTCOME_UNKNOWN"}
            self.rows[self._make("tool/result", message=message, error=error)]["sourceEventSeqs"] = [started]
            self.unanswered += 1
        if self._in_step:
            self._make("step/end")
        self._calls, self._started, self._in_step, self._replied = {}, {}, False, False
        self._old.pop("step", None)

    def _end_turn(self, reason: object = None) -> None:
        self._end_step()
        if self._in_turn:
            self._make("turn/end", reason=reason or {"kind": "interrupted"})
        self._in_turn, self._old = False, {}

    def _start_call(self, id: str) -> int:
        if id not in self._started:
            asked = self._calls[id]
            self._started[id] = self._make("tool/call", callId=id, name=asked["name"], arguments=asked["arguments"])
        return self._started[id]

    def _enter(self, data: Json, *, step: bool) -> None:
        """Be in the turn, and the step, that a row with this data was in."""
        if "turn" in data and self._old.get("turn", data["turn"]) != data["turn"]:
            self._end_turn()
        if not self._in_turn:
            self._turn, self._step, self._in_turn = self._turn + 1, 0, True
            self._make("turn/start")
        if step and "step" in data and self._old.get("step", data["step"]) != data["step"]:
            self._end_step()
        if step and not self._in_step:
            self._step, self._in_step = self._step + 1, True
            self._make("step/start")
        self._old |= {key: data[key] for key in ("turn", "step") if key in data}

    def _place(self, row: Json) -> bool:
        """Adds what must come before the row. False if the row itself has no place, or has been made anew."""
        kind, data = row["type"], row["data"]
        if kind not in KNOWN_TYPES:
            return True
        if kind in _BOUNDS:
            self._end_turn(data.get("reason")) if kind.startswith("turn/") else self._end_step()
            if kind.endswith("/start"):
                self._enter(data, step=kind == "step/start")
                if MARK in data:
                    self.rows[-1]["data"][MARK] = data[MARK]
            return False
        if kind in MESSAGE_ROLES and row["surfaceOp"] != "append" and kind != "system/message":
            if kind == "tool/result":
                self._enter({}, step=False)
                replaced = self.rows[self._seqs[row["surfaceOp"]["startSeq"]]]["data"]
                data |= {"turn": replaced["turn"], "step": replaced["step"]}
            return True
        if kind in ("tool/call", "tool/result"):
            return self._place_tool_row(row, data)
        if kind == "user/message" or kind in _IN_STEP:
            self._place_message(kind, data)
        elif kind in _IN_TURN:
            self._enter({}, step=False)
        elif kind.startswith(_HAS_TURN) and "turn" in data:
            data["turn"] = self._turn if self._in_turn or not kind.startswith("compaction/") else None
            data |= {"step": self._step} if "step" in data else {}
        return not (is_closer(row) and self._in_turn)

    def _place_message(self, kind: str, data: Json) -> None:
        is_prompt = kind == "user/message" and data["source"]["kind"] == "user"
        if is_prompt and self._replied:
            self._end_turn()
        elif self._calls:
            self._end_step()
        if kind != "user/message" or is_prompt or not self._has_head:
            self._enter(data, step=True)
        if not self._has_head and kind not in ("system/message", "assistant/attempt"):
            # Without a system prompt as its first message, a session works once and is then corrupt.
            self._make("system/message", message=self._message("system", "", kind="system-prompt"))
        self._has_head |= kind != "assistant/attempt"
        if kind == "assistant/message":
            if not self._has_prompt:
                self._make("user/message", **self._message("user", _LOST_FRONT, kind="plugin:dshkeep"))
            self._calls = {block["id"]: block for block in data["message"]["content"] if block["type"] == "tool-call"}
            self._replied = True
        self._has_prompt |= kind in ("user/message", "assistant/message")
        if kind != "user/message":
            data |= {"turn": self._turn, "step": self._step}

    def _place_tool_row(self, row: Json, data: Json) -> bool:
        id = data["callId"] if row["type"] == "tool/call" else data["message"]["toolCallId"]
        if id not in self._calls:
            return False
        data |= {"turn": self._turn, "step": self._step}
        if row["type"] == "tool/call":
            data |= {key: self._calls[id][key] for key in ("name", "arguments")}
            return self._started.setdefault(id, len(self.rows)) == len(self.rows)
        if (data.get("error") or {}).get("code") != "TOOL_NOT_STARTED":
            self._start_call(id)
        elif data["message"]["id"].endswith(f"{id}-{row['seq']}"):
            data["message"]["id"] = f"{data['message']['id'].rpartition('-')[0]}-{len(self.rows)}"
        del self._calls[id]
        return True

    def _point(self, row: Json) -> bool:
        """Points the row's references at the new seqs. `references.mend` refits those whose row is gone."""
        kind, data, seqs = row["type"], row["data"], self._seqs

        def new(olds: Iterable[int]) -> list[int]:
            return [seqs[old] for old in olds if old in seqs]

        if kind not in KNOWN_TYPES:
            return True
        replaces = isinstance(row.get("surfaceOp"), dict)
        if (cited := new(expanded(row.pop("sourceEventSeqs", ()), _MOST_ROWS))) or replaces:
            row["sourceEventSeqs"] = sorted(set(cited))
        if replaces:
            row["surfaceOp"] |= {key: seqs.get(row["surfaceOp"][key], _GONE) for key in ("startSeq", "endSeq")}
        if "shadowedRange" in data:
            data["shadowedRange"] = {key: seqs.get(old, _GONE) for key, old in data["shadowedRange"].items()}
            data["shadowedSeqs"] = new(data["shadowedSeqs"])
        elif "messageSeqs" in data:
            data["messageSeqs"] = new(data["messageSeqs"])
            if kind == "session/title" and not data["messageSeqs"]:
                data["source"] = {"kind": "user"}
        elif kind == "image/offload":
            data["targets"] = [each | {"seq": seqs[each["seq"]]} for each in data["targets"] if each["seq"] in seqs]
        elif kind == "user/message" and data["source"]["kind"] == "action-cards":
            through = data["source"]["through"]
            data["source"]["through"] = max((now for old, now in seqs.items() if old <= through), default=0)
        for key in (key for key in _SEQ_KEYS if key in data):
            if data[key] not in seqs:
                return False
            data[key] = seqs[data[key]]
        return True
