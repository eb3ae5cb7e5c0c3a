"""Content: a file as a tree of the things that a person sees in it. rea reads it, in the computer."""

import base64
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .check_grade import Check, Grading

# A node's flags, as bits.
ASIDE = 1  # it is no part of its parent's value, as its formatting is not
COMPUTED = 2  # its text follows from a formula
FLAG_BITS = 2

# These end the names of a file and of the logs that are read with it.
LOG_SUFFIXES = ("", "-wal", "-journal")

# Tells rea where a file is: in the seed, in the plain save, or in the request itself.
Source = Mapping[str, Any]


@dataclass(slots=True, eq=False)
class Node:
    """One thing in a file, such as a paragraph, a record or a field."""

    name: str = ""
    # The key tells a node from its siblings in a path.
    key: str = ""
    text: str = ""
    type: str = "text"
    flags: int = 0
    # rea knows the node by this.
    number: int = -1
    children: Sequence["Node"] = ()

    def empty(self) -> bool:
        return not self.text and not self.children

    def value(self) -> str:
        """The node's text or, if it has none, the texts within it."""
        if self.text or not self.children:
            return self.text
        return " | ".join(filter(None, [child.value() for child in self.children if not child.flags & ASIDE]))


def graded_source(grading: Grading, name: str) -> Source:
    """The bytes go back to the computer, so that what is read is what had settled."""
    names = [name + suffix for suffix in LOG_SUFFIXES if name + suffix in grading.files]
    return {"file": name, "bytes": {each: base64.b64encode(grading.files[each]).decode() for each in names}}


def ask_about(grading: Grading, check: Check, request: Mapping[str, Any]) -> Mapping[str, Any]:
    view = grading.baseline.get("views", {}).get(check["id"])
    return grading.ask({**request, "view": view, "policy": grading.baseline.get("policy")})


def read_tree(grading: Grading, check: Check, source: Source) -> Node | str:
    """Return a file's tree as a check sees it, or the error that reading it gave."""
    flat = ask_about(grading, check, {"tree": source})
    if "problem" in flat:
        return str(flat["problem"])
    keys, types = {int(number): key for number, key in flat["keys"].items()}, flat["types"]
    # Walking backwards meets a node's children just before the node, so that a leaf needs no list.
    waiting: dict[int, list[Node]] = defaultdict(list)
    columns = [reversed(flat[column]) for column in ("depths", "names", "texts", "flags")]
    for number, depth, name, text, flags in zip(reversed(range(len(flat["depths"]))), *columns, strict=True):
        node = Node(sys.intern(name), keys.get(number, ""), text, types[flags >> FLAG_BITS], flags, number)
        if children := waiting.pop(depth + 1, None):
            node.children = children[::-1]
        waiting[depth].append(node)
    return waiting[0][0]
