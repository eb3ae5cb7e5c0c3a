"""OpenDocument text, slides and drawings."""

from collections.abc import Iterator

from .content_block import Block, Look, Margins, hidden_node, picture_node, shape_node
from .content_elements import (
    attr,
    child_at,
    children_named,
    column_name,
    has_child,
    local_name,
    named_children,
    whole_number,
)
from .content_node import ORDERED, Budget, Node
from .content_odf_style import OdfStyles
from .xmltree import XML_BLANK_RUN, Element

# The elements whose paragraphs are not on the page.
_ODF_UNSEEN = {
    *("tracked-changes", "forms", "note-citation", "desc", "title", "creator", "date", "creator-initials"),
}
# The application fills these in whenever it lays out a page.
_ODF_FIELDS = {
    *("page-number", "page-count", "date", "time", "file-name", "word-count"),
    *("modification-date", "modification-time"),
}
_ODF_CHARACTERS = {"tab": "\t", "line-break": "\n"}


def is_drawing(element: Element) -> bool:
    return element["name"].startswith("draw:")


def odf_rows(element: Element) -> Iterator[Element]:
    """Yield a table's rows, which may sit in groups."""
    for name, child in named_children(element):
        if name == "table-row":
            yield child
        elif name in ("table-header-rows", "table-rows", "table-row-group"):
            yield from odf_rows(child)


def odf_cells(row: Element) -> list[Element]:
    return [c for c in row["children"] if not isinstance(c, str) and c["name"].endswith("table-cell")]


class OdfReader:
    def __init__(self, styles: OdfStyles, formatting: bool, budget: Budget) -> None:
        self.styles, self.formatting, self.budget = styles, formatting, budget

    def body(self, element: Element, outer: Look) -> Iterator[Node]:
        for name, child in named_children(element):
            if name in ("p", "h"):
                block = Block(self.formatting)
                self.inline(block, child, self.styles.under(outer, "paragraph", child))
                yield from block.paragraph_nodes()
            elif name == "table":
                yield self.table(child, ORDERED)
            elif is_drawing(child):
                yield from self.drawing(child, "frame")
            elif name == "list":
                yield from self.body(child, self.styles.under(outer, "list-style", child))
            elif name not in _ODF_UNSEEN:
                yield from self.body(child, outer)

    def block(self, element: Element, outer: Look) -> Block:
        """Read all the paragraphs within an element as one block."""
        return self.paragraphs(Block(self.formatting), element, outer)

    def paragraphs(self, block: Block, element: Element, outer: Look) -> Block:
        for name, child in named_children(element):
            if name in ("p", "h"):
                block.break_line()
                self.inline(block, child, self.styles.under(outer, "paragraph", child))
            elif name == "annotation":
                block.anchored += self.block(child, {}).nodes("comment")
            elif is_drawing(child):
                block.anchored += self.drawing(child, "frame")
            elif name == "list":
                self.paragraphs(block, child, self.styles.under(outer, "list-style", child))
            elif name not in _ODF_UNSEEN:
                self.paragraphs(block, child, outer)
        return block

    def inline(self, block: Block, element: Element, look: Look) -> None:
        for child in element["children"]:
            if isinstance(child, str):
                block.write(_odf_text(child, opening=not block.texts), look)
            elif (name := local_name(child["name"])) == "s":
                count = whole_number(attr(child, "c"), 1)
                self.budget.spend(count)
                block.write(" " * count, look)
            elif name in _ODF_CHARACTERS:
                block.write(_ODF_CHARACTERS[name], look)
            elif name in ("note", "annotation"):
                block.anchored += self.block(child, {}).nodes("note" if name == "note" else "comment")
            elif is_drawing(child):
                block.anchored += self.drawing(child, "frame")
            elif name in _ODF_FIELDS and attr(child, "fixed") != "true":
                block.write(f"<{name}>", look)
            elif name == "a":
                block.link(attr(child, "href"))
                self.inline(block, child, look)
            else:
                self.inline(block, child, self.styles.under(look, "text", child))

    def drawing(self, element: Element, name: str) -> list[Node]:
        """Read a frame, a shape or a group of them. Text in one is given the name."""
        kind = local_name(element["name"])
        if kind in ("g", "a"):
            members = (child for _, child in named_children(element) if is_drawing(child))
            return [node for member in members for node in self.drawing(member, name)]
        if has_child(element, "table"):
            return [self.table(child_at(element, "table"), 0)]
        if has_child(element, "image") or has_child(element, "object"):
            return [picture_node()]
        if kind == "frame":
            return self.block(child_at(element, "text-box"), self.styles.drawing(element)).nodes(name)
        if kind in ("page-thumbnail", "enhanced-geometry"):
            return []
        block = self.block(element, self.styles.drawing(element))
        return block.nodes(name) if block.text() else [*block.anchored, shape_node()]

    def table(self, element: Element, traits: int) -> Node:
        table = Node("table", traits=traits)
        for source in odf_rows(element):
            row, column = Node("row", traits=ORDERED), 0
            for cell in odf_cells(source):
                row.children += self.block(cell, {}).nodes(column_name(column))
                column += whole_number(attr(cell, "number-columns-repeated"), 1)
            table.children.append(row)
        return table

    def margins(self, styles: Element) -> Iterator[Node]:
        margins = Margins()
        for page in children_named(child_at(styles, "master-styles"), "master-page"):
            for tag, child in named_children(page):
                name = tag.partition("-")[0]
                if name in ("header", "footer") and attr(child, "display") != "false":
                    yield from margins.unseen(name, self.block(child, {}))

    def slide(self, page: Element) -> Node:
        nodes: list[Node] = []
        for name, child in named_children(page):
            role = attr(child, "class")
            if name == "notes":
                for frame in children_named(child, "frame"):
                    if attr(frame, "class") == "notes":
                        nodes += self.drawing(frame, "notes")
            elif name == "annotation":
                nodes += self.block(child, {}).nodes("comment")
            elif role == "title":
                nodes += self.drawing(child, "title")
            elif is_drawing(child) and role not in ("page-number", "date-time"):
                nodes += self.drawing(child, "box")
        if self.styles.under({}, "drawing-page", page).get("visibility") == "hidden":
            nodes.append(hidden_node())
        return Node("slide", children=nodes, traits=ORDERED)


def _odf_text(text: str, opening: bool) -> str:
    """Collapse white space that lays out the XML. Spaces that count are text:s."""
    if "\n" not in text and "\t" not in text and "\r" not in text:
        return text
    collapsed = XML_BLANK_RUN.sub(" ", text)
    return collapsed.lstrip(" ") if opening else collapsed
