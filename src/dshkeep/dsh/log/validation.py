"""Whether DSH would load a format 4 log, and go on with it. `Replay` also tells what state the rows have built."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from io import FileIO
from typing import Any

from dshkeep.dsh.log import frames
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.rules import KNOWN_TYPES, MESSAGE_ROLES, Broken, is_unknown, message_of, need
from dshkeep.dsh.log.surface import Inbox, Surface

_ROW_KEYS = frozenset({"type", "seq", "time", "data", "surfaceOp", "sourceEventSeqs", "ignorable"})
_HEADER_KEYS = frozenset({"type", "version", "id", "createdAt", "isSeeded", "delegationDepth"})
_OPTIONAL_HEADER_KEYS = frozenset({"cwd", "parentSession", "origin", "agentPreset"})


class InvalidLog(ValueError):
    def __init__(self, seq: int, rule: str) -> None:
        super().__init__(f"row {seq}: {rule}" if seq >= 0 else rule)
        self.seq, self.rule = seq, rule


def validate(log: FileIO) -> Replay:
    """Raises InvalidLog at the first broken rule."""
    replay = None
    for replay, _, _ in replayed(log):  # noqa: B007
        pass
    assert replay
    return replay


def unknown_members(header: Json) -> list[str]:
    return [f"header.{key}" for key in sorted(header.keys() - _HEADER_KEYS - _OPTIONAL_HEADER_KEYS)]


def _has_path(value: object, folder: str) -> bool:
    if isinstance(value, dict | list):
        return any(_has_path(each, folder) for each in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and value.startswith(folder)


def check_header_frame(log: FileIO) -> None:
    if frames.is_compressed(log):
        first = next(frames.spans(log), None)
        need(first and b"".join(frames.chunks(log, first)).count(b"\n") == 1, "the header must have its own frame")


def replayed(log: FileIO) -> Iterator[tuple[Replay, bytes, Json]]:
    """Each line and its row, the header first, once the replay has accepted it."""
    replay = None
    try:
        check_header_frame(log)
        for chunk in frames.chunks(log):
            for line in chunk[:-1].split(b"\n"):
                row = read_json(line)
                if replay:
                    replay.accept(row)
                else:
                    replay = Replay(row)
                yield replay, line, row
        if replay is None:
            raise Broken("the log has no header")
        replay.finish()
    except ValueError as error:
        raise InvalidLog(replay.count if replay else -1, str(error)) from None


class Replay:
    def __init__(self, header: Json) -> None:
        is_whole = header.keys() >= _HEADER_KEYS
        need(is_whole and (header["type"], header["version"]) == ("session", 4), "the header is not of format 4")
        self.header = header
        self.unknown: dict[str, int] = dict.fromkeys(unknown_members(header), 0)
        """The row types and members that only a DSH which knows them loads, and when each was last written.

        They break no rule here, since a newer DSH may have written them.
        """
        self.naming_workspace: dict[str, bool] = {}
        """The unknown row types that hold a path in the session's workspace, and whether DSH may ignore them."""
        self.count = 0
        self.surface = Surface()
        self.inbox = Inbox()
        self.turn: int | None = None
        self.step: int | None = None
        self.last_turn = self.last_step = 0
        self.calls: dict[str, Json] = {}
        """The step's unanswered tool calls, by id."""
        self.started: set[str] = set()
        self.compaction: Json | None = None
        self.inherited: int | None = None
        """The seq of the marker that ends a fork's copied rows."""
        self.prompts: set[int] = set()
        self.local_children: set[str] = set()
        """The subagents that it lists as its own, and that have a log in this store."""
        self._summarised = self._crossed = False
        self._requests: set[int] = set()
        self._commands: set[str] = set()
        self._dispatches: dict[str, bool] = {}
        self._retries: set[tuple[str, int]] = set()
        self._children: set[str] = set()
        self._unless_inherited: str | None = None

    def accept(self, row: Json) -> None:
        """Raises Broken, after which the replay is of no further use."""
        try:
            kind, data = row["type"], row["data"]
            need(row["seq"] == self.count and type(row["time"]) is int, "the seqs have a gap or a repeat")
            need(row.get("ignorable", True) is True, "the row is not well formed")
            if not row.keys() <= _ROW_KEYS:
                self.unknown |= {f"row.{key}": row["time"] for key in row.keys() - _ROW_KEYS}
            if kind not in KNOWN_TYPES:
                self._unknown(row)
            elif kind in MESSAGE_ROLES:
                self._message(row, data)
            else:
                need("surfaceOp" not in row and "sourceEventSeqs" not in row, "only a message may be on the surface")
            if check := _CHECKS.get(kind):
                check(self, row, data)
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            raise Broken(f"the row is not well formed ({error!r})") from None
        self.count += 1

    def finish(self) -> None:
        need(self.header["isSeeded"] == (self.inherited is not None), "the header and the inherited marker disagree")
        need(not self._crossed, "a turn crosses a compaction")
        need(not self._unless_inherited, self._unless_inherited or "")

    def _unknown(self, row: Json) -> None:
        if (cwd := self.header.get("cwd")) and is_unknown(row["type"]) and _has_path(row["data"], cwd):
            self.naming_workspace[row["type"]] = "ignorable" in row
        if "ignorable" not in row:
            self.unknown[row["type"]] = row["time"]
            if "surfaceOp" in row:
                self.surface.fold(row)

    def _in_turn(self, row: Json, data: Json) -> None:
        need(self.turn is not None, "the row is outside any turn")

    def _in_step(self, row: Json, data: Json) -> None:
        need(self.step and (data["turn"], data["step"]) == (self.turn, self.step), "the row is outside its step")

    def _turn_start(self, row: Json, data: Json) -> None:
        need(self.turn is None and data["turn"] == self.last_turn + 1, "the turn does not follow the last")
        self.turn = self.last_turn = data["turn"]
        self.last_step = 0
        self._crossed |= self.compaction is not None

    def _turn_end(self, row: Json, data: Json) -> None:
        need(self.turn and data["turn"] == self.turn and self.step is None, "the turn that ends is not the open one")
        self.turn = None
        self._crossed |= self.compaction is not None

    def _step_start(self, row: Json, data: Json) -> None:
        follows = self.step is None and (data["turn"], data["step"]) == (self.turn, self.last_step + 1)
        need(self.turn and follows, "the step does not follow the last")
        self.step = self.last_step = data["step"]

    def _step_end(self, row: Json, data: Json) -> None:
        self._in_step(row, data)
        need(not self.calls, "a tool call has no result")
        self.step = None

    def _message(self, row: Json, data: Json) -> None:
        message = message_of(row)
        is_whole = (
            message["id"] and isinstance(message["content"], list) and message["role"] == MESSAGE_ROLES[row["type"]]
        )
        need(is_whole and message["source"]["kind"] not in ("", "plugin"), "the message is not well formed")
        self.surface.fold(row)

    def _user(self, row: Json, data: Json) -> None:
        if data["source"]["kind"] == "user":
            self.prompts.add(row["seq"])
        elif data["source"]["kind"] == "compact-checkpoint" and row["surfaceOp"] != "append":
            self._in_compaction(data["source"])

    def _developer(self, row: Json, data: Json) -> None:
        self._in_step(row, data)
        need("headerSeq" not in data or data["headerSeq"] in self._requests, "a tool change cites no request header")

    def _assistant(self, row: Json, data: Json) -> None:
        self._in_step(row, data)
        need(isinstance(data["stream"], list) and "sourceEventSeqs" not in row, "the reply is not well formed")
        for block in data["message"]["content"]:
            if block["type"] == "tool-call":
                need(block["id"] not in self.calls, "a tool call is repeated")
                self.calls[block["id"]] = block

    def _call(self, row: Json, data: Json) -> None:
        self._in_step(row, data)
        asked = self.calls.get(data["callId"], {})
        is_same = (asked.get("name"), asked.get("arguments")) == (data["name"], data["arguments"])
        need(is_same and data["callId"] not in self.started, "the tool call is not the one that the model made")
        self.started.add(data["callId"])

    def _result(self, row: Json, data: Json) -> None:
        message = data["message"]
        call = message["toolCallId"]
        need(message["source"]["callId"] == call and ("error" not in data or message["isError"]), "the result is odd")
        if row["surfaceOp"] != "append":
            return self._in_turn(row, data)
        self._in_step(row, data)
        never_started = "error" in data and data["error"].get("code") == "TOOL_NOT_STARTED"
        need(self.calls.pop(call, None) and (call in self.started or never_started), "the result answers no tool call")
        if never_started and message["id"].startswith("forked-tool-result-"):
            need(message["id"].endswith(f"-{row['seq']}"), "the result's id names another row")
        return self.started.discard(call)

    def _request(self, row: Json, data: Json) -> None:
        self._in_turn(row, data)
        self._requests.add(row["seq"])

    def _dispatch(self, row: Json, data: Json) -> None:
        self._in_turn(row, data)
        is_start = row["type"].endswith("-start")
        need(self._dispatches.get(data["subCallId"]) is (None if is_start else True), "a nested call is unpaired")
        self._dispatches[data["subCallId"]] = is_start

    def _retry(self, row: Json, data: Json) -> None:
        need((data["turn"], data["step"]) == (self.turn, self.last_step), "the retry is outside its step")
        need(data["retry"] == 1 or (data["retryId"], data["retry"] - 1) in self._retries, "a retry is skipped")
        self._retries.add((data["retryId"], data["retry"]))

    def _retry_started(self, row: Json, data: Json) -> None:
        need((data["retryId"], data["retry"]) in self._retries, "the retry was never scheduled")

    def _title(self, row: Json, data: Json) -> None:
        cited = data["messageSeqs"]
        by_user = row["type"] == "session/title" and data["source"]["kind"] == "user"
        need(bool(cited) != by_user and self.prompts.issuperset(cited), "the title cites no prompt")

    def _command(self, row: Json, data: Json) -> None:
        need((data["commandId"] in self._commands) == (row["type"] == "command/done"), "a command is unpaired")
        need(data.get("sourceEventSeq", -1) < row["seq"], "the command cites a later row")
        self._commands.add(data["commandId"])

    def _compaction_start(self, row: Json, data: Json) -> None:
        need(self.compaction is None and data["turn"] == self.turn, "the compaction overlaps another, or a turn")
        self.compaction, self._summarised = data, False

    def _in_compaction(self, data: Json) -> None:
        keys = ("compactionId", "sourceCommandId")
        need(self.compaction and all(self.compaction.get(key) == data.get(key) for key in keys), "no such compaction")

    def _summary(self, row: Json, data: Json) -> None:
        self._prune(row, data)
        self._in_compaction(data)
        need(not self._summarised, "the summary is repeated")
        self._summarised = True

    def _prune(self, row: Json, data: Json) -> None:
        span = self.surface.seqs[self.surface.place_of(data["shadowedRange"]["start"], data["shadowedRange"]["end"])]
        need(span == data["shadowedSeqs"] and self.surface.head not in span, "the shadowed rows are not one span")

    def _compaction_end(self, row: Json, data: Json) -> None:
        self._in_compaction(data)
        need(not self._crossed and data["turn"] == self.turn, "a turn crosses a compaction")
        need(self._summarised or "error" in data, "the compaction has no summary")
        self.compaction = None

    def _end_seed(self, row: Json, data: Json) -> None:
        # When DSH reopens a session, it abandons a compaction that had not finished.
        self.compaction, self._crossed = None, False
        if data.get("inherited") is True:
            self.inherited, self._unless_inherited = row["seq"], None
            self._children.clear()
            self.local_children.clear()

    def _delivery(self, row: Json, data: Json) -> None:
        if data.get("sessionFormatVersion") == 4:
            need(data["throughSeq"] < row["seq"], "the delivery mark cites a later row")
            if data["sessionId"] != self.header["id"]:
                self._unless_inherited = "a delivery mark names another session"

    def _catalog(self, row: Json, data: Json) -> None:
        if data["childId"] in self._children:
            self._unless_inherited = "a subagent is listed twice"
        self._children.add(data["childId"])
        if data.get("mode") != "external":
            self.local_children.add(data["childId"])


