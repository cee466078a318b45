"""Ask the real DSH about a home's logs, read-only: the judge of validity, and the speed baseline.

python -m rig.oracle [--shape 0.2.2] HOME list|titles|load|search [QUERY]
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rig import host
from rig.model import Json, Model
from rig.shape import Shape
from rig.site import throwaway


@dataclass(frozen=True)
class Answer:
    result: Any
    seconds: list[float]
    """The job alone, once per repeat. DSH's start-up is not in it."""


def ask(home: Path, job: str, argument: object = None, repeat: int = 1, shape: Shape = Shape.INSTALLED) -> Answer:
    """Run a job of probe.mjs. DSH gets a home of its own and is only pointed at the logs of `home`."""
    with throwaway(shape) as site, Model() as model:
        out = site.root / "answer.json"
        probe = {"job": job, "argument": argument, "out": str(out), "repeat": repeat}
        patch: list[Json] = [
            {"id": "session-persistence-jsonl", "config": {"root": str(home.resolve() / "sessions")}},
            {"id": "session-query-sqlite", "config": {"path": ":memory:", "openAt": "first-search"}},
            {"insert": [{"id": "probe", "name": str(Path(__file__).with_name("probe.mjs")), "config": probe}]},
        ]
        env = os.environ | host.environment(model, site)
        # The sdk profile exits when its stdin closes, so the pipe stays open until the probe is done.
        with subprocess.Popen(host.command(site, "sdk", patch), cwd=site.root, env=env, stdin=subprocess.PIPE) as dsh:
            if dsh.wait():
                raise RuntimeError(f"DSH exited with {dsh.returncode}; its reason is on standard error")
        answer = json.loads(out.read_text("utf-8"))
    if "error" in answer:
        raise RuntimeError(f"DSH could not {job} {home}: {answer['error']}")
    return Answer(**answer)


def load(home: Path, shape: Shape = Shape.INSTALLED) -> dict[str, str | None]:
    """Every session that DSH lists, with the reason why it cannot load it, or None if it can."""
    return {id: outcome.get("error") for id, outcome in ask(home, "load", shape=shape).result.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--shape", type=Shape, default=Shape.INSTALLED)
    parser.add_argument("home", type=Path)
    parser.add_argument("job")
    parser.add_argument("argument", nargs="?")
    print(json.dumps(asdict(ask(**vars(parser.parse_args())))))
