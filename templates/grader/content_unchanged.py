"""The check that all else in a file is as it was. rea compares; this finds what it must leave out."""

import hashlib
from collections.abc import Mapping
from typing import Any

from .check_grade import KINDS, Check, Grading, Outcome, unreadable
from .content_node import LOG_SUFFIXES, Source, ask_about, graded_source
from .content_search import Cuts, Search, search_file, search_source, wanted_fields, wants_text

# What the baseline holds of one file of the seed: the names that it may have now, its hash, the
# ids of the goals on it, and its sources in the seed and in the plain save.
KeptFile = Mapping[str, Any]
# These keys of a guard may hold a task's answer, and so are not sent to the computer.
PRIVATE_KEYS = ("id", "part", "file", "from", "moved_to", "except")


def unchanged(grading: Grading, check: Check) -> Outcome:
    kept_files = grading.baseline.get("kept", {}).get(check["id"])
    if kept_files is None:
        return Outcome(False, "nothing to compare with, since the seed has no such file")
    for kept in kept_files:
        names = [name for name in kept["names"] if name in grading.files]
        for name in names if names or kept.get("optional") else kept["names"][:1]:
            if not (outcome := compare_kept(grading, check, kept, name)).passed:
                within = "" if name == check["file"] else f"in {name}, "
                return outcome._replace(found=within + outcome.found)
    return Outcome(True, "no other change")


def compare_kept(grading: Grading, check: Check, kept: KeptFile, name: str) -> Outcome:
    sources: dict[str, Source | None] = {"seed": kept.get("seed")}
    if name in grading.files:
        stored = b"".join(grading.files.get(name + suffix, b"") for suffix in LOG_SUFFIXES)
        if hashlib.sha256(stored).hexdigest() == kept.get("sha256"):
            return Outcome(True, "the same bytes")
        sources |= {"graded": graded_source(grading, name), "plain": kept.get("plain")}
    ids = set(kept.get("goals", ()))
    goals = [goal for goal in grading.checks if goal["id"] in ids]
    for role, source in sources.items():
        if source and (goals or "except" in check):
            search = (
                search_file(grading, check, name)
                if role == "graded"
                else search_source(grading, check, source)
            )
            if isinstance(search, Search):
                sources[role] = {**source, "cuts": cuts_in(search, check, goals)}
    guard = {key: value for key, value in check.items() if key not in PRIVATE_KEYS}
    answer = ask_about(grading, check, {"guard": guard, **sources})
    return unreadable(answer["problem"]) if "problem" in answer else Outcome(**answer)


def cuts_in(search: Search, guard: Check, goals: list[Check]) -> dict[str, list[int]]:
    """Number the nodes that a guard excepts, and those that the goals decide."""
    cuts = Cuts(set(), set(), set())
    for exception in guard.get("except", ()):
        for node in search.find(exception):
            if "fields" in exception:
                search.cut_fields(cuts, node, exception["fields"])
            else:
                cuts.whole.add(node)
    for goal in goals:
        nodes = search.passage(goal)[0] if goal["kind"] == "passage_equals" else search.find(goal)
        if goal["kind"] != "content_equals" or (wants_text(goal) and not goal.keys() & {"fields", "where"}):
            cuts.whole.update(nodes)
        if "position" in goal:
            cuts.position.update(nodes)
        fields = wanted_fields(goal)
        for node in nodes:
            search.cut_fields(cuts, node, fields)
    return {cut: sorted(node.number for node in nodes) for cut, nodes in cuts._asdict().items()}


KINDS["unchanged"] = unchanged
