"""A conversation as Markdown: what `cat` prints, and what the page copies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from dshkeep.dsh.log.messages import Attachment, Message, Tool
from dshkeep.errors import Problem
from dshkeep.operations.read.source import Conversation
from dshkeep.present import words
from dshkeep.present.language import _
from dshkeep.present.text.style import safe, safe_lines, uncoloured

_MOST_COPIED = 16 << 20
_MARKUP = re.compile(r"[\\`*\[\]<>]|(?<!\w)_|_(?!\w)")
_BACKTICKS = re.compile("`+")
_FENCE = re.compile(r"^( {0,3})(`{3,}|~{3,})(.*)$", re.MULTILINE)


class AsTyped(str):
    """A block that DSH shows as it is, marks and indentation included, and does not draw."""


def blocks(about: Conversation, messages: Iterable[Message]) -> Iterator[str]:
    """Each is Markdown by itself, holds no terminal code, and ends without a line break."""
    yield f"# {_plain(words.title_of(about.title))}"
    yield _facts(about)
    speaker, user, assistant = None, _("User"), _("Assistant")
    for message in messages:
        if message.role == "prompt":
            yield "### " + (_("Agent") if message.source == "agent-message" else user)
        elif message.role in ("reply", "reasoning", "tool-input") and speaker != "assistant":
            yield f"### {assistant}"
        if message.role in ("turn", "prompt", "notice", "summary"):
            speaker = None
        elif message.role in ("reply", "reasoning", "tool-input"):
            speaker = "assistant"
        yield from filter(None, _body(message))
        if message.attachments:
            yield "\n".join(map(_attachment, message.attachments))


def whole(about: Conversation, messages: Iterable[Message]) -> str:
    held, size = [], 0
    for block in blocks(about, messages):
        if (size := size + len(block)) > _MOST_COPIED:
            raise Problem("too-long-to-copy", id=about.id, title=about.title)
        held.append(block)
    return "\n\n".join(held) + "\n"


def _facts(about: Conversation) -> str:
    facts = (
        _code(about.id),
        about.kind in ("fork", "subagent", "teammate") and words.name_of(about.kind),
        about.workspace and _code(about.workspace),
        about.archived and words.name_of("archived"),
        about.item and _("in the trash as {key}").format(key=_code(about.item)),
    )
    return " · ".join(fact for fact in facts if fact)


def _body(message: Message) -> Iterator[str]:
    text = safe_lines(uncoloured(message.text) if message.role == "tool-output" else message.text).strip("\n")
    match message.role:
        case "turn":
            yield "## " + _("Turn {number}").format(number=message.turn) + f" · {words.local_time(message.time)}"
        case "prompt":
            yield AsTyped(_closed(text))
        case "reply":
            yield _closed(text)
        case "reasoning":
            yield _quoted(_("Reasoning"), text)
        case "notice":
            yield _quoted(_("Notice"), text)
        case "summary":
            yield _quoted(_("Summary"), text)
        case "error" if message.error:
            code = f" ({_code(message.error.code)})" if message.error.code else ""
            yield _quoted(_plain(words.ending(message.error.kind)), _plain(text) + code)
        case "tool-input" if message.tool:
            yield _call(message.tool)
            yield text and _fenced(text)
        case "tool-output" if message.tool:
            yield _aside(_("Failed:") if message.tool.failed else _("Output:"))
            yield text and _fenced(text)
        case "subagent" if message.subagent:
            label = _plain(words.title_of(message.subagent.label))
            yield "- " + _("Subagent: {label}").format(label=label) + f" {_code(message.subagent.id)}"
        case "deleted":
            yield _aside(_("This turn was deleted."))
        case "inherited":
            yield _aside(_("The turns above were inherited from another session."))
        case "damage":
            yield _aside(_("The log is damaged here, and something may be missing."))


def _aside(text: str) -> str:
    return f"*{text}*"


def _call(tool: Tool) -> str:
    return f"- {'↳ ' * bool(tool.parent)}**{_plain(tool.name or '?')}** {_code(tool.summary)}".rstrip()


def _attachment(attachment: Attachment) -> str:
    name = _code(attachment.name or attachment.id)
    line = (_("Image: {name}") if attachment.is_image else _("File: {name}")).format(name=name)
    return f"- {line}" if attachment.size is None else f"- {line} ({words.size(attachment.size)})"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", safe(text))


def _more_backticks(text: str, least: int) -> str:
    return "`" * max(least, max(map(len, _BACKTICKS.findall(text)), default=0) + 1 if "`" in text else 0)


def _code(text: str) -> str:
    marks, space = _more_backticks(text, 1), " " * ("`" in text)
    return text and f"{marks}{space}{safe(text)}{space}{marks}"


def _fenced(text: str) -> str:
    return f"{(fence := _more_backticks(text, 3))}\n{text}\n{fence}"


def _closed(text: str) -> str:
    """A reply that was cut off inside a code block would otherwise swallow the rest of the conversation."""
    opened = indent = ""
    for space, fence, rest in _FENCE.findall(text) if "```" in text or "~~~" in text else ():
        if not opened:
            opened, indent = "" if fence[0] == "`" and "`" in rest else fence, space
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return f"{text}\n{indent}{opened}" if opened else text


def _quoted(heading: str, text: str) -> str:
    lines = [f"**{heading}**", *(["", *_closed(text).split("\n")] if text else [])]
    return "\n".join(f"> {line}" if line else ">" for line in lines)
