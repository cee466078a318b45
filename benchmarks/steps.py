"""The tour: each feature once, in an order that a user could follow, as each entrance spells it."""

from __future__ import annotations

import os
import random
import string
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench, require
from rig import logs, swatches
from rig.api import Api
from rig.model import Json, call

_KEY = "ghp_" + "".join(random.Random(0).choices(string.ascii_letters, k=36))
_RARE = "a phrase that is said once"


class Step(NamedTuple):
    """The spellings are empty where an entrance lacks the feature. Without `shows`, a change must be applied."""

    name: str
    words: list[str]
    page: tuple[str, Json] | None = None
    """A component with a change, or `component.method` with its parameters."""
    slash: str = ""
    shows: str = ""
    typed: str = ""
    status: int = 0


class Furnished(NamedTuple):
    """A session with images, scratch files and a subagent, made by the real DSH. Slash commands are typed in it."""

    session: str
    workspace: Path


def furnish(bench: Bench, api: Api) -> Furnished:
    (marker := bench.site.workspace("bench") / ".dsh-isolate").touch()
    session = api.new(marker.parent, "Benchmark")
    script = call("write", file_path=f".dsh-scratch/{session}/notes.txt", content="Worth keeping.")
    api.say(session, f"{_RARE}\n{script}", *map(swatches.upload, range(20)))
    api.say(session, call("subagent", description="helper", prompt="SAY Done."))
    (unused := bench.site.home / "attachments/v1/objects/ab" / ("ab" * 32)).parent.mkdir(exist_ok=True)
    unused.write_bytes(b"With an old attachment in the home, gc must read every log.")
    os.utime(unused, (0, 0))
    return Furnished(session, marker.parent)


def _largest_root(truth: list[Json]) -> Json:
    return max((each for each in truth if "parentSession" not in each), key=lambda each: int(each["bytes"]))


def steps(bench: Bench, own: Furnished) -> Iterator[Step]:
    """What a step needs is put on the disk just before it is yielded."""
    largest = _largest_root(bench.truth)
    tenth = [each["id"] for each in bench.truth if "parentSession" not in each][::10]
    yield Step("restart", ["restart"], ("restart.restart", {}), "/restart --confirm")
    yield Step("shutdown", ["shutdown"])  # The terminal goes on without DSH.
    yield from _looking(bench, largest["id"])
    yield from _deleting(bench, largest, tenth)
    yield from _editing(largest["id"], own.session)
    yield from _scratch(bench, own)
    yield from _scanning(bench, largest["id"])
    yield from _mending(bench, largest)
    yield _removal("rm --purge, a tenth", tenth, purge=True)
    yield Step("uninstall", ["uninstall"])
    yield Step("install", ["install"])
    yield Step("shutdown", [], ("restart.shutdown", {}))


def _undo(component: str) -> Step:
    return Step("undo", ["undo"], (component, {"verb": "undo"}))


def _removal(name: str, ids: list[str], *, purge: bool = False) -> Step:
    words = [*ids, *["--purge"] * purge]
    request = {"verb": "rm", "ids": ids, "purge": purge}
    return Step(name, ["rm", *words], ("sessions", request), f"/delete-session {' '.join(words)} --confirm")


def _looking(bench: Bench, id: str) -> Iterator[Step]:
    yield Step("ls", ["ls", "--json"], ("sessions.list", {}), shows=id)
    yield Step("ls --tree", ["ls", "--tree"], shows=id.removeprefix("session-")[:8])
    yield Step("show", ["show", id], shows=id)
    yield Step("cat", ["cat", id], ("sessions.read", {"session": id}), shows=id)
    yield Step("cat, last turn", ["cat", id, "last"], ("sessions.read", {"session": id, "end": True}), shows=id)
    if child := next((each["id"] for each in bench.truth if each.get("parentSession") == id), None):
        yield Step("ls --parent", ["ls", "--parent", id, "--json"], ("subagents.list", {"parent": id}), shows=child)
    yield Step("du", ["du", "--json"], ("sessions.usage", {}), shows="workspaces")
    yield Step("status", ["status", "--json"], ("core.status", {}), shows="profiles")


def _deleting(bench: Bench, largest: Json, tenth: list[str]) -> Iterator[Step]:
    yield _removal("rm, one family", [largest["id"]])
    yield _undo("sessions")
    if subagents := [each["id"] for each in bench.truth if "origin" in each and each["cwd"] == largest["cwd"]]:
        yield _removal("rm, a workspace's subagents", subagents)
        yield _undo("sessions")
    yield _removal("rm, a tenth", tenth)
    yield Step("trash ls", ["trash", "ls", "--json"], ("sessions.trash", {}), shows=tenth[0])
    yield Step("history", ["history", "--json"], ("sessions.history", {}), shows=tenth[0])
    yield Step("trash restore", ["trash", "restore", *tenth], ("sessions", {"verb": "restore", "ids": tenth}))


