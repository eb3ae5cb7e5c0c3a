"""Text that is cut into runs, and how each run looks."""

from collections.abc import Mapping

from .content_elements import lower_ascii
from .content_node import FORMATTING, OPAQUE, ORDERED, Node
from .xmltree import XML_BLANKS, collapse

# Formatting properties. An empty value switches an inherited one off.
Look = dict[str, str]

LOOKS = (
    *("style", "bold", "italic", "underline", "strike", "position", "size", "font", "color", "highlight"),
    *("align", "indent", "spacing", "list", "number"),
)
LONGEST_LOOK = 100
# The values by which formats say that a property is off.
_PLAIN_LOOKS = {
    *("", "0", "false", "off", "none", "normal", "auto", "transparent", "left", "start", "l", "baseline"),
    *("nostrike", "400", "0%", "0% 100%", "0in", "0cm", "0pt", "100%", "general"),
}
_ALIGNMENTS = {"ctr": "center", "r": "right", "end": "right", "both": "justify", "just": "justify"}


def spell_look(name: str, value: str) -> str:
    """Spell a property's value in the way that all formats share."""
    value = value[:LONGEST_LOOK]
    lower = lower_ascii(value)
    if lower in _PLAIN_LOOKS:
        return ""
    if name in ("bold", "italic", "underline", "strike"):
        return "yes"
    if name in ("color", "highlight"):
        color = lower.removeprefix("#")
        return "" if (name, color) == ("color", "000000") else color
    return _ALIGNMENTS.get(lower, value) if name == "align" else value


def look_of(**values: str) -> Look:
    """Keep the properties to which a file gives a value."""
    return {name: spell_look(name, value) for name, value in values.items() if value}


def add_format(node: Node, look: Mapping[str, str]) -> None:
    """Give a node its format, if it has any."""
    if fields := [Node(name, look[name], traits=FORMATTING) for name in LOOKS if look.get(name)]:
        node.children.append(Node("format", children=fields, traits=FORMATTING))


def picture_node() -> Node:
    """A picture is known only by being there: saving may encode its bytes anew."""
    return Node("picture", "a picture", traits=OPAQUE)


def shape_node() -> Node:
    return Node("shape", "a shape", traits=OPAQUE)


def hidden_node() -> Node:
    return Node("hidden", "yes", traits=FORMATTING)


class Block:
    """Gathers the runs of one text: a paragraph, a cell or a box."""

    def __init__(self, formatting: bool) -> None:
        self.formatting = formatting
        self.texts: list[str] = []
        self.looks: list[Look] = []
        # What sits in the text without being a part of it, such as frames and notes.
        self.anchored: list[Node] = []

    def write(self, text: str, look: Look) -> None:
        if text:
            self.texts.append(text)
            self.looks.append(look)

    def break_line(self) -> None:
        """Part one paragraph of a cell or box from the one before."""
        if self.texts and self.texts[-1] != "\n":
            self.write("\n", {})

    def link(self, target: str) -> None:
        if target:
            self.anchored.append(Node("link", target))

    def text(self) -> str:
        """The text, without the white space at its end, which nobody can see."""
        return "".join(self.texts).rstrip(XML_BLANKS)

    def node(self, name: str) -> Node:
        node = Node(name, self.text())
        if self.formatting and node.text:
            add_format(node, {name: self.spans(name) for name in set().union(*self.looks)})
        return node

    def spans(self, name: str) -> str:
        """A property's value if the whole text has it, or else which words have which."""
        spans: list[tuple[str, list[str]]] = []
        for text, look in zip(self.texts, self.looks, strict=True):
            value, visible = look.get(name, ""), text.strip(XML_BLANKS)
            if spans and (not visible or spans[-1][0] == value):
                spans[-1][1].append(text)
            elif visible:
                spans.append((value, [text]))
        if len(spans) == 1:
            return spans[0][0]
        return "; ".join(f"{value}: {collapse(''.join(texts))}" for value, texts in spans if value)

    def nodes(self, name: str) -> list[Node]:
        """The block under a name if it has text, and what is anchored in it."""
        node = self.node(name)
        return [node, *self.anchored] if node.text else self.anchored

    def paragraph_nodes(self) -> list[Node]:
        """The block as a paragraph of a document's body, and what is anchored in it."""
        paragraph = self.node("paragraph")
        if paragraph.text:
            paragraph.traits = ORDERED
            return [paragraph, *self.anchored]
        if self.formatting and not self.anchored:
            return [Node("blank", traits=ORDERED | FORMATTING)]
        return self.anchored


class Margins:
    """Keeps each header or footer once, however many page styles repeat it."""

    def __init__(self) -> None:
        self.seen: set[tuple[str, ...]] = set()

    def unseen(self, name: str, block: Block) -> list[Node]:
        nodes = block.nodes(name)
        known_by = (name, *(node.value() for node in nodes))
        if known_by in self.seen:
            return []
        self.seen.add(known_by)
        return nodes
