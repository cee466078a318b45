"""A scripted model that speaks the Messages API on loopback.

It replies to the newest user text. Lines in that text steer it:

    CALL <tool> <json>   call a tool (one CALL per step, in order)
    SLEEP <seconds>      wait before the final answer
    HOLD                 never give the final answer: the turn runs until something stops it
    SAY <text>           the final answer (default: "ok")
"""

from __future__ import annotations

import json
import re
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Json = dict[str, Any]

_STEP = re.compile(r"^(CALL|SLEEP|HOLD|SAY)(?: |$)(.*)$", re.MULTILINE)


def call(tool: str, /, **arguments: object) -> str:
    """The script line that calls `tool`."""
    return f"CALL {tool} {json.dumps(arguments, ensure_ascii=False)}"


class Model(ThreadingHTTPServer):
    """Streams text `fragment` characters at a time (0: whole). `requests` keeps every body that DSH sent."""

    daemon_threads = True

    def __init__(self, fragment: int = 7) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.fragment = fragment
        self.requests: list[Json] = []
        self.holding = threading.Event()
        """Set once a turn has reached its HOLD."""
        self.closed = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def server_close(self) -> None:
        self.closed.set()
        self.shutdown()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # DSH hangs up when a turn is stopped.
            super().handle_error(request, client_address)

    def last_prompt(self) -> str:
        """The messages of the newest agent request, as JSON text. Title requests have no tools."""
        newest = next(request for request in reversed(self.requests) if request.get("tools"))
        return json.dumps(newest["messages"], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not self.path.endswith("/messages"):
            self.send_error(404)  # With no Files API, DSH sends images inline.
            return
        request = json.loads(raw)
        self.server.requests.append(request)
        block = _next_block(request["messages"] if request.get("tools") else [], self.server)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in _events(block, len(json.dumps(request["messages"])) // 4, self.server.fragment):
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


def _blocks(message: Json) -> list[Json]:
    content: str | list[Json] = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _next_block(messages: list[Json], model: Model) -> Json:
    """Follow the script in the newest scripted user text, one CALL per request."""
    script: list[tuple[str, str]] = []
    calls_made = 0
    for message in messages:
        for block in _blocks(message):
            if block["type"] == "tool_use":
                calls_made += 1
            elif block["type"] == "text" and message["role"] == "assistant":
                script, calls_made = [], 0
            elif block["type"] == "text" and (steps := _STEP.findall(block["text"])):
                script, calls_made = steps, 0
    calls = [rest for verb, rest in script if verb == "CALL"]
    if calls_made < len(calls):
        name, _, arguments = calls[calls_made].partition(" ")
        call_id = f"call_{uuid.uuid4().hex[:12]}"
        return {"type": "tool_use", "id": call_id, "name": name, "input": json.loads(arguments or "{}")}
    last = dict(script)
    if "HOLD" in last:
        model.holding.set()
        model.closed.wait()
    time.sleep(float(last.get("SLEEP", 0)))
    return {"type": "text", "text": last.get("SAY", "ok")}


def _events(block: Json, input_tokens: int, fragment: int) -> Iterator[Json]:
    streamed = block["text"] if fragment and block["type"] == "text" else ""
    yield {"type": "message_start", "message": {"usage": {"input_tokens": input_tokens, "output_tokens": 8}}}
    yield {"type": "content_block_start", "index": 0, "content_block": block | {"text": ""} if streamed else block}
    for start in range(0, len(streamed), fragment or 1):
        delta = {"type": "text_delta", "text": streamed[start : start + fragment]}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if block["type"] == "tool_use" else "end_turn"}}
    yield {"type": "message_stop"}
