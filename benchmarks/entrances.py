"""Taking a step of the tour as a user of the terminal, the page or the chat would."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from benchmarks.bench import Bench, require
from benchmarks.steps import Step
from rig import plugin
from rig.host import Web
from rig.waiting import until


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Visit:
    """Each method returns None for a step that its entrance does not have."""

    def __init__(self, bench: Bench, web: Web, session: str) -> None:
        self._bench, self._web, self._session = bench, web, session
        self._has_deleted = False

    def terminal(self, step: Step) -> Cost | None:
        if not step.words:
            return None
        confirmed = [] if step.shows else ["--yes", "--json"]
        run = self._bench.run(*step.words, *confirmed, typed=step.typed, status=step.status)
        require(step.shows.encode() in run.output if step.shows else run.json()["applied"], f"{step.name} did nothing")
        return Cost(run.seconds, run.megabytes)

    def page(self, step: Step) -> Cost | None:
        if not step.page:
            return None
        api, (component, _, method), params = self._web.api, step.page[0].partition("."), step.page[1]
        if params.get("verb") == "undo":
            params = params | {"operation": api.keep("sessions", "history")[0]["id"]}

        def ask() -> Any:
            if method == "erase":
                plan = api.keep(component, "erasePlan", **params)
                require(plan["matches"], "there is nothing to erase")
                return api.keep(component, method, **params, digest=plan["digest"])
            return api.keep(component, method, **params) if method else api.change(component, **params)

        cost, answer = self._in_host(step, ask)
        is_done = step.shows in json.dumps(answer) if method else answer["applied"]
        is_done &= not (isinstance(answer, dict) and answer.get("unreached"))
        require(is_done, f"{step.name} failed in the page: {json.dumps(answer)[-500:]}")
        return cost

    def slash(self, step: Step) -> Cost | None:
        if not step.slash:
            if step.name in ("undo", "trash restore") and self._has_deleted:
                self.page(step)  # The chat has no undo, and the next step needs the sessions.
                self._has_deleted = False
            return None
        self._has_deleted = step.name.startswith("rm")
        cost, answer = self._in_host(step, lambda: self._web.api.command(self._session, step.slash))
        require(answer["result"]["kind"] == "success", f"{step.name} failed in the chat: {json.dumps(answer)[-500:]}")
        return cost

    def _in_host(self, step: Step, ask: Callable[[], Any]) -> tuple[Cost, Any]:
        web, boots = self._web, self._web.boots()
        (self._engine() / "clear_refs").write_text("5")  # Resets its peak.
        start = time.perf_counter()
        answer = ask()
        if step.name == "shutdown":
            web.process.wait()
            return Cost(time.perf_counter() - start, 0), answer
        if step.name == "restart":
            until(lambda: web.boots() > boots, 300)
        seconds = time.perf_counter() - start
        if step.name == "restart":
            plugin.state(web.api)
            web.api.keep("core", "prepare")
        peak = (self._engine() / "status").read_text().partition("VmHWM:")[2].split()[0]
        return Cost(seconds, int(peak) * 1024 / 1e6), answer

    def _engine(self) -> Path:
        def running() -> Path | None:
            with suppress(psutil.Error):
                children = psutil.Process(self._web.pid).children()
                return next((Path(f"/proc/{each.pid}") for each in children if each.cmdline()[-1:] == ["serve"]), None)
            return None

        return until(running)


ENTRANCES = {"terminal": Visit.terminal, "page": Visit.page, "slash": Visit.slash}
