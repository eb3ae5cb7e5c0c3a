"""Lookups in XML by local name, and the spelling of numbers and cells."""

import math
import re
import string
from collections.abc import Iterator
from functools import lru_cache

from .xmltree import Element

# Stands for an element that is not there, so that lookups can be chained.
NO_ELEMENT: Element = {"name": "", "attributes": {}, "children": []}
_CELL_NAME = re.compile(r"([A-Z]{1,3})(?!0+\Z)[0-9]{1,9}")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def lower_ascii(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


@lru_cache(maxsize=1 << 10)
def local_name(name: str) -> str:
    return name[name.find(":") + 1 :]


def named_children(element: Element) -> Iterator[tuple[str, Element]]:
    """Yield each child element with its local name."""
    for child in element["children"]:
        if not isinstance(child, str):
            yield local_name(child["name"]), child


def children_named(element: Element, name: str) -> list[Element]:
    return [c for c in element["children"] if not isinstance(c, str) and local_name(c["name"]) == name]


def child_at(element: Element, *names: str) -> Element:
    """Follow the first child with each local name in turn."""
    for name in names:
        for child in element["children"]:
            if not isinstance(child, str) and local_name(child["name"]) == name:
                element = child
                break
        else:
            return NO_ELEMENT
    return element


def has_child(element: Element, *names: str) -> bool:
    return child_at(element, *names) is not NO_ELEMENT


def is_namespace(attribute: str) -> bool:
    return attribute == "xmlns" or attribute.startswith("xmlns:")


def attr(element: Element, name: str) -> str:
    """Return the first attribute with a local name, or ""."""
    for found, value in element["attributes"].items():
        if found.endswith(name) and local_name(found) == name and not is_namespace(found):
            return value
    return ""


def whole_number(digits: str, fallback: int) -> int:
    """Read up to nine digits, or give the fallback."""
    return int(digits) if len(digits) <= 9 and digits.isdigit() and digits.isascii() else fallback


def spell_number(value: float) -> str:
    """Spell a number to 15 digits, as a spreadsheet shows it."""
    return f"{value:.15g}" if value else "0"


def respell_number(stored: str) -> str:
    """Respell a stored number. Other text is kept."""
    if (stored.isdigit() and len(stored) <= 9 and stored[0] != "0") or stored.strip("0123456789+-.eE"):
        return stored
    try:
        value = float(stored)
    except ValueError:
        return stored
    return spell_number(value) if math.isfinite(value) else stored


@lru_cache(maxsize=1 << 14)
def column_name(column: int) -> str:
    """Spell a column, counted from 0, as A, B, … AA."""
    return (column_name(column // 26 - 1) if column >= 26 else "") + string.ascii_uppercase[column % 26]


@lru_cache(maxsize=1 << 14)
def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def column_of(cell_name: str, fallback: int) -> int:
    """Return the column of a name such as B2, counted from 0."""
    match = _CELL_NAME.fullmatch(cell_name)
    return column_number(match[1]) if match else fallback
