"""Families drawn as trees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar


class Related(Protocol):
    id: str
    parent: str | None


Node = TypeVar("Node", bound=Related)


def as_tree(nodes: Sequence[Node]) -> Iterator[tuple[str, Node]]:
    """Each node once, under its parent if that is listed, with the branch to draw before it."""
    listed = {node.id for node in nodes}
    children = defaultdict(list)
    for node in nodes:
        children[node.parent if node.parent in listed else None].append(node)
    drawn: set[int] = set()
    # After the roots, whatever a loop of parents has left out.
    for top in (*children[None], *nodes):
        stack = [("", "", top)]
        while stack:
            branch, stem, node = stack.pop()
            if id(node) not in drawn:
                drawn.add(id(node))
                yield branch, node
                for place, child in enumerate(reversed(children.pop(node.id, []))):
                    stack.append((stem + "├─ ", stem + "│  ", child) if place else (stem + "└─ ", stem + "   ", child))
