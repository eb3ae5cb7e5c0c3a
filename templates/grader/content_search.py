"""Finds places in a file's content."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .check_grade import Check, Grading
from .check_wanted import Wanted, read_wanted
from .check_words import listed, quote
from .content_listing import Listing
from .content_node import Node, Source, graded_source, read_tree
from .content_path import Finder

# An object with "at", and perhaps "in", "where" and "nth". A check is one.
ContentPlace = Mapping[str, Any]
# The most things that all of a task's checks may read only to word their failures.
_MOST_COMPARED = 200_000


def read_fields(spelled: Mapping[str, Any]) -> dict[str, Wanted]:
    return {path: read_wanted(spelled[path]) for path in sorted(spelled)}


def wants_text(check: Check) -> bool:
    return not check.keys().isdisjoint({"value", "any_of", "matches", "min", "max"})


def wanted_fields(check: Check) -> dict[str, Wanted]:
    """A check's fields, with the thing's own text as "."."""
    own = {".": check} if wants_text(check) else {}
    return read_fields(own | check.get("fields", {}))


def field_name(path: str) -> str:
    return "the text" if path == "." else path


def quote_run(texts: list[str]) -> str:
    return quote("\n".join(texts))


class Cuts(NamedTuple):
    """The nodes that a comparison leaves out whole, and those that lose their text or their position."""

    whole: set[Node]
    text: set[Node]
    position: set[Node]


class Search(Finder):
    def __init__(self, grading: Grading, root: Node) -> None:
        super().__init__()
        self.root, self.checks = root, len(grading.checks)
        self.listings: dict[tuple[Node, str], Listing] = {}

    def candidates(self, place: ContentPlace) -> Listing:
        """List all that is at a place's path, whatever its fields."""
        parents = self.find(place["in"]) if "in" in place else [self.root]
        if len(parents) != 1:
            return Listing(self, parents, place["at"])
        if (key := (parents[0], place["at"])) not in self.listings:
            self.listings[key] = Listing(self, parents, place["at"])
        return self.listings[key]

    def find(self, place: ContentPlace) -> list[Node]:
        found = self.candidates(place).having(read_fields(place.get("where", {})))
        return found[place["nth"] - 1 : place["nth"]] if place.get("nth") else found

    def misses(self, node: Node, fields: Mapping[str, Wanted]) -> list[str]:
        """Word each field that lacks its wanted text."""
        misses = []
        for path, wanted in fields.items():
            if not any(map(wanted.accepts, self.texts(node, path))):
                found = self.at(node, path)
                state = wanted.quote_found(found[0].value()) if found else "absent"
                misses.append(f"{field_name(path)} is {state}")
        return misses

    def none(self, place: ContentPlace) -> str:
        """Word an empty result, with the thing that came nearest to matching."""
        nodes, where = self.candidates(place).nodes, read_fields(place.get("where", {}))
        if len(nodes) * self.checks > _MOST_COMPARED:
            return "none"
        nearest = min((self.misses(node, where) for node in nodes), key=len, default=[])
        return f"none; in the nearest, {listed(nearest)}" if 0 < len(nearest) < len(where) else "none"

    def passage(self, check: Check) -> tuple[list[Node], str]:
        """Return what lies between a check's anchors, or word the anchor that is missing."""
        listing, after, before = self.candidates(check), check.get("after", []), check.get("before", "")
        if (start := listing.find_run(after, 0)) is None:
            return [], f"no {check['at']} {quote_run(after)}"
        start += len(after)
        if (end := listing.find_run([before], start) if before else len(listing.nodes)) is None:
            return [], f"no {check['at']} {quote(before)}" + (" after that place" if after else "")
        return listing.nodes[start:end], ""

    def cut_fields(self, cuts: Cuts, node: Node, paths: Iterable[str]) -> None:
        for path in paths:
            if path == ".":
                cuts.text.add(node)
            else:
                cuts.whole.update(self.at(node, path))


def search_source(grading: Grading, check: Check, source: Source) -> Search | str:
    """Return a search of a file, or the error that reading it gave."""
    tree = read_tree(grading, check, source)
    return tree if isinstance(tree, str) else Search(grading, tree)


def search_file(grading: Grading, check: Check, name: str) -> Search | str:
    """Search a graded file that exists. The checks that see the same tree of it share one search."""
    key = ("content", name, str(grading.baseline.get("views", {}).get(check["id"])))
    return grading.once(key, lambda: search_source(grading, check, graded_source(grading, name)))
