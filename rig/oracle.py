"""Ask the real DSH about a home's logs, read-only: the judge of validity, and the speed baseline.

python -m rig.oracle [--shape 0.2.2] HOME list|titles|load|search [QUERY]
"""

from __future__ import annotations

import argparse
import atexit
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rig import host
from rig.model import Json, Model
from rig.shape import Shape
from rig.site import Site, throwaway
from rig.waiting import until

_PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Answer:
    result: Any
    seconds: list[float]
    """The job alone, once per repeat. DSH's start-up is not in it."""


def ask(home: Path, job: str, argument: object = None, repeat: int = 1, shape: Shape = Shape.INSTALLED) -> Answer:
    """Run a job of probe.mjs in a new DSH. That gets a home of its own and is only pointed at the logs of `home`."""
    with throwaway(shape) as site:
        out = site.root / "answer.json"
        probe = {"job": job, "argument": argument, "out": str(out), "repeat": repeat}
        patch: list[Json] = [
            {"id": "session-persistence-jsonl", "config": {"root": str(home.resolve() / "sessions")}},
            {"id": "session-query-sqlite", "config": {"path": ":memory:", "openAt": "first-search"}},
        ]
        with _probing(site, probe, *patch) as dsh:
            if dsh.wait():
                raise _exited(dsh)
        return Answer(**_answer(out, job, home))


def listed(home: Path, shape: Shape = Shape.INSTALLED) -> set[str]:
    """The sessions that DSH lists."""
    return set(_ask_standing(home, "list", shape))


def load(home: Path, shape: Shape = Shape.INSTALLED) -> dict[str, str | None]:
    """Every session that DSH lists, with the reason why it cannot load it, or None if it can."""
    return {id: outcome.get("error") for id, outcome in _ask_standing(home, "load", shape).items()}


def close() -> None:
    """End the DSH processes that `listed` and `load` have started."""
    _standing.cache_clear()
    _started.close()


_started = ExitStack()
atexit.register(close)


@cache
def _standing(shape: Shape) -> tuple[subprocess.Popen[bytes], Path]:
    """Starting DSH takes far longer than a job, so one answers them all, each with a new store."""
    site = _started.enter_context(throwaway(shape))
    folder = site.workspace("questions")
    return _started.enter_context(_probing(site, {"folder": str(folder)})), folder


def _ask_standing(home: Path, job: str, shape: Shape) -> Any:
    dsh, folder = _standing(shape)
    (out := folder / "answer.json").unlink(missing_ok=True)
    (draft := folder / "asking.json").write_text(json.dumps({"root": str(home.resolve() / "sessions"), "job": job}))
    draft.replace(folder / "question.json")
    try:
        until(lambda: out.exists() or dsh.poll() is not None, _PATIENCE_SECONDS)
        if not out.exists():
            raise _exited(dsh)
    except BaseException:
        dsh.kill()  # Its late answer must not be taken for that of the next question.
        close()
        raise
    return _answer(out, job, home)["result"]


@contextmanager
def _probing(site: Site, probe: Json, *patch: Json) -> Iterator[subprocess.Popen[bytes]]:
    row = {"insert": [{"id": "probe", "name": str(Path(__file__).with_name("probe.mjs")), "config": probe}]}
    with Model() as model:
        command, env = host.command(site, "sdk", [*patch, row]), os.environ | host.environment(model, site)
        # The sdk profile exits when its stdin closes, which is when this block ends.
        with subprocess.Popen(command, cwd=site.root, env=env, stdin=subprocess.PIPE) as dsh:
            yield dsh


def _exited(dsh: subprocess.Popen[bytes]) -> RuntimeError:
    return RuntimeError(f"DSH exited with {dsh.returncode}; its reason is on standard error")


def _answer(path: Path, job: str, home: Path) -> Json:
    answer: Json = json.loads(path.read_text("utf-8"))
    if "error" in answer:
        raise RuntimeError(f"DSH could not {job} {home}: {answer['error']}")
    return answer


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--shape", type=Shape, default=Shape.INSTALLED)
    parser.add_argument("home", type=Path)
    parser.add_argument("job")
    parser.add_argument("argument", nargs="?")
    print(json.dumps(asdict(ask(**vars(parser.parse_args())))))
