"""OpenDocument spreadsheets."""

import re
from typing import NamedTuple

from .content_block import Block, Look, add_format
from .content_elements import attr, child_at, column_name, named_children, respell_number, whole_number
from .content_node import COMPUTED, ORDERED, Node
from .content_odf import OdfReader, odf_cells, odf_rows
from .xmltree import Element

BOOLEAN_CELLS = {"0": "FALSE", "1": "TRUE", "false": "FALSE", "true": "TRUE"}
_ODF_FORMULA_PART = re.compile(r'"[^"]*"|\[[^\[\]]*\]|;')
_ODF_SHEET_NAME = re.compile(r"(^|:)\$?((?:'[^']*')+|[^.:']+)\.")


def sheet_node(name: str) -> Node:
    return Node("sheet", children=[Node("name", name)], key=name, traits=ORDERED)


def set_formula(cell: Node, formula: str) -> None:
    cell.traits |= COMPUTED
    cell.add_text("formula", formula)


class _CellRun(NamedTuple):
    """A cell that a row stores once for some columns."""

    cell: Node
    columns: range
    style: str


def read_odf_sheet(reader: OdfReader, table: Element) -> Node:
    sheet, row = sheet_node(attr(table, "name")), 1
    column_looks = reader.styles.columns(table) if reader.formatting else []
    for source in odf_rows(table):
        rows = range(row, row + whole_number(source["attributes"].get("table:number-rows-repeated", ""), 1))
        runs, row = _odf_cell_runs(reader, source, len(rows)), rows.stop
        # Blank rows are passed over however often they repeat.
        for number in rows if runs else ():
            for stored, columns, style in runs:
                for column in columns:
                    cell = stored if len(rows) * len(columns) == 1 else stored.copy()
                    cell.name = f"{column_name(column)}{number}"
                    if reader.formatting:
                        add_format(cell, _odf_cell_look(reader, style, column_looks[column : column + 1]))
                    sheet.children.append(cell)
    for _, shape in named_children(child_at(table, "shapes")):
        sheet.children += reader.drawing(shape, "frame")
    return sheet


def _odf_cell_look(reader: OdfReader, style: str, column_look: list[Look]) -> Look:
    return column_look[0] if column_look and not style else reader.styles.look("table-cell", style)


def _odf_cell_runs(reader: OdfReader, row: Element, rows: int) -> list[_CellRun]:
    runs, column = [], 0
    for element in odf_cells(row):
        attributes, cell = element["attributes"], _odf_cell(reader, element)
        repeated = attributes.get("table:number-columns-repeated")
        repeats = whole_number(repeated, 1) if repeated else 1
        if repeats and not cell.empty():
            if rows * repeats > 1:
                reader.budget.spend(rows * repeats * cell.weight())
            style = attributes.get("table:style-name", "")
            runs.append(_CellRun(cell, range(column, column + repeats), style))
        column += repeats
    return runs


def _odf_cell(reader: OdfReader, element: Element) -> Node:
    attributes, cell = element["attributes"], Node()
    kind = attributes.get("office:value-type")
    if kind in ("float", "percentage", "currency"):
        cell.text = respell_number(attributes.get("office:value", ""))
    elif kind == "date":
        cell.text = attributes.get("office:date-value", "").removesuffix("T00:00:00")
    elif kind == "boolean":
        cell.text = BOOLEAN_CELLS.get(attributes.get("office:boolean-value", ""), "")
    # A value's one child is how it is displayed.
    if len(element["children"]) > bool(cell.text):
        block = reader.paragraphs(Block(formatting=False), element, {})
        cell.text, cell.children = cell.text or block.text(), block.anchored
    if formula := attributes.get("table:formula"):
        set_formula(cell, _ODF_FORMULA_PART.sub(_respell_formula, formula[max(0, formula.find("=")) :]))
    return cell


def _respell_formula(part: re.Match[str]) -> str:
    """Spell a part of of:=SUM([.A1:.A3];[$Tax.B2]) as XLSX does: =SUM(A1:A3,Tax!B2)."""
    if part[0].startswith("["):
        reference = part[0][1:-1].removeprefix(".").replace(":.", ":")
        return _ODF_SHEET_NAME.sub(r"\1\2!", reference) if "." in reference else reference
    return "," if part[0] == ";" else part[0]
