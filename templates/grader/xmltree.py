"""XML as a tree that keeps all of its text."""

import re
from typing import Any, TypedDict
from xml.parsers import expat

from .limits import MAX_PARTS, MAX_XML_DEPTH, CannotGrade, room_for_trees

XML_BLANKS = " \t\r\n"
XML_BLANK_RUN = re.compile(f"[{XML_BLANKS}]+")
_XML_DECLARATION = re.compile(
    r"""<\?xml
    [ \t\r\n]+ version [ \t\r\n]*=[ \t\r\n]* ("[\w.-]+"|'[\w.-]+')
    ([ \t\r\n]+ encoding [ \t\r\n]*=[ \t\r\n]* ("[\w.-]+"|'[\w.-]+'))?
    ([ \t\r\n]+ standalone [ \t\r\n]*=[ \t\r\n]* ("yes"|"no"|'yes'|'no'))?
    [ \t\r\n]* \?>""",
    re.ASCII | re.VERBOSE,
)


class Element(TypedDict):
    """An element. Names keep their prefix, and text is a string among the children."""

    name: str
    attributes: dict[str, str]
    children: list["Element | str"]


@room_for_trees()
def parse_xml(text: str) -> dict[str, Any]:
    """Return {"root": Element}, and "doctype" if there is one.

    Raises ValueError if the text is ill-formed or needs a DTD.
    """
    if len(text) > MAX_PARTS and _xml_parts(text) > MAX_PARTS:
        raise CannotGrade(f"the XML has more than {MAX_PARTS} tags and attributes")
    text = text.removeprefix("\ufeff")
    declaration = _XML_DECLARATION.match(text)
    builder = _TreeBuilder()
    parser = builder.parser()
    try:
        # Unless a document stands alone, expat drops unknown entities silently.
        parser.Parse('<?xml version="1.0" standalone="yes"?>')
        parser.Parse(text[declaration.end() :] if declaration else text, True)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    return {**builder.prolog, "root": builder.children[0]}


def whole_text(node: Element | str) -> str:
    """Join all the text within a node."""
    if isinstance(node, str):
        return node
    children = node["children"]
    return whole_text(children[0]) if len(children) == 1 else "".join(map(whole_text, children))


def collapse(text: str) -> str:
    return XML_BLANK_RUN.sub(" ", text).strip(" ")


def _xml_parts(text: str) -> int:
    return text.count("<") - text.count("</") + text.count("=") // 2


class _TreeBuilder:
    def __init__(self) -> None:
        self.prolog: dict[str, Any] = {}
        self.open: list[Element] = [{"name": "", "attributes": {}, "children": []}]
        self.children = self.open[0]["children"]
        self.pieces: list[str] = []
        self.bound_everywhere: set[str] = set()

    def parser(self) -> expat.XMLParserType:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self.doctype
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.pieces.append
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self.end_text
        parser.CommentHandler = parser.ProcessingInstructionHandler = self.end_text
        return parser

    def doctype(self, name: str, system: str | None, public: str | None, subset: int) -> None:
        if subset:
            raise ValueError("the DOCTYPE has an internal subset")
        self.prolog["doctype"] = {"name": name, "public_id": public, "system_id": system}

    def end_text(self, *_: str) -> None:
        if self.pieces:
            self.children.append("".join(self.pieces))
            self.pieces.clear()

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self.open) > MAX_XML_DEPTH:
            raise CannotGrade(f"the XML nests more than {MAX_XML_DEPTH} deep")
        if self.pieces:
            self.end_text()
        element: Element = {"name": name, "attributes": attributes, "children": []}
        self.children.append(element)
        self.children = element["children"]
        self.open.append(element)
        bound = self.bound_everywhere
        if name not in bound or not bound.issuperset(attributes):
            for used in (name, *attributes):
                self.check_prefix(used)

    def end(self, _: str) -> None:
        if self.pieces:
            self.end_text()
        self.open.pop()
        self.children = self.open[-1]["children"]

    def check_prefix(self, name: str) -> None:
        prefix, colon, _ = name.partition(":")
        binding = "xmlns:" + prefix
        if not colon or prefix in ("xml", "xmlns") or binding in self.open[1]["attributes"]:
            self.bound_everywhere.add(name)
        elif not any(binding in element["attributes"] for element in self.open):
            raise ValueError(f"the prefix of {name} is not declared")
