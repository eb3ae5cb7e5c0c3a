"""XML of no known vocabulary, as records and fields."""

import re

from .content_block import LONGEST_LOOK, Block, Look, picture_node, spell_look
from .content_elements import attr, is_namespace, local_name, named_children
from .content_node import FORMATTING, ORDERED, Node
from .xmltree import XML_BLANKS, Element, collapse, whole_text

# An id that a program gave out: 7, O12 or a UUID.
SERIAL_ID = re.compile(r"[A-Za-z_\-]{0,12}[0-9]+|\{?[0-9A-Fa-f\-]{16,}\}?")
# Elements that are prose in any vocabulary, even when all of their text is in runs.
_PROSE_NAMES = {"p", "para", "h1", "h2", "h3", "h4", "h5", "h6"}
_LONGEST_LABEL = 60
_LOOK_OF_TAG = {
    **dict.fromkeys(("b", "strong", "bold"), "bold"),
    **dict.fromkeys(("i", "em", "italic"), "italic"),
    **dict.fromkeys(("u", "underline"), "underline"),
    **dict.fromkeys(("s", "strikethrough"), "strike"),
}
_LOOK_OF_CSS = {
    "font-weight": "bold",
    "font-style": "italic",
    "font-size": "size",
    "font-family": "font",
    "color": "color",
    "background-color": "highlight",
    "bgcolor": "highlight",
    "text-align": "align",
    "text-position": "position",
    "vertical-align": "position",
    "line-height": "spacing",
    "margin-left": "indent",
}


class XmlReader:
    def __init__(self, top: Element, formatting: bool) -> None:
        self.formatting = formatting
        # The elements that an attribute may point at, and what to call them, by id.
        self.targets: dict[str, Element] = {}
        self.labels: dict[str, str] = {}
        self.find_targets(top)

    def find_targets(self, element: Element) -> None:
        # A bare number is left out, since any other number might equal it.
        if (serial := attr(element, "id")).strip("0123456789-") and SERIAL_ID.fullmatch(serial):
            self.targets[serial] = element
        for child in element["children"]:
            if not isinstance(child, str):
                self.find_targets(child)

    def element(self, element: Element) -> Node:
        node = Node(local_name(element["name"]))
        if node.name in _PROSE_NAMES:
            return self.prose(node, element)
        if element["attributes"]:
            node.key, node.children = _xml_key(element), self.attributes(element)
        inner = [child for _, child in named_children(element)]
        if any(isinstance(child, str) and child.strip(XML_BLANKS) for child in element["children"]):
            if inner:
                return self.prose(node, element)
            node.text = _unindent(whole_text(element))
        for child in map(self.element, inner):
            if self.formatting or not child.traits & FORMATTING:
                node.children.append(child)
        # An empty element is as good as absent, but <true/> is a value.
        if node.name in ("true", "false") and node.empty():
            node.text = node.name
        return node

    def attributes(self, element: Element) -> list[Node]:
        fields = []
        for name, value in element["attributes"].items():
            if is_namespace(name) or not value:
                continue
            node = Node("@" + local_name(name))
            if (declared := _declarations(name, value)) is None:
                node.text = value if node.name == "@id" else self.resolve(value)
            else:
                node.children = [Node(*pair) for pair in sorted(declared.items()) if pair[1]]
            fields.append(node)
        return fields

    def resolve(self, value: str) -> str:
        """Name what a value points at, if it does, since ids change from save to save."""
        serial = value.removeprefix("#")
        if (target := self.targets.get(serial)) is None:
            return value
        if serial not in self.labels:
            label = attr(target, "name") or collapse(whole_text(target)) or local_name(target["name"])
            self.labels[serial] = "→ " + label[:_LONGEST_LABEL]
        return self.labels[serial]

    def prose(self, node: Node, element: Element) -> Node:
        """Read an element whose text is cut into runs, which say only how it looks."""
        block = Block(self.formatting)
        # Attributes that are fields already are not formatting too.
        self.runs(block, element, _markup_look(element) if self.formatting and not node.children else {})
        read = block.node(node.name)
        node.text, node.traits = _unindent(read.text), ORDERED
        node.children += block.anchored + read.children
        if node.empty():
            node.name, node.traits = "blank", ORDERED | FORMATTING
        return node

    def runs(self, block: Block, element: Element, look: Look) -> None:
        for child in element["children"]:
            if isinstance(child, str):
                block.write(child, look)
            elif (name := local_name(child["name"])) == "br":
                block.write("\n", look)
            elif name in ("img", "image"):
                block.anchored.append(picture_node())
            else:
                self.runs(block, child, look | _markup_look(child) if self.formatting else look)


def _xml_key(element: Element) -> str:
    given = attr(element, "id")
    chosen = "" if SERIAL_ID.fullmatch(given) else given
    return attr(element, "name") or attr(element, "key") or chosen or attr(element, "path")


def _unindent(text: str) -> str:
    """Drop the line breaks, and the indents after them, that lay out a file's source."""
    laid_out = text.startswith("\n") or text.rstrip(" \t").endswith("\n")
    return text.strip(XML_BLANKS) if laid_out else text


def _declarations(name: str, value: str) -> dict[str, str] | None:
    """Split an attribute such as style="a:1; b:2", whose order means nothing."""
    if ":" not in value or local_name(name) not in ("style", "props"):
        return None
    parts = (each.partition(":") for each in value.split(";"))
    return {key.strip(XML_BLANKS): text.strip(XML_BLANKS) for key, colon, text in parts if colon}


def _markup_look(element: Element) -> Look:
    """Read the conventions that HTML, and the formats that borrow from it, share."""
    tag = local_name(element["name"])
    look = {_LOOK_OF_TAG[tag]: "yes"} if tag in _LOOK_OF_TAG else {}
    for name, value in element["attributes"].items():
        declared = _declarations(name, value) or {}
        if not declared and local_name(name) in ("style", "class"):
            look["style"] = value[:LONGEST_LOOK]
        for key in sorted(declared.keys() & _LOOK_OF_CSS.keys()):
            look[_LOOK_OF_CSS[key]] = spell_look(_LOOK_OF_CSS[key], declared[key])
        if (lines := declared.get("text-decoration")) is not None:
            look["underline"] = "yes" if "underline" in lines else ""
            look["strike"] = "yes" if "line-through" in lines else ""
    return look
