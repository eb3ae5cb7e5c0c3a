"""Follows a check's pointer through a file's typed view."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from .check_grade import Check, Evaluate, Outcome, unreadable
from .check_selector import field_of, select_members
from .check_view import CUT_SHORT, FileView, on_view, wrong_format
from .check_words import quote, show
from .xmltree import XML_BLANKS, whole_text

LIST_INDEX = re.compile(r"0|[1-9][0-9]{0,17}")
FIELD_ROLES = {
    ("zip", "entries"): "zip entries",
    ("xml", "root"): "xml element",
    ("xml element", "children"): "xml children",
    ("xml element", "attributes"): "xml attributes",
}


class Place(NamedTuple):
    """A value in a view."""

    value: Any
    # What the value stands for. Its shape cannot tell: a JSON file may look like an XML view.
    role: str
    # A limit cut the file, or the zip entry, that holds the value.
    truncated: bool

    @property
    def in_xml(self) -> bool:
        return self.role.startswith("xml")

    @property
    def is_element(self) -> bool:
        return self.role == "xml element"

    @property
    def may_be_partial(self) -> bool:
        return self.truncated and isinstance(self.value, dict | list)

    def field(self, key: str) -> "Place":
        value = self.value[key]
        if self.role == "zip entry":
            return (
                Place(value, self.value["format"] or "", self.truncated)
                if key == "view"
                else Place(value, "", False)
            )
        other = "xml text" if self.role == "xml attributes" else "xml other" if self.in_xml else ""
        return Place(value, FIELD_ROLES.get((self.role, key), other), self.truncated)

    def member(self, value: Any) -> "Place":
        if self.role == "zip entries":
            # In a JSON entry, a key named "truncated" is the document's own.
            return Place(
                value, "zip entry", value["format"] != "json" and field_of(value["view"], "truncated") is True
            )
        if self.role == "xml children":
            return Place(value, "xml text" if isinstance(value, str) else "xml element", self.truncated)
        return Place(value, "", self.truncated)

    def __str__(self) -> str:
        if self.is_element:
            return f"the element <{self.value['name']}> with the text {quote(whole_text(self.value))}"
        return show(self.value)


def follow_pointer(place: Place, pointer: str, if_none: bool) -> Place | Outcome:
    """Return the place that a pointer names or, if it names none, the check's outcome."""
    walked, searched = "", False
    for written in pointer.split("/")[1:]:
        walked += f"/{written}"
        segment = written.replace("~1", "/").replace("~0", "~")
        value, miss = place.value, Outcome(if_none, f"nothing at {walked}")
        reached = []
        if place.role == "zip entry" and segment == "view" and value["view_error"]:
            return unreadable(value["view_error"])
        if isinstance(value, dict) and segment in value:
            reached = [place.field(segment)]
        elif isinstance(value, list) and segment.startswith("["):
            matched = select_members(segment, value, place.in_xml)
            if matched is None:
                return Outcome(False, f"a malformed selector at {walked}")
            # A zip's listing has no bearing on an entry that is in it.
            searched = searched or (place.truncated and place.role != "zip entries")
            reached = [place.member(member) for member in matched]
            if matched:
                miss = Outcome(False, f"{len(matched)} matches for {walked}, which must match one")
            elif walked != pointer:
                miss = Outcome(False, f"no match for {walked}")
        elif isinstance(value, list) and LIST_INDEX.fullmatch(segment) and int(segment) < len(value):
            reached = [place.member(value[int(segment)])]
        if len(reached) != 1:
            return CUT_SHORT if place.truncated else miss
        [place] = reached
    return CUT_SHORT if searched else place


def is_empty_keyfile(file: FileView) -> bool:
    """Once a keyfile's last group is gone, its blank lines and comments read as text."""
    if file["format"] != "text" or file["truncated"]:
        return False
    return all(line.strip(XML_BLANKS)[:1] in ("", "#", ";") for line in file["view"]["lines"])


def on_pointer(judge: Callable[[Check, Place], Outcome], if_none: bool = False) -> Evaluate:
    """Evaluate a kind that has a pointer. if_none is its result where the file or the value is absent."""

    def judge_view(check: Check, file: FileView) -> Outcome:
        if check["pointer"].startswith("/groups/") and is_empty_keyfile(file):
            return Outcome(if_none, "no groups")
        # XML or JSON that is damaged reads as text, where nothing would ever be found.
        if file["format"] in ("text", "binary"):
            return wrong_format(file, "a format that a pointer can enter")
        # A zip file's flag covers its entries too; the view's own is the listing's.
        truncated = (file["view"] if file["format"] == "zip" else file)["truncated"]
        end = follow_pointer(Place(file["view"], file["format"], truncated), check["pointer"], if_none)
        return end if isinstance(end, Outcome) else judge(check, end)

    return on_view(lambda _: if_none, judge_view)
