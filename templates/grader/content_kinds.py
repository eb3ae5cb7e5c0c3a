"""Checks on what a file's content has at a place."""

from collections.abc import Callable, Mapping
from typing import Any

from .check_count import count_holds, describe_count
from .check_grade import KINDS, Check, Grading, Kind, Outcome, no_file, unreadable
from .check_wanted import read_wanted
from .check_words import listed, quote
from .content_node import Node
from .content_path import Glob, spell_step
from .content_prune import Pruning
from .content_search import (
    ContentPlace,
    Search,
    field_name,
    quote_run,
    read_fields,
    search_file,
    wanted_fields,
    wants_text,
)


def content_kind(
    describe: Callable[[Check], str],
    judge: Callable[[Check, Search], Outcome],
    if_absent: Callable[[Check], bool],
) -> Kind:
    """Make a kind that reads content. if_absent is its result where there is no file."""

    def evaluate(grading: Grading, check: Check) -> Outcome:
        if "named" in check:
            search = search_folder(grading, check["file"], Glob(check["named"]))
        elif check["file"] in grading.files:
            search = search_file(grading, check["file"])
        else:
            return no_file(if_absent(check))
        return unreadable(search) if isinstance(search, str) else judge(check, search)

    return Kind(describe, evaluate)


def search_folder(grading: Grading, folder: str, pattern: Glob) -> Search | str:
    """Join the files of a folder whose names fit a pattern, each as a thing called "file"."""
    root = Node()
    for path in sorted(grading.files):
        parent, _, name = path.rpartition("/")
        if parent == folder and pattern.matches(name):
            if isinstance(search := search_file(grading, path), str):
                return search
            root.children.append(Node("file", search.root.text, search.root.children, name))
    return Search(grading, root)


def content_source(check: Check) -> str:
    return f"{check['file']}/{check['named']}" if "named" in check else str(check["file"])


def describe_fields(fields: Mapping[str, Any], verb: str) -> str:
    return listed([f"{field_name(path)} {verb} {wanted}" for path, wanted in read_fields(fields).items()])


def describe_content_place(place: ContentPlace) -> str:
    words: str = place["at"]
    if place.get("nth"):
        words += f" number {place['nth']}"
    if place.get("where"):
        words += f" where {describe_fields(place['where'], 'is')}"
    return f"{words} (in {describe_content_place(place['in'])})" if "in" in place else words


def count_matches(count: int) -> str:
    return "1 match" if count == 1 else f"{count} matches"


def misplaced(check: Check, search: Search, node: Node) -> list[str]:
    if "position" not in check:
        return []
    position = search.candidates(check).positions[node]
    return [] if position == check["position"] else [f"it is at position {position}"]


def wants_empty(check: Check) -> bool:
    """Whether a check is as content with no thing as with an empty one."""
    more = "fields" in check or "position" in check
    return wants_text(check) and read_wanted(check).accepts("") and not more


def describe_content_equals(check: Check) -> str:
    claims = [f"is {read_wanted(check)}"] if wants_text(check) else []
    if "fields" in check:
        claims.append(f"has {describe_fields(check['fields'], '=')}")
    if "position" in check:
        claims.append(f"is at position {check['position']}")
    return f"in {content_source(check)}, {describe_content_place(check)} {', and '.join(claims)}"


def content_equals(check: Check, search: Search) -> Outcome:
    found = search.find(check)
    if not found:
        return Outcome(wants_empty(check), search.none(check))
    if len(found) > 1:
        return Outcome(False, f"{count_matches(len(found))}, where there must be just one")
    misses = search.misses(found[0], wanted_fields(check)) + misplaced(check, search, found[0])
    return Outcome(not misses, listed(misses) or "just that")


def counted(check: Check) -> Check:
    """The check, wanting at least one if it gives no count."""
    return check if check.keys() & {"equals", "at_least", "at_most"} else {**check, "at_least": 1}


def describe_content_present(check: Check) -> str:
    times = describe_count(counted(check), "time").replace(" 1 time", " once")
    words = f"in {content_source(check)}, {describe_content_place(check)} occurs {times}"
    if "position" in check:
        words += f", at position {check['position']}"
    if "only" in check:
        words += ", with no other field" + (f" but {listed(check['only'])}" if check["only"] else "")
    return words


def content_present(check: Check, search: Search) -> Outcome:
    found = search.find(check)
    holds = count_holds(counted(check), len(found))
    for node in found if holds else ():
        if misses := stray_fields(check, search, node) + misplaced(check, search, node):
            return Outcome(False, f"{count_matches(len(found))}, but {listed(misses)}")
    return Outcome(holds, count_matches(len(found)) if found else search.none(check))


def stray_fields(check: Check, search: Search, node: Node) -> list[str]:
    """Word what a thing holds beyond the fields that a check with "only" names."""
    if "only" not in check:
        return []
    pruning = Pruning()
    pruning.cut_fields(search, node, [*check.get("where", ()), *check["only"]])
    strays = (stray for stray in pruning.prune(node).children if stray.value())
    return [f"it also has {spell_step(stray)} {quote(stray.value())}" for stray in strays]


def describe_content_absent(check: Check) -> str:
    return f"{content_source(check)} has no {describe_content_place(check)}"


def content_absent(check: Check, search: Search) -> Outcome:
    found = [node for node in search.find(check) if not node.empty()]
    if not found:
        return Outcome(True, "none")
    return Outcome(False, quote(found[0].value()) + (f" and {len(found) - 1} more" if found[1:] else ""))


def describe_passage(check: Check) -> str:
    after, before = check.get("after"), check.get("before")
    if after and before:
        span = f"between {quote_run(after)} and {quote(before)}"
    elif after:
        span = f"after {quote_run(after)}"
    else:
        span = f"before {quote(before)}" if before else "from first to last"
    return f"in {check['file']}, the {describe_content_place(check)} text {span} is {read_wanted(check)}"


def passage_equals(check: Check, search: Search) -> Outcome:
    nodes, missing = search.passage(check)
    if missing:
        return Outcome(False, missing)
    wanted, found = read_wanted(check), "\n".join(node.value() for node in nodes)
    # One blank line reads as "", but is not nothing.
    if nodes and not found:
        return Outcome(False, "a blank line")
    if wanted.accepts(found):
        return Outcome(True, "just that")
    return Outcome(False, wanted.quote_found(found) if nodes else "nothing there")


KINDS["content_equals"] = content_kind(describe_content_equals, content_equals, wants_empty)
KINDS["content_present"] = content_kind(
    describe_content_present, content_present, lambda check: count_holds(counted(check), 0)
)
KINDS["content_absent"] = content_kind(describe_content_absent, content_absent, lambda _: True)
KINDS["passage_equals"] = content_kind(describe_passage, passage_equals, lambda _: False)
