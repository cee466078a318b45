"""Markdown drawn for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt
from rich.color import ColorSystem
from rich.console import Console
from rich.markdown import Markdown
from rich.segment import Segment

from dshkeep.present.markdown import AsTyped
from dshkeep.present.text.style import safe

# Drawing takes long and holds the whole block several times, so a longer one is shown as it is.
_LONGEST_DRAWN = 50_000
# rich would drop HTML and the definitions of links, and cut a table's long cells. Unparsed, they stay whole.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("reference")


def drawn(blocks: Iterable[str], width: int) -> Iterator[str]:
    """With styles, which whoever prints it takes off again where they are not wanted."""
    console = Console(width=width, legacy_windows=False)
    previous = None
    for block in blocks:
        is_same_list = previous and previous.startswith("- ") and block.startswith("- ")
        gap = "" if previous is None else "\n" if is_same_list else "\n\n"
        yield gap + (block if isinstance(block, AsTyped) or len(block) > _LONGEST_DRAWN else _drawn(console, block))
        previous = block


def _drawn(console: Console, block: str) -> str:
    markdown = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    markdown.parsed = _PARSER.parse(block)
    for token in markdown.parsed:
        for child in token.children or ():
            if child.type == "softbreak":  # In a chat, a line break is meant.
                child.type = "hardbreak"
    lines = console.render_lines(markdown, pad=False)
    return "\n".join(map(_line, lines)).strip("\n")


def _line(segments: list[Segment]) -> str:
    while segments and not segments[-1].text.strip():
        segments.pop()
    # Made safe again, since Markdown can spell any character: `&#x202e;`.
    return "".join(
        style.update_link(None).render(safe(text), color_system=ColorSystem.STANDARD) if style else safe(text)
        for text, style, _ in segments
    ).rstrip()
