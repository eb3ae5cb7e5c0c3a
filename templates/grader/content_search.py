"""Finds places in a file's content."""

from collections.abc import Mapping
from typing import Any

from .check_grade import Check, Grading
from .check_wanted import Wanted, read_wanted
from .check_words import listed, quote
from .content_node import Node
from .content_path import Finder
from .content_read import read_content
from .limits import ViewError

# An object with "at", and perhaps "in", "where" and "nth". A check is one.
ContentPlace = Mapping[str, Any]
_FORMATTING_STEPS = {"format", "blank", "hidden"}


def read_fields(spelled: Mapping[str, Any]) -> dict[str, Wanted]:
    return {path: read_wanted(spelled[path]) for path in sorted(spelled)}


def wants_text(check: Check) -> bool:
    return "value" in check or "any_of" in check or "matches" in check


def wanted_fields(check: Check) -> dict[str, Wanted]:
    """A check's fields, with the thing's own text as "."."""
    own = {".": check} if wants_text(check) else {}
    return read_fields(own | check.get("fields", {}))


def field_name(path: str) -> str:
    return "the text" if path == "." else path


def quote_run(texts: list[str]) -> str:
    return quote("\n".join(texts))


class Search(Finder):
    def __init__(self, root: Node) -> None:
        super().__init__()
        self.root = root

    def candidates(self, place: ContentPlace) -> list[Node]:
        """Return all that is at a place's path, whatever its fields."""
        parents = self.find(place["in"]) if "in" in place else [self.root]
        return [node for parent in parents for node in self.at(parent, place["at"])]

    def find(self, place: ContentPlace) -> list[Node]:
        found = self.candidates(place)
        for path, wanted in read_fields(place.get("where", {})).items():
            found = [node for node in found if self.has(node, path, wanted)]
        return found[place["nth"] - 1 : place["nth"]] if place.get("nth") else found

    def has(self, node: Node, path: str, wanted: Wanted) -> bool:
        """Whether some field at a path has the wanted text. An absent one is empty."""
        return any(map(wanted.accepts, [found.value() for found in self.at(node, path)] or [""]))

    def misses(self, node: Node, fields: Mapping[str, Wanted]) -> list[str]:
        """Word each field that lacks its wanted text."""
        misses = []
        for path, wanted in fields.items():
            if not self.has(node, path, wanted):
                found = self.at(node, path)
                state = wanted.quote_found(found[0].value()) if found else "absent"
                misses.append(f"{field_name(path)} is {state}")
        return misses

    def none(self, place: ContentPlace) -> str:
        """Word an empty result, with the thing that came nearest to matching."""
        where = read_fields(place.get("where", {}))
        nearest = min((self.misses(node, where) for node in self.candidates(place)), key=len, default=[])
        return f"none; in the nearest, {listed(nearest)}" if 0 < len(nearest) < len(where) else "none"

    def passage(self, check: Check) -> tuple[list[Node], str]:
        """Return what lies between a check's anchors, or word the anchor that is missing."""
        nodes, after, before = self.candidates(check), check.get("after", []), check.get("before")
        texts = [node.value() for node in nodes]
        ends = range(len(after), len(texts) + 1)
        start = next((end for end in ends if texts[end - len(after) : end] == after), None)
        if start is None:
            return [], f"no {check['at']} {quote_run(after)}"
        if before and before not in texts[start:]:
            return [], f"no {check['at']} {quote(before)}" + (" after that place" if after else "")
        return nodes[start : texts.index(before, start) if before else None], ""


def search_file(grading: Grading, name: str) -> Search | str:
    """Return a search of a file that exists, or the error that reading it gave."""

    def read() -> Search | str:
        formatting = grading.once("formatting", lambda: any(map(_uses_formatting, grading.checks)))
        try:
            return Search(read_content(grading.files, name, formatting, grading.policy))
        except ViewError as error:
            return str(error)

    return grading.once(("content", name), read)


def _uses_formatting(place: ContentPlace) -> bool:
    paths = [place.get("at", ""), *place.get("where", ()), *place.get("fields", ())]
    inner = [*place.get("except", ()), *([place["in"]] if "in" in place else [])]
    names_it = any(_FORMATTING_STEPS.intersection(path.split("/")) for path in paths)
    return place.get("formatting") or names_it or any(map(_uses_formatting, inner))
