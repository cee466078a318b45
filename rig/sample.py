"""A small home with one of everything, written by the real `dsh web`."""

from __future__ import annotations

import base64
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from rig import host, logs, newer
from rig.api import Api
from rig.model import Json, Model, call
from rig.site import Site

SHOP, NOTES = "shop", "笔记"
"""The names of the two workspaces."""


@dataclass(frozen=True)
class Sample:
    """Session ids by role."""

    plain: str
    parent: str
    child: str
    grandchild: str
    """The subagent of `child`."""
    sibling: str
    source: str
    """Spilled tool output of both kinds before it was forked."""
    fork: str
    spiller: str
    """Spilled tool output of both kinds that no other session cites."""
    pinned: str
    """Has a schedule too."""
    archived: str
    pictured: str


TITLES = {
    "plain": "Rename the billing module",
    "parent": "Review the checkout flow",
    "source": "Why is the build slow?",
    "fork": "Build speed: try a cache",
    "spiller": "Read the server logs",
    "pinned": "每周工作总结",
    "archived": "旧的旅行计划",
    "pictured": "这张截图哪里不对",
}

PROMPTS = {
    "plain": "Call the billing module invoicing from now on.",
    "parent": "Have the checkout flow reviewed before Friday.",
    "child": "Audit the payment form.",
    "grandchild": "Check the card number validation.",
    "sibling": "Look for untested branches in the cart.",
    "source": "The build takes eleven minutes. Find out why.",
    "fork": "Would a compiler cache help?",
    "spiller": "What went wrong on the server last night?",
    "pinned": "十天后提醒我写总结。",
    "archived": "帮我安排去成都的三天行程。",
    "pictured": "这个按钮的颜色对吗？",
}
"""Each session's first words, found nowhere else but in its relatives."""

REMINDER = "该写本周的总结了"


def write(site: Site) -> Sample:
    """DSH has stopped when this returns."""
    patch = [{"id": "subagent", "config": {"maxDepth": 2}}, *([newer.ROW_WRITER] if site.shape.is_newer else [])]
    with Model() as model, host.web(model, site, patch) as dsh:
        ids = _shop(dsh.api, site.workspace(SHOP)) | _notes(dsh.api, site.workspace(NOTES))
        if site.shape.is_newer:
            _add_newer_rows(dsh.api, ids, site.workspace(SHOP))
    return Sample(**ids, **_subagents(site))


def _start(api: Api, workspace: Path, role: str, *script: str, image: Json | None = None) -> str:
    session = api.new(workspace, TITLES[role])
    api.say(session, _prompt(role, *script), *([image] if image else []))
    return session


def _prompt(role: str, *script: str) -> str:
    return "\n".join([PROMPTS[role], *script])


def _shop(api: Api, workspace: Path) -> dict[str, str]:
    nested = call(
        "subagent", description="card checker", prompt=_prompt("grandchild", "SAY The check digit is ignored.")
    )
    review = [
        call("subagent", description="payment auditor", prompt=_prompt("child", nested, "SAY The form is sound.")),
        call("subagent", description="test reviewer", prompt=_prompt("sibling", "SAY Two branches lack tests.")),
    ]
    ids = {
        "plain": _start(api, workspace, "plain", "SAY Renamed, with its imports."),
        "parent": _start(api, workspace, "parent", *review, "SAY Both reviews are under way."),
        "source": _start(api, workspace, "source", _long_output("compiling unit"), "SAY Nothing is cached."),
        "spiller": _start(api, workspace, "spiller", _long_output("timeout on request"), "SAY The database stalled."),
    }
    ids["fork"] = api.fork(ids["source"], TITLES["fork"])
    api.say(ids["fork"], _prompt("fork", "SAY Yes, by about half."))
    return ids


def _notes(api: Api, workspace: Path) -> dict[str, str]:
    reminder = call("schedule_create", title="写总结", prompt=REMINDER, after_seconds=864_000)
    ids = {
        "archived": _start(api, workspace, "archived", "SAY 第一天去宽窄巷子。"),
        "pinned": _start(api, workspace, "pinned", reminder, "SAY 好的，已设置提醒。"),
        "pictured": _start(api, workspace, "pictured", "SAY 应该是蓝色。", image=red_image()),
    }
    api.pin(ids["pinned"])
    api.archive(ids["archived"])
    return ids


def _add_newer_rows(api: Api, ids: dict[str, str], shop: Path) -> None:
    """A further turn in three sessions, with a row that 0.2.1 does not know inside it or after it."""
    decision = newer.during("action-cards/decision", cardId="card-1", action="apply", phase="committed")
    api.say(ids["plain"], f"Apply it.\n{decision}")
    api.say(ids["parent"], "Work as a team.\n" + newer.after("team/mode", enabled=True))
    api.say(ids["spiller"], "Stay here.\n" + newer.after("workspace-root/change", cwd=str(shop)))


def _long_output(words: str) -> str:
    """Too long for the shell tool to keep in memory, and what it keeps is too long to send: DSH spills both."""
    return call("bash", command=f"seq -f '{words} %g' 20000", description="Print the log")


def red_image(width: int = 320, height: int = 200) -> Json:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + b"\xd0\x30\x30" * width) * height))
    png = b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
    return {"type": "image", "mediaType": "image/png", "data": base64.b64encode(png).decode()}


def _subagents(site: Site) -> dict[str, str]:
    roles = {"payment auditor": "child", "card checker": "grandchild", "test reviewer": "sibling"}
    return {
        roles[row["data"]["label"]]: row["data"]["childId"]
        for log in site.home.glob("sessions/*/*/session.v4.jsonl.zstd")
        for row in logs.rows(log)
        if row["type"] == "subagent/catalog"
    }
