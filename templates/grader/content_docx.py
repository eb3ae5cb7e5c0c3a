"""WordprocessingML documents."""

from collections.abc import Iterator
from typing import NamedTuple

from .content_block import LONGEST_LOOK, Block, Look, Margins, look_of, picture_node
from .content_elements import NO_ELEMENT, attr, child_at, children_named, named_children
from .content_node import ORDERED, Node
from .content_odf_style import MAX_STYLE_DEPTH
from .content_ooxml import Package, Relations, ooxml_table, spell_points, toggled_look, val_at
from .xmltree import XML_BLANKS, Element, collapse, whole_text

# These hold deleted text, properties, and the second spelling of a drawing.
_DOCX_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr"}
_DOCX_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_DOCX_ASIDES = {"footnotes": "note", "endnotes": "note", "comments": "comment"}
# The application fills these in whenever it lays out a page.
_DOCX_FIELDS = {
    "PAGE": "<page-number>",
    "NUMPAGES": "<page-count>",
    "DATE": "<date>",
    "TIME": "<time>",
    "FILENAME": "<file-name>",
    "NUMWORDS": "<word-count>",
    "SAVEDATE": "<modification-date>",
}


class _DocxStyle(NamedTuple):
    own: Look
    parent: str
    named: Look


def read_docx(package: Package) -> Iterator[Node]:
    links = Relations(package, "word/document.xml")
    styles = _docx_styles(package.take(links.first("styles"))) if package.formatting else {}
    yield from _DocxReader(package, links, styles).body(child_at(package.take("word/document.xml"), "body"))
    margins = Margins()
    for kind, target in links.all:
        if kind in ("header", "footer"):
            reader = _DocxReader(package, Relations(package, target), styles)
            yield from margins.unseen(kind, reader.block(package.take(target)))
        elif kind in _DOCX_ASIDES:
            reader = _DocxReader(package, Relations(package, target), styles)
            for _, aside in named_children(package.take(target)):
                block = reader.block(aside)
                # White space parts a note from its number.
                block.texts[:1] = [text.lstrip(XML_BLANKS) for text in block.texts[:1]]
                yield from block.nodes(_DOCX_ASIDES[kind])


class _DocxReader:
    """Reads one part."""

    def __init__(self, package: Package, links: Relations, styles: dict[str, _DocxStyle]) -> None:
        self.formatting, self.links, self.styles = package.formatting, links, styles
        # Set from the code of one of _DOCX_FIELDS to its end, over the text that it last gave.
        self.in_field = False

    def body(self, element: Element) -> Iterator[Node]:
        for name, child in named_children(element):
            if name == "p":
                yield from self.paragraph(Block(self.formatting), child).paragraph_nodes()
            elif name == "tbl":
                yield ooxml_table(child, self.block, ORDERED)
            elif name not in _DOCX_UNSEEN:
                yield from self.body(child)

    def block(self, element: Element) -> Block:
        """Read all the paragraphs within an element as one block."""
        return self.paragraphs(Block(self.formatting), element)

    def paragraphs(self, block: Block, element: Element) -> Block:
        for name, child in named_children(element):
            if name == "p":
                block.break_line()
                self.paragraph(block, child)
            elif name not in _DOCX_UNSEEN:
                self.paragraphs(block, child)
        return block

    def paragraph(self, block: Block, element: Element) -> Block:
        look: Look = {}
        if self.formatting:
            style = val_at(element, "pPr", "pStyle")
            named = self.styles[style].named if style in self.styles else {}
            look = self.style_look(style) | _docx_look(element) | named
        self.inline(block, element, look)
        self.in_field = False
        return block

    def inline(self, block: Block, element: Element, look: Look) -> None:
        for name, child in named_children(element):
            if name == "t":
                block.write("" if self.in_field else whole_text(child), look)
            elif name in _DOCX_CHARACTERS:
                block.write("" if attr(child, "type") == "page" else _DOCX_CHARACTERS[name], look)
            elif name == "instrText":
                self.in_field |= _write_field(block, whole_text(child), look)
            elif name == "fldChar":
                self.in_field &= attr(child, "fldCharType") != "end"
            elif name == "fldSimple":
                if not _write_field(block, attr(child, "instr"), look):
                    self.inline(block, child, look)
            elif name == "txbxContent":
                block.anchored += self.block(child).nodes("frame")
            elif name in ("pic", "chart", "imagedata"):
                block.anchored.append(picture_node())
            elif name == "hyperlink":
                block.link(self.links.target_of(child))
                self.inline(block, child, look)
            elif name == "r" and self.formatting:
                styled = self.style_look(val_at(child, "rPr", "rStyle"))
                self.inline(block, child, look | styled | _docx_look(child))
            elif name not in _DOCX_UNSEEN:
                self.inline(block, child, look)

    def style_look(self, name: str, depth: int = MAX_STYLE_DEPTH) -> Look:
        style = self.styles.get(name)
        return self.style_look(style.parent, depth - 1) | style.own if style and name and depth else {}


def _write_field(block: Block, code: str, look: Look) -> bool:
    """Write the stand-in for a field, and say whether it has one."""
    stand_in = _DOCX_FIELDS.get(collapse(code).partition(" ")[0], "")
    block.write(stand_in, look)
    return bool(stand_in)


def _docx_styles(part: Element) -> dict[str, _DocxStyle]:
    styles = {}
    for style in children_named(part, "style"):
        # Word writes "heading 1" and no name for Normal; others write "Heading 1" and "Normal".
        name = val_at(style, "name").replace("heading", "Heading", 1)[:LONGEST_LOOK]
        named = {} if attr(style, "default") == "1" else {"style": name}
        styles[attr(style, "styleId")] = _DocxStyle(_docx_look(style), val_at(style, "basedOn"), named)
    return styles


def _docx_look(element: Element) -> Look:
    """Read the properties of a style, a paragraph or a run."""
    text, paragraph = child_at(element, "rPr"), child_at(element, "pPr")
    look: Look = {}
    if text is not NO_ELEMENT:
        look = toggled_look(text) | look_of(
            position=val_at(text, "vertAlign"),
            size=spell_points(val_at(text, "sz"), 2),
            font=attr(child_at(text, "rFonts"), "ascii"),
            color=val_at(text, "color"),
            highlight=val_at(text, "highlight") or attr(child_at(text, "shd"), "fill"),
        )
    if paragraph is not NO_ELEMENT:
        indent = child_at(paragraph, "ind")
        look |= look_of(
            align=val_at(paragraph, "jc"),
            indent=attr(indent, "start") or attr(indent, "left"),
            spacing=attr(child_at(paragraph, "spacing"), "line"),
        )
        if numbering := val_at(paragraph, "numPr", "numId"):
            look["list"] = "" if numbering == "0" else "yes"
    return look
