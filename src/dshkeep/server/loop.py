"""Reading requests and writing replies. Each runs in its own thread, so a long scan delays nothing else."""

from __future__ import annotations

import gc
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from functools import partial
from typing import Any, get_type_hints

from msgspec import Struct

from dshkeep import jsonio
from dshkeep.engine import unpacked
from dshkeep.engine.hosts.adapter import Roots, Settings
from dshkeep.engine.parallel import Abandoned
from dshkeep.engine.recovery import recover
from dshkeep.engine.roots import open_home
from dshkeep.engine.store import Memory, Store
from dshkeep.errors import BadUsage, Problem, cause_of
from dshkeep.present.language import language, supported, system_language
from dshkeep.present.problems import describe, for_page
from dshkeep.server.call import Call, parsed
from dshkeep.server.methods import METHODS

_MAX_REQUEST = 16 << 20
_NUMBER = re.compile(rb'\{(?:"jsonrpc": ?"2.0", ?)?"id": ?(\d{1,15})\b')
_CANCEL = re.compile(rb'\{"jsonrpc":"2.0","method":"cancel","params":\{"id":(\d{1,15})\}\}')
_PROGRESS_INTERVAL_SECONDS = 0.1


class _Context(Struct):
    roots: Roots
    settings: Settings
    params: Any = None
    language: str | None = None
    in_parts: bool = False


class _Request(Struct):
    id: int
    method: str
    params: _Context


_read_request = jsonio.Reader(_Request)


def _requests() -> Iterator[bytes]:
    """Each line. One that is too long is cut just past the limit, and its rest is skipped."""
    # Not through `sys.stdin`: a forked worker starts by closing that, and would wait for ever for the lock on it.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        while line := stream.readline(_MAX_REQUEST + 1):
            yield line
            while line and not line.endswith(b"\n"):
                line = stream.readline(_MAX_REQUEST)


class Server:
    def __init__(self) -> None:
        self._output = sys.stdout.buffer
        self._writing = threading.Lock()
        self._memory = Memory()
        self._cancellations: dict[int, threading.Event] = {}

    def run(self) -> None:
        """Serve until the plugin closes our input. What is under way is finished first."""
        gc.enable()
        gc.set_threshold(100_000)
        # Ctrl-C in DSH's terminal reaches us too; DSH then ends us in good order.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threads: list[threading.Thread] = []
        for line in _requests():
            if cancel := _CANCEL.match(line):
                self._cancellations.get(int(cancel[1]), threading.Event()).set()
            elif numbered := _NUMBER.match(line):
                # Here and not in the thread, so that a cancellation cannot overtake it.
                cancelled = self._cancellations[int(numbered[1])] = threading.Event()
                thread = threading.Thread(target=self._serve, args=[int(numbered[1]), line, cancelled])
                threads = [*filter(threading.Thread.is_alive, threads), thread]
                thread.start()
            else:
                self.send(id=None, error={"code": -32600, "message": "The request does not start with its id."})
        for thread in threads:
            thread.join()

    def send(self, **message: object) -> None:
        line = jsonio.encode({"jsonrpc": "2.0", **message})
        # Node's line reader would also split at Unicode's line and paragraph separators.
        line = line.replace("\u2028".encode(), b"\\u2028").replace("\u2029".encode(), b"\\u2029")
        with self._writing:
            self._output.writelines((line, b"\n"))
            self._output.flush()

    def _serve(self, id: int, line: bytes, cancelled: threading.Event) -> None:
        try:
            return self.send(id=id, result={"ok": True, "value": self._answer(line, cancelled)})
        except Abandoned:
            problem = Problem("interrupted")
        except Problem as raised:
            problem = raised
        except (OSError, MemoryError, RecursionError) as error:
            problem = Problem("system-error", cause=cause_of(error))
        except Exception as error:
            traceback.print_exc()
            problem = Problem("engine-error", cause=f"{type(error).__name__}: {error}")
        finally:
            self._cancellations.pop(id, None)
        return self.send(id=id, result={"ok": False, "error": describe(problem)})

    def _send_part(self, request: _Request, value: object) -> None:
        if request.params.in_parts:
            self.send(method="part", params={"id": request.id, "value": value})

    def _answer(self, line: bytes, cancelled: threading.Event) -> object:
        if len(line) > _MAX_REQUEST:
            raise BadUsage("bad-request", cause=f"it is longer than {_MAX_REQUEST >> 20} MiB")
        try:
            request = _read_request(line)
        except ValueError as error:
            raise BadUsage("bad-request", cause=str(error)) from None
        context, roots = request.params, request.params.roots
        language.set(supported(context.language or system_language()))
        for_page.set(not request.method.endswith(".command"))
        if (method := METHODS.get(request.method)) is None:
            raise BadUsage("bad-request", cause=f"there is no method {request.method}")
        told: list[Problem] = []
        typed = context.settings.sessions_root.strip(), context.settings.storages_root.strip()
        # `core.word` only puts a refusal in words, and must work even if a folder in the settings is mistyped.
        home = open_home(roots.home, *(() if request.method == "core.word" else typed), host=roots, may_be_new=True)
        store = Store(home, tell=told.append, memory=self._memory, progress=_Progress(self, request.id))
        store.settings = context.settings
        try:
            recover(store)
            component = request.method.partition(".")[0]
            call = Call(component, store, context.settings, told, partial(self._send_part, request), cancelled)
            shape = get_type_hints(method).get("params")
            with unpacked.keeping():
                return method(call, parsed(context.params or {}, shape)) if shape else method(call)
        finally:
            store.hosts.disconnect()


class _Progress:
    def __init__(self, server: Server, id: int) -> None:
        self._server, self._id, self._sent = server, id, 0.0

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self._sent > _PROGRESS_INTERVAL_SECONDS:
            self._sent = time.monotonic()
            self._server.send(method="progress", params={"id": self._id, "done": done, "total": total})
