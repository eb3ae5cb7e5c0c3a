"""Content: a file as a tree of the things that a person sees in it."""

from dataclasses import dataclass, field

from .limits import MIB, CannotGrade

# A node's traits, as bits.
ORDERED = 1  # it has a position among its ordered siblings
FORMATTING = 2  # it says how something looks, not what it says
COMPUTED = 4  # its text follows from a formula, which is compared in its place
OPAQUE = 8  # its text stands for bytes that are not read

MAX_EXPANSION = 128 * MIB
NODE_WEIGHT = 64


@dataclass(slots=True, eq=False)
class Node:
    """One thing in a file, such as a paragraph, a record or a field."""

    name: str = ""
    text: str = ""
    children: list["Node"] = field(default_factory=list)
    # The key tells a node from its siblings in a path, and is never compared.
    key: str = ""
    traits: int = 0

    def empty(self) -> bool:
        return not self.text and not self.children

    def value(self) -> str:
        """The node's text or, if it has none, the texts within it."""
        if self.text or not self.children:
            return self.text
        hidden = FORMATTING & ~self.traits
        values = [child.value() for child in self.children if not child.traits & hidden]
        return " | ".join(filter(None, values))

    def add_text(self, name: str, text: str) -> None:
        """Add a field, unless it is empty."""
        if text:
            self.children.append(Node(name, text))

    def copy(self) -> "Node":
        return Node(self.name, self.text, [child.copy() for child in self.children], self.key, self.traits)

    def weight(self) -> int:
        return NODE_WEIGHT + len(self.text) + sum(child.weight() for child in self.children)


class Budget:
    """Bounds what a file's repeats and references may stand for, in characters."""

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, characters: int) -> None:
        self.spent += characters
        if self.spent > MAX_EXPANSION:
            raise CannotGrade(f"the file's repeats stand for more than {MAX_EXPANSION} characters")
