"""PresentationML slides."""

from collections.abc import Iterator

from .content_block import Block, Look, hidden_node, look_of, picture_node, shape_node
from .content_elements import NO_ELEMENT, attr, child_at, children_named, has_child, named_children
from .content_node import ORDERED, Node
from .content_ooxml import Package, Relations, ooxml_table, spell_points, val_at
from .xmltree import Element, whole_text


def read_pptx(package: Package) -> Iterator[Node]:
    links, formatting = Relations(package, "ppt/presentation.xml"), package.formatting
    # The list gives the order of the slides; the names of their parts do not.
    for entry in children_named(child_at(package.take("ppt/presentation.xml"), "sldIdLst"), "sldId"):
        part = links.target_of(entry)
        source = package.take(part)
        nodes = list(_slide_shapes(child_at(source, "cSld", "spTree"), formatting))
        notes = package.take(Relations(package, part).first("notesSlide"))
        for box in children_named(child_at(notes, "cSld", "spTree"), "sp"):
            if attr(_placeholder(box), "type") == "body":
                nodes += _drawn_text(box, formatting).nodes("notes")
        if formatting and attr(source, "show") == "0":
            nodes.append(hidden_node())
        yield Node("slide", children=nodes, traits=ORDERED)


def _placeholder(box: Element) -> Element:
    return child_at(box, "nvSpPr", "nvPr", "ph")


def _slide_shapes(tree: Element, formatting: bool) -> Iterator[Node]:
    for name, child in named_children(tree):
        if name == "sp":
            yield from _slide_box(child, formatting)
        elif name == "cxnSp":
            yield shape_node()
        elif name == "graphicFrame" and has_child(child, "graphic", "graphicData", "tbl"):
            table = child_at(child, "graphic", "graphicData", "tbl")
            yield ooxml_table(table, lambda cell: _drawn_text(cell, formatting), 0)
        elif name in ("pic", "graphicFrame"):
            yield picture_node()
        elif name in ("grpSp", "AlternateContent", "Choice"):
            yield from _slide_shapes(child, formatting)


def _slide_box(box: Element, formatting: bool) -> list[Node]:
    block, placeholder = _drawn_text(box, formatting), _placeholder(box)
    kind = attr(placeholder, "type")
    if kind in ("title", "ctrTitle"):
        return block.nodes("title")
    if kind in ("sldNum", "dt"):
        return []
    if block.text():
        return block.nodes("box")
    return [shape_node()] if placeholder is NO_ELEMENT and not has_child(box, "spPr", "noFill") else []


def _drawn_text(holder: Element, formatting: bool) -> Block:
    """Read the text of a shape or a table's cell."""
    block = Block(formatting)
    for paragraph in children_named(child_at(holder, "txBody"), "p"):
        block.break_line()
        properties = child_at(paragraph, "pPr")
        outer = look_of(align=attr(properties, "algn"), indent=attr(properties, "lvl"))
        for name, child in named_children(paragraph):
            if name == "r":
                look = outer | _drawn_look(child_at(child, "rPr")) if formatting else {}
                block.write(whole_text(child_at(child, "t")), look)
            elif name in ("fld", "br"):
                block.write("<field>" if name == "fld" else "\n", {})
    return block


def _drawn_look(text: Element) -> Look:
    return look_of(
        bold=attr(text, "b"),
        italic=attr(text, "i"),
        underline=attr(text, "u"),
        strike=attr(text, "strike"),
        position=attr(text, "baseline"),
        size=spell_points(attr(text, "sz"), 100),
        font=attr(child_at(text, "latin"), "typeface"),
        color=val_at(text, "solidFill", "srgbClr"),
        highlight=val_at(text, "highlight", "srgbClr"),
    )
