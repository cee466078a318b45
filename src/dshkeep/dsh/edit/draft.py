"""An edit to a log, worked out on its outline and applied to the real rows as they stream by."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec import structs

from dshkeep.dsh.log.outline import Node, Outline
from dshkeep.dsh.log.rewrite import filler
from dshkeep.dsh.log.rows import Json, read_json
from dshkeep.dsh.log.rules import FILLER
from dshkeep.dsh.log.surface import Surface
from dshkeep.jsonio import as_node_writes

Patch = Callable[[Json], object]
"""Changes a whole row in place."""


class Draft:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.nodes = list(outline.nodes)
        self.filled: set[int] = set()
        self.scrubbed: set[int] = set()
        """The rows that lose text, as opposed to those that are only refitted."""
        self._patches: dict[int, list[Patch]] = defaultdict(list)

    @property
    def changed(self) -> set[int]:
        return self.filled | self._patches.keys()

    @property
    def emptied(self) -> set[int]:
        """The rows that lose all of their text."""
        return self.filled | {seq for seq in self.scrubbed if self.nodes[seq].is_blank}

    def fill(self, seq: int) -> None:
        old = self.nodes[seq]
        self.nodes[seq] = Node(FILLER + "removed", seq, old.time, old.turn, {})
        self.filled.add(seq)
        self.scrubbed.add(seq)

    def patch(self, seq: int, patch: Patch, *, scrubs: bool = False, **node_changes: object) -> None:
        self.nodes[seq] = structs.replace(self.nodes[seq], **node_changes)
        self._patches[seq].append(patch)
        if scrubs:
            self.scrubbed.add(seq)

    def set_data(self, seq: int, *, scrubs: bool = False, **values: object) -> None:
        self.patch(seq, lambda row: row["data"].update(values), scrubs=scrubs, data=self.nodes[seq].data | values)

    def edit(self, seq: int, line: bytes) -> bytes:
        if seq in self.filled:
            return filler("removed", seq, self.nodes[seq].time)
        if seq not in self._patches:
            return line
        row = read_json(line)
        for patch in self._patches[seq]:
            patch(row)
        return as_node_writes(row)

    def of_type(self, *types: str) -> Iterator[Node]:
        return (node for node in self.nodes if node.type in types)

    def title(self) -> str | None:
        return next((node.data["title"] for node in reversed(self.nodes) if node.type == "session/title"), None)


def surface_of(nodes: list[Node]) -> list[Node]:
    """What the model sees after these rows of a sound log."""
    surface = Surface()
    for node in nodes:
        if node.replaces or node.is_on_surface:
            surface.add(node.seq, node.type, node.replaces and surface.place_of(*node.replaces))
    return [nodes[seq] for seq in surface.seqs]


def context_tokens(nodes: list[Node]) -> int:
    return sum(node.tokens for node in surface_of(nodes))
