"""Takes out of a tree what a comparison must not see."""

from collections.abc import Iterable
from functools import cache

from .content_node import COMPUTED, FORMATTING, ORDERED, Node
from .content_path import Finder, Glob


class Pruning:
    def __init__(self, ignore: Iterable[str] = (), formatting: bool = False, any_order: bool = False) -> None:
        # The nodes that go whole, those that lose their text, and those that lose their position.
        self.whole: set[Node] = set()
        self.texts: set[Node] = set()
        self.positions: set[Node] = set()
        self.unseen, self.any_order = 0 if formatting else FORMATTING, any_order
        self.globs = [Glob(pattern) for pattern in ignore]
        self.ignores = cache(lambda name: bool(name) and any(glob.matches(name) for glob in self.globs))

    def cut_fields(self, finder: Finder, node: Node, paths: Iterable[str]) -> None:
        for path in paths:
            if path == ".":
                self.texts.add(node)
            else:
                self.whole.update(finder.at(node, path))

    def prune(self, node: Node) -> Node:
        """Return what is left of a tree.

        Computed text goes too, as does a node that is left with nothing, unless it still has a position.
        """
        text = "" if node.traits & COMPUTED or node in self.texts else node.text
        traits = node.traits & ~ORDERED if self.any_order or node in self.positions else node.traits
        if not node.children and text == node.text and traits == node.traits:
            return node
        children = []
        for child in node.children:
            if child in self.whole or child.traits & self.unseen:
                continue
            if self.globs and (self.ignores(child.name) or self.ignores(child.key)):
                continue
            left = self.prune(child)
            if left.text or left.children or left.traits & ORDERED:
                children.append(left)
        return Node(node.name, text, children, node.key, traits)
