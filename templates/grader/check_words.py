"""How a result spells texts, values and lists."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

LONGEST_QUOTE = 200
LONGEST_LIST = 5
QUOTE_LEAD = 40
# A small picture is spelled as its description, then one byte for each of its samples.
SMALL_PICTURE = re.compile(r"(pixels:.*:)([A-Za-z0-9+/]*={0,2})")
QUOTE_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x20), *range(0x7F, 0xA1))} | {
    ord('"'): '\\"',
    ord("\\"): "\\\\",
    ord("\n"): "\\n",
    ord("\t"): "\\t",
}


def quote(text: str) -> str:
    """Put a text on one line between double quotes, cut to a readable length."""
    if picture := SMALL_PICTURE.fullmatch(text):
        text = picture[1] + "…"
    if len(text) > LONGEST_QUOTE:
        text = text[:LONGEST_QUOTE] + "…"
    return f'"{text.translate(QUOTE_ESCAPES)}"'


def quote_against(found: str, wanted: str) -> str:
    """Quote a text so that the place where it departs from the wanted one is in view."""
    shorter = min(len(found), len(wanted))
    same = next((i for i in range(shorter) if found[i] != wanted[i]), shorter)
    if len(found) <= LONGEST_QUOTE or SMALL_PICTURE.fullmatch(found) or same < LONGEST_QUOTE - QUOTE_LEAD:
        return quote(found)
    return quote("…" + found[same - QUOTE_LEAD :])


def show(value: Any, depth: int = 2) -> str:
    """Spell a JSON value. Only its outer two levels are spelled out."""
    if value is None:
        return "null"
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return repr(float(value) or 0.0).removesuffix(".0")
    if isinstance(value, dict):
        opening, closing = "{}"
        spelled = (f"{quote(key)}: {show(value[key], depth - 1)}" for key in sorted(value))
    else:
        opening, closing = "[]"
        spelled = (show(member, depth - 1) for member in value)
    items = list(islice(spelled, LONGEST_LIST if depth else 0))
    if len(items) < len(value):
        items.append("…")
    return opening + ", ".join(items) + closing


def listed(items: Sequence[str]) -> str:
    """Join items as "a, b and c", and count those past a readable number."""
    if len(items) > LONGEST_LIST:
        items = [*items[:LONGEST_LIST], f"{len(items) - LONGEST_LIST} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
