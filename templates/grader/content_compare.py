"""How two trees differ."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from .content_node import ORDERED, Node
from .content_path import by_name


class Difference(NamedTuple):
    """With both nodes the text differs; with neither, the order within the last of the parents."""

    parents: tuple[Node, ...]
    old: Node | None = None
    new: Node | None = None


class Comparison:
    def __init__(self) -> None:
        self.numbers: dict[Node, int] = {}
        self.contents: dict[tuple[object, ...], int] = {}

    def number(self, node: Node) -> int:
        """Return a number that is equal for nodes with the same content."""
        if node not in self.numbers:
            content = (node.name, node.text, *self.arrangement(node.children))
            self.numbers[node] = self.contents.setdefault(content, len(self.contents))
        return self.numbers[node]

    def arrangement(self, nodes: list[Node]) -> tuple[tuple[int, ...], ...]:
        """The ordered nodes in order, and the others in any."""
        if not nodes:
            return ()
        ordered = [self.number(node) for node in nodes if node.traits & ORDERED]
        others = [self.number(node) for node in nodes if not node.traits & ORDERED]
        return tuple(ordered), tuple(sorted(others))

    def without(self, nodes: list[Node], others: list[Node]) -> list[Node]:
        """Return the nodes that have no equal among the others."""
        spare, left = Counter(map(self.number, others)), []
        for node in nodes:
            spare[number := self.number(node)] -= 1
            if spare[number] < 0:
                left.append(node)
        return left

    def differences(self, old: Node, new: Node, parents: tuple[Node, ...] = ()) -> Iterator[Difference]:
        if old.text != new.text:
            yield Difference(parents, old, new)
        parents = (*parents, old)
        before, after = _trim_identical(old.children, new.children)
        if len(before) == len(after) == 1 and _counterparts(before[0], after[0]):
            yield from self.differences(before[0], after[0], parents)
            return
        before, after = _drop_alongside(before, after)
        gone, added = self.without(before, after), self.without(after, before)
        if not gone and not added and self.arrangement(before) != self.arrangement(after):
            yield Difference(parents)
        # A node is taken to have changed where it alone is gone, and it alone is new, of its name.
        gone_by_name, added_by_name = by_name(gone), by_name(added)
        changed = {
            name: nodes[0]
            for name, nodes in added_by_name.items()
            if len(nodes) == len(gone_by_name.get(name, ())) == 1
        }
        for node in gone:
            if node.name in changed:
                yield from self.differences(node, changed[node.name], parents)
            else:
                yield Difference(parents, old=node)
        yield from (Difference(parents, new=node) for node in added if node.name not in changed)


def _counterparts(a: Node, b: Node) -> bool:
    return a.name == b.name and not (a.traits ^ b.traits) & ORDERED


def _identical(a: Node, b: Node) -> bool:
    """Whether two nodes have the same content in the same storage order."""
    if a.text != b.text or a.name != b.name or (a.traits ^ b.traits) & ORDERED:
        return False
    if not a.children or len(a.children) != len(b.children):
        return not a.children and not b.children
    return all(map(_identical, a.children, b.children))


def _trim_identical(a: list[Node], b: list[Node]) -> tuple[list[Node], list[Node]]:
    """Drop the nodes that two lists start and end with alike."""
    start, end, most = 0, 0, min(len(a), len(b))
    while start < most and _identical(a[start], b[start]):
        start += 1
    while start + end < most and _identical(a[-1 - end], b[-1 - end]):
        end += 1
    return a[start : len(a) - end], b[start : len(b) - end]


def _drop_alongside(a: list[Node], b: list[Node]) -> tuple[list[Node], list[Node]]:
    """Walk two lists in step, and drop the unordered nodes that are identical in both."""
    left_a, left_b, i, j = [], [], 0, 0
    while i < len(a) and j < len(b):
        if not a[i].traits & ORDERED and _identical(a[i], b[j]):
            i, j = i + 1, j + 1
            continue
        surplus = 0 if a[i].name == b[j].name else (len(a) - i) - (len(b) - j)
        if surplus >= 0:
            left_a.append(a[i])
            i += 1
        if surplus <= 0:
            left_b.append(b[j])
            j += 1
    return left_a + a[i:], left_b + b[j:]