def _editing(id: str, pictured: str) -> Iterator[Step]:
    turn = {"session": id, "turns": [2]}
    yield Step("turn ls", ["turn", "ls", id, "--json"], shows="tool_calls")
    yield Step("turn rm", ["turn", "rm", id, "2"], ("turns", {"verb": "turn-rm", **turn}))
    yield _undo("turns")
    listing = "images.list", {"session": id}
    yield Step("image ls", ["image", "ls", id, "--json"], listing, shows="[]")
    offload = {"verb": "offload", "session": pictured, "images": [1, 2], "delete_stored": True}
    words = ["image", "offload", pictured, "1-2", "--delete-stored"]
    yield Step("image offload", words, ("images", offload))
    yield _undo("images")


def _scratch(bench: Bench, own: Furnished) -> Iterator[Step]:
    def step(word: str, page: tuple[str, Json], shows: str = "") -> Step:
        words = ["scratch", word, "--workspace", str(own.workspace), *["--json"] * bool(shows)]
        return Step(f"scratch {word}", words, page, f"/scratch {word} --confirm", shows)

    switch = {"verb": "isolate", "workspace": str(own.workspace)}
    yield step("status", ("scratch.workspaces", {}), shows="isolated")
    yield step("keep", ("scratch", {"verb": "keep", "session": own.session}))
    yield _undo("scratch")
    yield step("disable", ("scratch", switch | {"on": False}))
    yield step("enable", ("scratch", switch | {"on": True}))
    (empty := own.workspace / ".dsh-scratch/idle").mkdir()
    os.utime(empty, (0, 0))
    record = (records := bench.site.home / "dshkeep/scratch") / f"{own.session}.json"
    (records / "idle.json").write_text(record.read_text().replace(own.session, "idle"))
    yield step("gc", ("scratch.collect", {}))
    require(not empty.exists(), "scratch gc left an empty folder")


def _scanning(bench: Bench, largest: str) -> Iterator[Step]:
    pattern = _RARE.replace(" ", r"\s+")
    yield Step("search", ["search", _RARE], ("sessions.search", {"text": _RARE}), shows=_RARE)
    by_pattern = "sessions.search", {"text": pattern, "regex": True}
    yield Step("search --regex", ["search", "--regex", pattern], by_pattern, shows=_RARE)
    yield Step("gc", ["gc"], ("sessions", {"verb": "gc"}))
    yield _undo("sessions")
    yield Step("gc, again", ["gc"], ("sessions", {"verb": "gc"}))
    yield Step("trash purge", ["trash", "purge", "--all"], ("sessions", {"verb": "purge", "everything": True}))
    for id in {largest, *(each["id"] for each in bench.truth[::50])}:
        _rename(bench, id, f"Use {_KEY} to push")
    yield Step("secrets", ["secrets"], ("sessions.secrets", {}), shows=_KEY[:4], status=1)
    yield Step("erase, from a fiftieth", ["erase"], ("sessions.erase", {"text": _KEY}), typed=_KEY)


def _mending(bench: Bench, largest: Json) -> Iterator[Step]:
    old, new = largest["cwd"], str(bench.site.workspace("moved"))
    request = {"verb": "mv", "old": old, "new": new}
    yield Step("mv, a workspace", ["mv", old, new], ("sessions", request))
    yield _undo("sessions")
    yield Step("doctor", ["doctor", "--json"], ("sessions.doctor", {}), shows="fixable")
    for header in bench.truth[1::100]:
        _rename(bench, header["id"], "After a gap", gap=3)
    (log := _log(bench, largest["id"])).rename(log.with_name("session.v3.jsonl.zstd"))
    yield Step("doctor --fix, a hundredth", ["doctor", "--fix"], ("sessions", {"verb": "repair"}))
    yield _undo("sessions")


def _log(bench: Bench, id: str) -> Path:
    (log,) = bench.site.home.glob(f"sessions/*/{id}/*.zstd")
    return log


def _rename(bench: Bench, id: str, title: str, gap: int = 0) -> None:
    log = _log(bench, id)
    seq = sum(block.count(b"\n") for block in logs.blocks(log)) - 1 + gap
    data = {"title": title, "messageSeqs": [], "source": {"kind": "user"}}
    logs.append(log, [{"type": "session/title", "seq": seq, "time": 0, "data": data}])
