"""iCalendar and vCard, whose records and fields have no order."""

import re

from .content_elements import lower_ascii
from .content_node import Node
from .limits import MAX_XML_DEPTH, CannotGrade
from .textfile import split_lines
from .xmltree import XML_BLANKS

_VOBJECT_NAME = re.compile(r"[^;:]+(?=[;:])")
_VOBJECT_MARK = re.compile(r'"[^"]*"|[":]')
_VOBJECT_FOLD = re.compile(r"\r?\n[ \t]")
_VOBJECT_ESCAPE = re.compile(r"\\(?:([\\,;])|[nN])")


def is_vobject(text: str) -> bool:
    return lower_ascii(text[: len("begin:v")]) == "begin:v"


def _split_vobject_line(line: str) -> tuple[str, str, str] | None:
    """Split NAME;PARAMETERS:value. A parameter may hold a colon between quotes."""
    if name := _VOBJECT_NAME.match(line):
        for mark in _VOBJECT_MARK.finditer(line, name.end()):
            if mark[0] == ":":
                return name[0], line[name.end() + 1 : mark.start()], line[mark.end() :]
            if mark[0] == '"':
                break
    return None


def read_vobject(text: str) -> Node:
    records = [Node()]
    for line in split_lines(_VOBJECT_FOLD.sub("", text)):
        if not (fields := _split_vobject_line(line)):
            records[-1].add_text("line", line.strip(XML_BLANKS))
            continue
        name, parameters, value = fields
        if lower_ascii(name) == "begin":
            records.append(Node(value))
            records[-2].children.append(records[-1])
        elif lower_ascii(name) == "end":
            del records[max(1, len(records) - 1) :]
        elif value:
            node = Node(name, _VOBJECT_ESCAPE.sub(lambda escape: escape[1] or "\n", value), key=parameters)
            node.add_text("@parameters", parameters)
            records[-1].children.append(node)
        if len(records) > MAX_XML_DEPTH:
            raise CannotGrade(f"the records nest more than {MAX_XML_DEPTH} deep")
    return records[0]
