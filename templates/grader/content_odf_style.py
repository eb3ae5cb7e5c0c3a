"""OpenDocument styles, resolved to looks."""

from typing import NamedTuple

from .content_block import LONGEST_LOOK, Look, spell_look
from .content_elements import attr, child_at, has_child, local_name, named_children, whole_number
from .xmltree import Element

MAX_STYLE_DEPTH = 16
_MAX_COLUMNS = 16384
_LOOK_OF_ODF = {
    "fo:font-weight": "bold",
    "fo:font-style": "italic",
    "style:text-underline-style": "underline",
    "style:text-line-through-style": "strike",
    "style:text-position": "position",
    "fo:font-size": "size",
    "style:font-name": "font",
    "fo:color": "color",
    "fo:background-color": "highlight",
    "fo:text-align": "align",
    "fo:margin-left": "indent",
    "fo:line-height": "spacing",
}


class _OdfStyle(NamedTuple):
    own: Look
    parent: str
    numbers: str


class OdfStyles:
    """The styles of some parts. A later part's replace an earlier one's of the same name."""

    def __init__(self, *parts: Element) -> None:
        self.styles: dict[tuple[str, str], _OdfStyle] = {}
        self.looks: dict[tuple[str, str], Look] = {}
        for part in parts:
            for group in ("styles", "automatic-styles"):
                for tag, style in named_children(child_at(part, group)):
                    family = "number" if style["name"].startswith("number:") else attr(style, "family") or tag
                    self.styles[family, attr(style, "name")] = _OdfStyle(
                        _own_odf_look(style, family, automatic=group != "styles"),
                        attr(style, "parent-style-name"),
                        attr(style, "data-style-name"),
                    )

    def look(self, family: str, name: str) -> Look:
        if (family, name) not in self.looks:
            self.looks[family, name] = self.resolve(family, name, MAX_STYLE_DEPTH)
        return self.looks[family, name]

    def resolve(self, family: str, name: str, depth: int) -> Look:
        style = self.styles.get((family, name))
        if not style or not name or not depth:
            return {}
        numbers = self.resolve("number", style.numbers, 1) if family != "number" else {}
        return self.resolve(family, style.parent, depth - 1) | style.own | numbers

    def under(self, outer: Look, family: str, element: Element) -> Look:
        """A look, overridden by that of an element's style."""
        return outer | self.look(family, attr(element, "style-name")) if self.styles else outer

    def drawing(self, element: Element) -> Look:
        names = element["attributes"]
        placed = self.look("presentation", names.get("presentation:style-name", ""))
        return placed | self.look("graphic", names.get("draw:style-name", ""))

    def columns(self, table: Element) -> list[Look]:
        """The look that each column gives to cells that name no style."""
        looks: list[Look] = []
        for tag, column in named_children(table):
            if tag == "table-column":
                repeats = whole_number(attr(column, "number-columns-repeated"), 1)
                look = self.look("table-cell", attr(column, "default-cell-style-name"))
                looks += [look] * min(repeats, _MAX_COLUMNS - len(looks))
        return looks


def _own_odf_look(style: Element, family: str, automatic: bool) -> Look:
    if family == "number":
        kind = local_name(style["name"]).removesuffix("-style")
        decimals = attr(child_at(style, "number"), "decimal-places")
        plain = "" if kind == "number" else kind
        return {"number": (f"{kind} {decimals}" if decimals else plain)[:LONGEST_LOOK]}
    if family == "list-style":
        return {"list": "bullets" if has_child(style, "list-level-style-bullet") else "numbers"}
    if family == "drawing-page":
        return {"visibility": attr(child_at(style, "drawing-page-properties"), "visibility")}
    look = {
        _LOOK_OF_ODF[name]: spell_look(_LOOK_OF_ODF[name], value)
        for _, properties in named_children(style)
        for name, value in properties["attributes"].items()
        if name in _LOOK_OF_ODF
    }
    # Automatic styles are named by the application, anew at each save.
    if family == "paragraph" and not automatic:
        look["style"] = (attr(style, "display-name") or attr(style, "name"))[:LONGEST_LOOK]
    return look