_CHECKS: dict[str, Callable[[Replay, Json, Any], None]] = {
    "turn/start": Replay._turn_start,
    "turn/end": Replay._turn_end,
    "step/start": Replay._step_start,
    "step/end": Replay._step_end,
    "system/message": Replay._in_step,
    "assistant/attempt": Replay._in_step,
    "user/message": Replay._user,
    "developer/message": Replay._developer,
    "assistant/message": Replay._assistant,
    "tool/call": Replay._call,
    "tool/result": Replay._result,
    "request/header": Replay._request,
    "request/context": Replay._in_turn,
    "tool/ptc-dispatch-start": Replay._dispatch,
    "tool/ptc-dispatch": Replay._dispatch,
    "llm/retry": Replay._retry,
    "llm/retry-started": Replay._retry_started,
    "session/title": Replay._title,
    "session/title-llm-request": Replay._title,
    "command/run": Replay._command,
    "command/done": Replay._command,
    "compaction/start": Replay._compaction_start,
    "compaction/summary": Replay._summary,
    "compaction/prune": Replay._prune,
    "compaction/end": Replay._compaction_end,
    "session/end-seed": Replay._end_seed,
    "session-log-deepseek/delivery-accepted": Replay._delivery,
    "subagent/catalog": Replay._catalog,
    "image/offload": lambda replay, row, data: replay.surface.offload(data),
    "agent/inbox/spliced": lambda replay, row, data: replay.inbox.splice(data),
}
