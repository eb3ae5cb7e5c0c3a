"""The check on what a name stands for: a file or a folder with its mode, a link, or nothing."""

import json
import posixpath
from collections.abc import Mapping
from typing import Any

from .check_grade import KINDS, Check, Grading, Outcome
from .check_words import quote
from .wire import LAYOUT_FILE, SEED_HOME


def graded_layout(grading: Grading) -> Mapping[str, Any]:
    """A home that carries no layout is laid out as the seed is."""
    carried = grading.files.get(LAYOUT_FILE)
    layout: Mapping[str, Any] = json.loads(carried) if carried else grading.baseline["layout"]
    return layout


def resolve_link(link: str, target: str) -> str:
    """Spell where a link leads in one way: relative to the home, or else as an absolute path."""
    target = posixpath.normpath("/" + posixpath.join(SEED_HOME, posixpath.dirname(link), target).lstrip("/"))
    return "." if target == SEED_HOME else target.removeprefix(SEED_HOME + "/")


def entry_is(grading: Grading, check: Check) -> Outcome:
    name, layout = check["file"], grading.once("layout", lambda: graded_layout(grading))
    folders, links = layout.get("folders", []), layout.get("links", {})
    if name in grading.files:
        kind, mode = "file", "644"
    elif name in links:
        target = resolve_link(name, links[name])
        leads_there = "target" not in check or target == resolve_link("", check["target"])
        return Outcome(check["type"] == "link" and leads_there, f"a link to {quote(target)}")
    elif name in folders or any(each.startswith(name + "/") for each in (*folders, *links, *grading.files)):
        kind, mode = "folder", "755"
    else:
        return Outcome(check["type"] == "nothing", "nothing of that name")
    mode = layout.get("modes", {}).get(name, mode)
    least, most = check.get("mode", check.get("min", "000")), check.get("mode", check.get("max", "777"))
    fits = not int(least, 8) & ~int(mode, 8) and not int(mode, 8) & ~int(most, 8)
    return Outcome(check["type"] == kind and fits, f"a {kind} with the mode {mode}")


KINDS["entry_is"] = entry_is
