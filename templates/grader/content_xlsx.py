"""SpreadsheetML workbooks."""

import re
from collections.abc import Iterator, Sequence

from .content_block import LONGEST_LOOK, Look, add_format, look_of, picture_node
from .content_elements import (
    NO_ELEMENT,
    attr,
    child_at,
    children_named,
    column_name,
    column_number,
    column_of,
    local_name,
    named_children,
    respell_number,
    whole_number,
)
from .content_node import Node
from .content_odf_sheet import BOOLEAN_CELLS, set_formula, sheet_node
from .content_ooxml import Package, Relations, toggled_look, val_at
from .xmltree import XML_BLANKS, Element, whole_text

_FORMULA_PART = re.compile(r""""[^"]*"|'[^']*'|[A-Za-z0-9_.$]+[(!]?""")
_CELL_REFERENCE = re.compile(r"(\$?)([A-Z]{1,3})(\$?)([1-9][0-9]{0,6})")
_ARGB = re.compile(r"[0-9a-fA-F]{8}")
# Moving a formula costs more than copying a text of its length.
_SHIFT_WEIGHT = 4
# The common formats that a file names by number alone.
_BUILTIN_NUMBERS = {
    "0": "General",
    "1": "0",
    "2": "0.00",
    "3": "#,##0",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
}


def read_xlsx(package: Package) -> Iterator[Node]:
    links = Relations(package, "xl/workbook.xml")
    reader = _XlsxReader(package, links)
    for entry in children_named(child_at(package.take("xl/workbook.xml"), "sheets"), "sheet"):
        yield reader.sheet(attr(entry, "name"), links.target_of(entry))


class _XlsxReader:
    def __init__(self, package: Package, links: Relations) -> None:
        self.package = package
        strings = children_named(package.take(links.first("sharedStrings")), "si")
        self.strings = [_rich_text(each) for each in strings]
        self.looks = _xlsx_looks(package.take(links.first("styles"))) if package.formatting else []
        # The text, column and row of each formula that a range of cells shares.
        self.shared: dict[str, tuple[str, int, int]] = {}

    def sheet(self, name: str, part: str) -> Node:
        sheet, row, self.shared = sheet_node(name), 0, {}
        for source in children_named(child_at(self.package.take(part), "sheetData"), "row"):
            row, column = whole_number(source["attributes"].get("r", ""), row + 1), -1
            for element in children_named(source, "c"):
                column = column_of(element["attributes"].get("r", ""), column + 1)
                if not (cell := self.cell(element, column, row)).empty():
                    sheet.children.append(cell)
        links = Relations(self.package, part)
        notes = child_at(self.package.take(links.first("comments")), "commentList")
        for note in children_named(notes, "comment"):
            if text := _rich_text(child_at(note, "text")):
                sheet.add_text("comment", f"{attr(note, 'ref')}: {text}")
        sheet.children += [picture_node() for _ in named_children(self.package.take(links.first("drawing")))]
        return sheet

    def cell(self, element: Element, column: int, row: int) -> Node:
        # One pass finds the first child of each name, which matters in a sheet of many cells.
        parts = {local_name(c["name"]): c for c in element["children"][::-1] if not isinstance(c, str)}
        cell = Node(f"{column_name(column)}{row}", self.cell_text(element["attributes"].get("t"), parts))
        formula = self.formula(parts["f"], column, row) if "f" in parts else ""
        # A boolean may be saved as the formula TRUE().
        if formula and formula != cell.text + "()":
            set_formula(cell, "=" + formula)
        if self.looks and not cell.empty():
            add_format(cell, _look_at(self.looks, element["attributes"].get("s", "")))
        return cell

    def cell_text(self, kind: str | None, parts: dict[str, Element]) -> str:
        stored = whole_text(parts.get("v", NO_ELEMENT))
        if not kind or kind == "n":
            return respell_number(stored)
        if kind == "s":
            index = whole_number(stored, len(self.strings))
            text = self.strings[index] if index < len(self.strings) else ""
            self.package.budget.spend(len(text))
            return text
        if kind == "inlineStr":
            return _rich_text(parts.get("is", NO_ELEMENT))
        return BOOLEAN_CELLS.get(stored, "") if kind == "b" else stored

    def formula(self, element: Element, column: int, row: int) -> str:
        text, group = whole_text(element), element["attributes"].get("si", "")
        if element["attributes"].get("t") != "shared":
            return text
        if text:
            self.shared[group] = text, column, row
            return text
        text, first_column, first_row = self.shared.get(group, ("", 0, 0))
        self.package.budget.spend(_SHIFT_WEIGHT * len(text))
        return _shift_formula(text, column - first_column, row - first_row)


def _rich_text(element: Element) -> str:
    holders = [element, *children_named(element, "r")]
    return "".join([whole_text(child_at(holder, "t")) for holder in holders]).rstrip(XML_BLANKS)


def _shift_formula(formula: str, columns: int, rows: int) -> str:
    """Move a formula's relative references, as copying it to another cell does."""

    def shift(part: re.Match[str]) -> str:
        if not (reference := _CELL_REFERENCE.fullmatch(part[0])):
            return part[0]
        fixed_column, letters, fixed_row, digits = reference.groups()
        column = letters if fixed_column else column_name(max(0, column_number(letters) + columns))
        return f"{fixed_column}{column}{fixed_row}{digits if fixed_row else max(1, int(digits) + rows)}"

    return _FORMULA_PART.sub(shift, formula)


def _xlsx_looks(styles: Element) -> list[Look]:
    fonts = [
        toggled_look(font)
        | look_of(size=val_at(font, "sz"), font=val_at(font, "name"), color=_rgb(child_at(font, "color")))
        for font in children_named(child_at(styles, "fonts"), "font")
    ]
    fills = [
        look_of(highlight=_rgb(child_at(fill, "patternFill", "fgColor")))
        for fill in children_named(child_at(styles, "fills"), "fill")
    ]
    formats = children_named(child_at(styles, "numFmts"), "numFmt")
    codes = _BUILTIN_NUMBERS | {attr(each, "numFmtId"): attr(each, "formatCode") for each in formats}
    looks = []
    for style in children_named(child_at(styles, "cellXfs"), "xf"):
        code = codes.get(attr(style, "numFmtId"), attr(style, "numFmtId"))
        looks.append(
            _look_at(fonts, attr(style, "fontId"))
            | _look_at(fills, attr(style, "fillId"))
            | look_of(align=attr(child_at(style, "alignment"), "horizontal"))
            | {"number": "" if code == "General" else code[:LONGEST_LOOK]}
        )
    return looks


def _look_at(looks: Sequence[Look], index: str) -> Look:
    at = whole_number(index, 0)
    return looks[at] if at < len(looks) else {}


def _rgb(color: Element) -> str:
    argb = attr(color, "rgb")
    return argb[2:] if _ARGB.fullmatch(argb) else ""
