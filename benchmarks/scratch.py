"""What the fence adds to a tool call."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench, require
from benchmarks.results import Result
from rig import host
from rig.api import Api
from rig.model import Json, Model
from rig.site import throwaway

_TIMER = """
export const inject = ["commands", "sandboxPolicy"];
export function apply(ctx) {
  const handler = ({ agent: { session } }) => {
    const start = performance.now();
    for (let call = 0; call < 5000; call++) ctx.sandboxPolicy.resolve({ session });
    const each = (performance.now() - start) / 5000;
    return { kind: "success", text: `${each} ${ctx.sandboxPolicy.resolve({ session }).workspaceRoot}` };
  };
  ctx.commands.register({ name: "time-sandbox", description: "Milliseconds per question", handler });
}
"""


def measure(bench: Bench) -> Iterator[Result]:
    with throwaway() as site, Model() as model:
        replace(bench, site=site).run("install", "--yes")
        (project := site.workspace("project")).joinpath(".dsh-isolate").touch()
        (timer := site.root / "timer.mjs").write_text(_TIMER)
        milliseconds = []
        for disabled in (False, True):
            patch: list[Json] = [
                {"insert": [{"id": "timer", "name": str(timer)}]},
                {"id": "dshkeep-scratch", "disabled": disabled},
            ]
            with host.web(model, site, patch) as web:
                session = web.api.new(project, "Timed")
                root = project if disabled else project / ".dsh-scratch" / session
                milliseconds.append(_milliseconds(web.api, session, root))
    added = milliseconds[0] - milliseconds[1]
    yield Result("the fence, per tool call", f"{added:.2f} ms", "< 1 ms", added < 1)


def _milliseconds(api: Api, session: str, expected_root: Path) -> float:
    each, root = api.command(session, "/time-sandbox")["result"]["text"].split(" ", 1)
    require(Path(root) == expected_root, f"the session may write in {root}")
    return float(each)
