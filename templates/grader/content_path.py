"""Paths, such as sheet[Budget]/B2, and the patterns in them."""

import re
import string
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .content_node import Node

_PATH_STEP = re.compile(r"((?:\\.|[^/\[])*)(?:\[((?:\\.|[^\]])*)\])?/?", re.DOTALL)
_GLOB_CHARACTER = re.compile(r"\\.|.", re.DOTALL)
_NAME_ESCAPES = {ord(special): "\\" + special for special in "\\*/["}
_KEY_ESCAPES = {ord(special): "\\" + special for special in "\\*]"}
_LOWER_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_WIDE_NODE = 64
# This step reads the type of a node's text.
TYPE_STEP = "#type"


class Glob:
    """A pattern in which * is any text, and a backslash makes the next character plain."""

    def __init__(self, pattern: str) -> None:
        self.pieces = [""]
        for character in _GLOB_CHARACTER.findall(pattern):
            if character == "*":
                self.pieces.append("")
            else:
                self.pieces[-1] += character[-1]
        self.plain = self.pieces[0] if len(self.pieces) == 1 else None
        self.pieces = [piece.translate(_LOWER_ASCII) for piece in self.pieces]

    def matches(self, text: str) -> bool:
        """Whether the pattern fits the whole text. One that has a star ignores the case of A to Z."""
        if self.plain is not None:
            return text == self.plain
        first, *middle, last = self.pieces
        text, at = text.translate(_LOWER_ASCII), len(first)
        for piece in middle:
            if (at := text.find(piece, at)) < 0:
                return False
            at += len(piece)
        return text.startswith(first) and text.endswith(last, at)


class PathStep(NamedTuple):
    name: Glob
    key: Glob | None


@lru_cache(maxsize=4096)
def parse_path(path: str) -> list[PathStep]:
    """Read a path that rea has found well-formed. The path "." has no steps."""
    steps, at = [], 0
    while path != "." and (step := _PATH_STEP.match(path, at)):
        steps.append(PathStep(Glob(step[1]), None if step[2] is None else Glob(step[2])))
        at = step.end()
        if at == (step.end(1) if step[2] is None else step.end(2) + 1):
            break
    return steps


def spell_step(node: Node) -> str:
    """Write the step that picks a node."""
    name = "\\." if node.name == "." else node.name.translate(_NAME_ESCAPES)
    return f"{name}[{node.key.translate(_KEY_ESCAPES)}]" if node.key else name


class Finder:
    """Follows paths. It indexes wide nodes, so that many cells are not each sought in a whole sheet."""

    def __init__(self) -> None:
        self.indexes: dict[Node, dict[str, list[Node]]] = {}

    def at(self, start: Node, path: str) -> list[Node]:
        """Return the nodes at a path, in the file's order."""
        found = [start]
        for name, key in parse_path(path):
            found = [child for parent in found for child in self.named(parent, name)]
            if key:
                found = [node for node in found if key.matches(node.key)]
        return found

    def texts(self, start: Node, path: str) -> list[str]:
        """Return the value of each node at a path. Where there is none, it is one empty text."""
        return [node.value() for node in self.at(start, path)] or [""]

    def named(self, parent: Node, name: Glob) -> Sequence[Node]:
        if name.plain == TYPE_STEP and all(child.name != TYPE_STEP for child in parent.children):
            return [Node(TYPE_STEP, text=parent.type)]
        if name.plain is None or len(parent.children) < _WIDE_NODE:
            return [child for child in parent.children if name.matches(child.name)]
        if parent not in self.indexes:
            self.indexes[parent] = by_name(parent.children)
        return self.indexes[parent].get(name.plain, ())


def by_name(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    groups: dict[str, list[Node]] = {}
    for node in nodes:
        groups.setdefault(node.name, []).append(node)
    return groups
