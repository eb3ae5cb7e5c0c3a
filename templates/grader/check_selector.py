"""Selectors, such as [name=p][@xid=6], and the text of XML elements."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .xmltree import XML_BLANKS, collapse

TIMESTAMP = re.compile(
    r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?"
    r"|\d{8}T\d{6}([.,]\d+)?(Z|[+-]\d\d(\d\d)?)?"
    r"|(Mon|Tue|Wed|Thu|Fri|Sat|Sun) (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r" {1,2}\d\d? \d\d:\d\d:\d\d \d{4}",
    re.ASCII,
)
MOST_STEPS = 3


def field_of(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def attribute_of(element: Any, name: str) -> Any:
    return field_of(field_of(element, "attributes"), name)


def descendants(root: Any) -> Iterator[Any]:
    """Yield a node and all that is under it, in document order."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, dict):
            pending.extend(reversed(node["children"]))


def label_of(element: Any) -> str:
    """The text by which a selector knows an element.

    Timestamps are left out, since each save changes them, unless it holds nothing else.
    """
    # A search may label every cell of a sheet, and most hold just one text.
    while len(element["children"]) == 1:
        [element] = element["children"]
        if isinstance(element, str):
            return collapse(element)
    texts = [node for node in descendants(element) if isinstance(node, str)]
    steady = [text for text in texts if not TIMESTAMP.fullmatch(text.strip(XML_BLANKS))]
    return collapse("".join(steady)) or collapse("".join(texts))


class Condition(NamedTuple):
    key: str
    value: str
    # A, B and C of [>A/B/C=V].
    steps: list[str]

    def holds(self, member: Any, in_xml: bool) -> bool:
        if not self.steps:
            found = attribute_of(member, self.key[1:]) if self.key[0] == "@" else member.get(self.key)
            return bool(found == self.value)
        if in_xml:
            return (
                label_of(member) == self.value
                if self.key == ">text()"
                else self.has_chain(member, self.steps)
            )
        for step in self.steps:
            member = field_of(member, step)
        return bool(member == self.value)

    def has_chain(self, element: Any, steps: list[str]) -> bool:
        name, by_attribute, attribute = steps[0].partition("@") if len(steps) == 1 else (steps[0], "", "")
        children = (child for child in element["children"] if field_of(child, "name") == name)
        if len(steps) > 1:
            return any(self.has_chain(child, steps[1:]) for child in children)
        return any(
            (attribute_of(child, attribute) if by_attribute else label_of(child)) == self.value
            for child in children
        )


def select_members(selector: str, members: list[Any], in_xml: bool) -> list[Any] | None:
    """Return the members that meet every condition, or None if the selector is malformed."""
    if not (selector.startswith("[") and selector.endswith("]")):
        return None
    conditions = []
    for part in selector[1:-1].split("]["):
        key, equals, value = part.partition("=")
        steps = key[1:].split("/") if key.startswith(">") else []
        if not equals or key in ("", "@") or len(steps) > MOST_STEPS or "" in steps:
            return None
        conditions.append(Condition(key, value, steps))
    return [m for m in members if isinstance(m, dict) and all(c.holds(m, in_xml) for c in conditions)]
