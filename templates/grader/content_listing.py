"""All that is at a path, indexed so that a thousand checks do not each read all of it."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property

from .check_wanted import Wanted
from .content_node import Node
from .content_path import Finder


class Listing:
    def __init__(self, finder: Finder, parents: list[Node], path: str) -> None:
        self.finder = finder
        self.nodes = [node for parent in parents for node in finder.at(parent, path)]
        self.by_field: dict[str, dict[str, list[int]]] = {}

    def holders(self, path: str, text: str) -> list[int]:
        """Return the indexes of the nodes whose field at a path has a text."""
        if path not in self.by_field:
            by_text = self.by_field[path] = {}
            for index, node in enumerate(self.nodes):
                for own in self.finder.texts(node, path):
                    by_text.setdefault(own, []).append(index)
        return self.by_field[path].get(text, [])

    def having(self, where: Mapping[str, Wanted]) -> list[Node]:
        """Return the nodes whose fields have the wanted texts."""
        found = self.nodes
        for path, wanted in where.items():
            if len(found) > 1 and wanted.exact():
                indexes = {index for text in wanted.spellings for index in self.holders(path, text)}
                if len(indexes) < len(found):
                    found = [self.nodes[index] for index in sorted(indexes)]
        for path, wanted in where.items():
            found = [node for node in found if any(map(wanted.accepts, self.finder.texts(node, path)))]
        return found

    @cached_property
    def positions(self) -> dict[Node, int]:
        return {node: position for position, node in enumerate(self.nodes, 1)}

    def find_run(self, run: list[str], first: int) -> int | None:
        """Return where a run of texts first starts, at or past an index."""
        if not run:
            return first
        starts = self.holders(".", run[0])
        for start in starts[bisect_left(starts, first) :]:
            if [node.value() for node in self.nodes[start : start + len(run)]] == run:
                return start
        return None
