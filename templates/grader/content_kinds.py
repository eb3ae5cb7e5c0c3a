"""Checks on what a file's content has at a place."""

from collections.abc import Callable

from .check_count import count_holds
from .check_grade import KINDS, Check, Evaluate, Grading, Outcome, no_file, unreadable
from .check_wanted import read_wanted
from .check_words import listed, quote
from .content_node import ASIDE, COMPUTED, Node
from .content_path import Glob, spell_step
from .content_search import Cuts, Search, search_file, wanted_fields, wants_text

# How many wrong fields a failure lists.
MOST_MISSES = 4


def content_kind(judge: Callable[[Check, Search], Outcome], if_absent: Callable[[Check], bool]) -> Evaluate:
    """Make a kind that reads content. if_absent is its result where there is no file."""

    def evaluate(grading: Grading, check: Check) -> Outcome:
        if "named" in check:
            search = search_folder(grading, check)
        elif check["file"] in grading.files:
            search = search_file(grading, check, check["file"])
        else:
            return no_file(if_absent(check))
        return unreadable(search) if isinstance(search, str) else judge(check, search)

    return evaluate


def search_folder(grading: Grading, check: Check) -> Search | str:
    """Join the files of a folder whose names fit a pattern, each as a thing called "file"."""
    files, pattern = [], Glob(check["named"])
    for path in sorted(grading.files):
        parent, _, name = path.rpartition("/")
        if parent == check["file"] and pattern.matches(name):
            if isinstance(search := search_file(grading, check, path), str):
                return search
            files.append(Node("file", name, search.root.text, children=search.root.children))
    return Search(grading, Node(children=files))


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


def content_equals(check: Check, search: Search) -> Outcome:
    found = search.find(check)
    if not found:
        return Outcome(wants_empty(check), search.none(check))
    if len(found) > 1:
        return Outcome(False, f"{count_matches(len(found))}, where there must be just one")
    misses = search.misses(found[0], wanted_fields(check)) + misplaced(check, search, found[0])
    if len(misses) > MOST_MISSES:
        return Outcome(False, f"{len(misses)} fields that differ, such as that {misses[0]}")
    return Outcome(not misses, listed(misses) or "just that")


def counted(check: Check) -> Check:
    """The check, wanting at least one if it gives no count."""
    return check if check.keys() & {"equals", "at_least", "at_most"} else {**check, "at_least": 1}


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
    cuts = Cuts(set(), set(), set())
    search.cut_fields(cuts, node, [*check.get("where", ()), *check["only"]])
    values = ((field, uncut_value(cuts, field)) for field in node.children)
    return [f"it also has {spell_step(field)} {quote(value)}" for field, value in values if value]


def uncut_value(cuts: Cuts, node: Node) -> str:
    """A node's value without what is cut or computed."""
    if node in cuts.whole or node.flags & ASIDE:
        return ""
    if node.text and not node.flags & COMPUTED:
        return node.text
    return " | ".join(filter(None, [uncut_value(cuts, child) for child in node.children]))


def content_absent(check: Check, search: Search) -> Outcome:
    found = [node for node in search.find(check) if not node.empty()]
    if not found:
        return Outcome(True, "none")
    return Outcome(False, quote(found[0].value()) + (f" and {len(found) - 1} more" if found[1:] else ""))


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


KINDS["content_equals"] = content_kind(content_equals, wants_empty)
KINDS["content_present"] = content_kind(content_present, lambda check: count_holds(counted(check), 0))
KINDS["content_absent"] = content_kind(content_absent, lambda _: True)
KINDS["passage_equals"] = content_kind(passage_equals, lambda _: False)
