"""The parts of a zipped document, and what the OOXML formats share."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from .content_block import Block, Look, spell_look
from .content_elements import (
    NO_ELEMENT,
    attr,
    child_at,
    children_named,
    column_name,
    spell_number,
    whole_number,
)
from .content_node import ORDERED, Budget, Node
from .limits import MAX_PARTS, CannotGrade, Damaged, Policy
from .packed import ZipEntry, open_zip
from .sniff import estimate_parts, sniff_file
from .xmltree import Element

_TOGGLES = {"b": "bold", "i": "italic", "u": "underline", "strike": "strike"}


class Package:
    """A zip that is being read as content."""

    def __init__(self, data: bytes, policy: Policy, formatting: bool) -> None:
        self.entries = open_zip(data, policy)
        self.unread = {entry.name: entry for entry in self.entries}
        self.policy, self.formatting, self.budget = policy, formatting, Budget()
        self.unpacked_bytes = self.parts = 0

    def unpack(self, entry: ZipEntry) -> bytes:
        data = entry.read()
        self.unpacked_bytes += len(data)
        if self.unpacked_bytes > MAX_PARTS:
            self.parts += estimate_parts(data)
        if self.parts > MAX_PARTS:
            raise CannotGrade(f"the zip's entries have more than {MAX_PARTS} parts")
        return data

    def take(self, name: str) -> Element:
        """Return the root of an XML entry. Only the first reference to an entry finds it."""
        if name not in self.unread:
            return NO_ELEMENT
        sniffed = sniff_file("part.xml", self.unpack(self.unread.pop(name)), self.policy)
        if sniffed.format != "xml":
            raise Damaged(f"{name} is not well-formed XML")
        root: Element = sniffed.value["root"]
        return root


class Relation(NamedTuple):
    kind: str
    target: str


class Relations:
    """The links from one part to others, or to addresses outside the file."""

    def __init__(self, package: Package, part: str) -> None:
        folder = part[: part.rfind("/") + 1]
        self.all: list[Relation] = []
        self.targets: dict[str, str] = {}
        self.budget = package.budget
        for link in children_named(package.take(f"{folder}_rels/{part[len(folder) :]}.rels"), "Relationship"):
            target = attr(link, "Target")
            if target.startswith("/"):
                target = target[1:]
            elif attr(link, "TargetMode") != "External":
                self.budget.spend(len(folder))
                target = posixpath.normpath(f"/{folder}{target}").lstrip("/")
            self.all.append(Relation(attr(link, "Type").rpartition("/")[2], target))
            self.targets[attr(link, "Id")] = target

    def first(self, kind: str) -> str:
        return next((link.target for link in self.all if link.kind == kind), "")

    def target_of(self, element: Element) -> str:
        """Follow an element's r:id, which it may have beside a plain id."""
        ids = (value for name, value in element["attributes"].items() if name.endswith(":id"))
        target = next((self.targets[each] for each in ids if each in self.targets), "")
        self.budget.spend(len(target))
        return target


def val_at(element: Element, *names: str) -> str:
    return attr(child_at(element, *names), "val")


def ooxml_table(element: Element, read_cell: Callable[[Element], Block], traits: int) -> Node:
    table = Node("table", traits=traits)
    for source in children_named(element, "tr"):
        row, column = Node("row", traits=ORDERED), 0
        for cell in children_named(source, "tc"):
            row.children += read_cell(cell).nodes(column_name(column))
            column += whole_number(val_at(cell, "tcPr", "gridSpan"), 1)
        table.children.append(row)
    return table


def spell_points(stored: str, parts: int) -> str:
    """Spell a font size that is stored in parts of a point."""
    size = whole_number(stored, 0)
    return f"{spell_number(size / parts)}pt" if size else ""


def toggled_look(properties: Element) -> Look:
    """Read elements such as <b/> and <b val="0"/>."""
    toggles = {name: child_at(properties, tag) for tag, name in _TOGGLES.items()}
    return {
        name: spell_look(name, attr(toggle, "val") or "yes")
        for name, toggle in toggles.items()
        if toggle is not NO_ELEMENT
    }
