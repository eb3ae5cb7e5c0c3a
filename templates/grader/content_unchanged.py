"""The check that all else in a file is as it was in the seed."""

import base64
import hashlib
import json
import zlib
from collections.abc import Mapping
from typing import Any

from .check_grade import KINDS, Check, Grading, Kind, Outcome, no_file, unreadable
from .check_words import LONGEST_LIST, listed, quote, quote_against
from .content_compare import Comparison, Difference
from .content_node import Node
from .content_path import spell_step
from .content_prune import Pruning
from .content_search import Search, search_file, wanted_fields, wants_text

# What the baseline holds of one file: its name, the hash of its bytes in the seed, whether the
# seed lacks that name ("new"), and the rest of its content, plain or packed, if it could be read.
KeptFile = Mapping[str, Any]


def describe_unchanged(check: Check) -> str:
    at = f" at {check['at']}" if "at" in check else ""
    formatting = ", formatting too," if check.get("formatting") else ""
    source = f" in {check['from']}" if "from" in check else ""
    return f"all else in {check['file']}{at}{formatting} is as it was{source}"


def unchanged(grading: Grading, check: Check) -> Outcome:
    kept_files = grading.baseline["seed"][check["id"]]
    if kept_files is None:
        return Outcome(False, "nothing to compare with, since the seed has no such file")
    for kept in kept_files:
        if not (outcome := compare_with_seed(grading, check, kept)).passed:
            within = "" if kept["file"] == check["file"] else f"in {kept['file']}, "
            return outcome._replace(found=within + outcome.found)
    return Outcome(True, "no other change")


def compare_with_seed(grading: Grading, check: Check, kept: KeptFile) -> Outcome:
    name, files = kept["file"], grading.files
    if name not in files:
        # An empty store that the application has not written again is no loss.
        return no_file("content" in kept and node_of(*kept["content"]).empty())
    if hashlib.sha256(files[name] + files.get(name + "-wal", b"")).hexdigest() == kept["sha256"]:
        return Outcome(True, "the same bytes")
    if isinstance(search := search_file(grading, name), str):
        return unreadable(search)
    if "packed" in kept:
        old = node_of(*json.loads(zlib.decompress(base64.b64decode(kept["packed"]))))
    elif "content" in kept:
        old = node_of(*kept["content"])
    else:
        return Outcome(False, "other bytes than the seed's, which cannot be read as content")
    found = list(Comparison().differences(old, rest_of(grading, check, kept, search)))
    # Those past the first few are only counted.
    words = [describe_difference(each) if i < LONGEST_LIST else "" for i, each in enumerate(found)]
    return Outcome(not found, listed(words))


def node_of(name: str, text: str, children: Any = (), key: str = "", traits: int = 0) -> Node:
    return Node(name, text, [node_of(*child) for child in children] if children else [], key, traits)


def rest_of(grading: Grading, check: Check, kept: KeptFile, search: Search) -> Node:
    """All of a file but what the check excepts or ignores, and what the task's goals name."""
    pruning = Pruning(check.get("ignore", ()), check.get("formatting", False), check.get("any_order", False))
    for exception in check.get("except", ()):
        for node in search.find(exception):
            if "fields" in exception:
                pruning.cut_fields(search, node, exception["fields"])
            else:
                pruning.whole.add(node)
    for path, default in check.get("defaults", {}).items():
        pruning.whole.update(node for node in search.at(search.root, path) if node.value() == default)
    # What a guard names is no part of the task, and so stays guarded.
    guards = set() if kept.get("new") else set(grading.baseline["guards"])
    for other in grading.checks:
        on_content = "at" in other and other["kind"] != "unchanged"
        if on_content and other["file"] == kept["file"] and other["id"] not in guards:
            cut_goal(pruning, search, other)
    root = Node(children=search.at(search.root, check["at"])) if "at" in check else search.root
    return pruning.prune(root)


def cut_goal(pruning: Pruning, search: Search, goal: Check) -> None:
    """Cut what a goal decides, so that the guard does not decide it too."""
    nodes = search.passage(goal)[0] if goal["kind"] == "passage_equals" else search.find(goal)
    if goal["kind"] != "content_equals" or (wants_text(goal) and not goal.keys() & {"fields", "where"}):
        pruning.whole.update(nodes)
    if "position" in goal:
        pruning.positions.update(nodes)
    fields = wanted_fields(goal)
    for node in nodes:
        pruning.cut_fields(search, node, fields)


def describe_difference(difference: Difference) -> str:
    parents, old, new = difference
    place = "/".join(spell_step(node) for node in (*parents, old or new)[1:] if node) or "the file"
    if old and new:
        return f"{place} is {quote_against(new.text, old.text)}, not {quote_against(old.text, new.text)}"
    if node := old or new:
        return f"{place} {quote(node.value())} is {'gone' if old else 'new'}"
    return f"the order within {place} has changed"


KINDS["unchanged"] = Kind(describe_unchanged, unchanged)
