"""Lines, CSV, JSON, settings and databases as content."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from .content_elements import column_name, spell_number
from .content_node import OPAQUE, ORDERED, Budget, Node
from .content_xml import SERIAL_ID
from .limits import MAX_PARTS, CannotGrade
from .sqlitefile import SqliteTable
from .textfile import split_lines
from .xmltree import XML_BLANKS

# Finds the name in a line such as `tab_width = 4`, `set tabstop 4`, `\zoom 150` or `width 300`.
_LINE_KEY = re.compile(
    r"[ \t]*(?:([A-Za-z_][\w.\-/]*)[ \t]*[=:]|(?:set[ \t]+|\\)([A-Za-z_][\w.\-]*)[ \t=]"
    r"|([a-z_]+)[ \t]+-?\d+\Z)",
    re.ASCII,
)
_LINE_KEY_WITHIN = 80


def opaque_node(name: str, data: bytes) -> Node:
    return Node(name, "sha256:" + hashlib.sha256(data).hexdigest()[:32], traits=OPAQUE)


def line_nodes(text: str) -> Iterator[Node]:
    """Yield each line but the blank ones at the end, which editors add and drop unasked."""
    lines = split_lines(text)
    while lines and not lines[-1].strip(XML_BLANKS):
        lines.pop()
    for line in lines:
        match = _LINE_KEY.match(line, 0, _LINE_KEY_WITHIN)
        yield Node("line", line, [], (match[1] or match[2] or match[3]) if match else "", ORDERED)


def csv_nodes(text: str) -> Iterator[Node]:
    if len(text) > MAX_PARTS and sum(map(text.count, ",;\t")) > MAX_PARTS:
        raise CannotGrade(f"the table has more than {MAX_PARTS} cells")
    for cells in split_csv(text):
        if fields := [Node(column_name(column), cell) for column, cell in enumerate(cells) if cell]:
            yield Node("row", children=fields, traits=ORDERED)


def split_csv(text: str) -> Iterator[list[str]]:
    """Cut any text into rows of cells, which the csv module and Go's reader do in different ways."""
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    unquoted = re.compile(rf"([^{delimiter}\n]*)({delimiter}|\n|\Z)")
    text, at = text.replace("\r\n", "\n"), 0
    row: list[str] = []
    while at < len(text):
        # A repeated group in the pattern would take a hundred bytes for each quote.
        start = at
        while text.startswith('"', at):
            at = text.find('"', at + 1) + 1 or len(text)
        rest = unquoted.match(text, at)
        assert rest
        plain, end = rest.groups()
        row.append('"'.join(text[start:at].split('"')[1::2]) + plain if at > start else plain)
        at = rest.end()
        if end != delimiter:
            yield row
            row = []
    if row:
        yield row


def json_node(name: str, value: Any, traits: int = 0) -> Node:
    if isinstance(value, dict):
        return Node(name, children=[json_node(key, value[key]) for key in sorted(value)], traits=traits)
    if isinstance(value, list):
        return Node(name, children=[json_node("item", item, ORDERED) for item in value], traits=traits)
    return Node(name, _spell_scalar(value), traits=traits)


def _spell_scalar(value: str | float | None) -> str:
    """Spell a value of JSON or a cell of SQLite. Null is as good as absent."""
    if value is None or isinstance(value, str):
        return str(value or "")
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(int(value)) if abs(value) <= 2**53 and value == int(value) else spell_number(value)


def keyfile_nodes(groups: Mapping[str, Mapping[str, str]]) -> Iterator[Node]:
    for name in sorted(groups):
        fields = [Node(key, value) for key, value in sorted(groups[name].items()) if value]
        yield from [Node(name, children=fields)] if name else fields


def dconf_nodes(keys: Mapping[str, str]) -> list[Node]:
    root = Node()
    for key in sorted(keys):
        *steps, name = key.removeprefix("/").split("/")
        folder = root
        for step in steps:
            if not folder.children or folder.children[-1].name != step:
                folder.children.append(Node(step))
            folder = folder.children[-1]
        folder.add_text(name, keys[key])
    return root.children


def table_nodes(tables: Mapping[str, SqliteTable], truncated: bool) -> Iterator[Node]:
    if truncated or any(table["truncated"] for table in tables.values()):
        raise CannotGrade("the database is too large to be read whole")
    budget = Budget()
    for name, table in tables.items():
        budget.spend(len(table["rows"]) * sum(map(len, table["columns"])))
        yield Node(name, children=[_row_node(table, cells) for cells in table["rows"]])


def _row_node(table: SqliteTable, cells: list[Any]) -> Node:
    row = Node("row")
    for column, cell in zip(table["columns"], cells, strict=True):
        if isinstance(cell, str) and table["primary_key"] == [column] and not SERIAL_ID.fullmatch(cell):
            row.key = cell
        if not isinstance(cell, dict):
            row.add_text(column, _spell_scalar(cell))
        elif "blob_hex" in cell:
            row.children.append(opaque_node(column, cell["blob_hex"].encode()))
        else:
            row.add_text(column, cell.get("integer") or cell["bytes_hex"])
    return row
