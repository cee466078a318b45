"""Slash commands. They only show the plan unless `--confirm` is given."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from click import unstyle
from msgspec import Struct

from dshkeep.errors import BadUsage
from dshkeep.present.documents import PlanDocument
from dshkeep.present.language import _
from dshkeep.present.text.changes import plan_lines, result_lines
from dshkeep.server.call import Call
from dshkeep.server.changes import Remove, Request, carry_out, preview


class Line(Struct):
    line: str
    session: str
    host: int
    cwd: str | None = None

    def parse(self, *known_flags: str) -> tuple[list[str], set[str]]:
        """The words, and the flags. Smart punctuation turns `--` into a dash, and Chinese input makes it wide."""
        typed = [_as_flag(quoted or bare) for quoted, bare in re.findall(r'"([^"]+)"|(\S+)', self.line)]
        flags = {word.lower() for word in typed if word.startswith("--")}
        if unknown := flags.difference(known_flags):
            raise BadUsage("usage", cause=_("No such option {name!r}.").format(name=min(unknown)))
        return [word for word in typed if not word.startswith("--")], flags


def _as_flag(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word).replace("—", "--")
    return plain if plain.startswith("--") else word


class Answer(Struct):
    text: str
    failed: bool = False
    afterwards: dict[str, object] | None = None


def as_text(lines: Iterable[str]) -> str:
    return unstyle("\n".join(lines))


def dry_run(lines: Iterable[str]) -> Answer:
    return Answer(as_text([_("This was a dry run. Add --confirm to go ahead."), *lines]))


def change(call: Call, request: Request, *, confirmed: bool) -> Answer:
    plan = preview(call, request)
    if plan.action == "purge":
        _hide_titles(plan)
    lines = plan_lines(plan, every_path=False)
    if not plan.items:
        return Answer(as_text(lines), failed=bool(plan.skipped))
    if not confirmed:
        return dry_run(lines)
    if any(item.id == call.params(Line).session and item.content == "session" for item in plan.items):
        return Answer(as_text(lines), afterwards={"request": request, "digest": plan.digest})
    result = carry_out(call, request, plan.digest)
    return Answer(as_text([*result_lines(result), *lines[1:]]), failed=bool(result.unreached or plan.skipped))


def _hide_titles(plan: PlanDocument) -> None:
    """The answer is logged in the asking session, which must not gain a title that is about to be destroyed."""
    for item in plan.items:
        item.title, item.label = "…", None
    for remark in (*plan.stops, *plan.remarks):
        if title := remark.get("title"):
            remark["message"] = str(remark["message"]).replace(str(title), "…")


def delete_session(call: Call) -> Answer:
    line = call.params(Line)
    ids, flags = line.parse("--confirm", "--purge", "--stop", "--team", "--family")
    if not ids:
        raise BadUsage("usage", cause=_("Name the session. This one is {id}.").format(id=line.session))
    chosen = {flag: f"--{flag}" in flags for flag in ("purge", "team", "family")}
    stop = "--stop" in flags or call.settings.stop_activity
    return change(
        call, Remove(tuple(ids), stop=stop, asked_from=line.session, **chosen), confirmed="--confirm" in flags
    )
