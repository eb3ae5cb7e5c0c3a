"""What the checks on typed views have in common."""

from collections.abc import Callable, Mapping
from typing import Any

from .check_grade import Check, Evaluate, Grading, Outcome, no_file, undecided, unreadable
from .views import read_view

FileView = Mapping[str, Any]

# The answer may lie in the part of a view that a limit cut off.
CUT_SHORT = undecided("the file is too large to be read whole")
NO_READING = {"error": "cannot grade: the check needs a reader, and readers were not allowed to run"}


def on_view(if_absent: Callable[[Check], bool], judge: Callable[[Check, FileView], Outcome]) -> Evaluate:
    """Evaluate a kind that reads a view. if_absent is its result where there is no file."""

    def evaluate(grading: Grading, check: Check) -> Outcome:
        name = check["file"]
        if name not in grading.files:
            return no_file(if_absent(check))
        if "reader" in check:
            file = grading.readings.get(grading.baseline["readers"][check["reader"]], NO_READING)
        else:
            file = grading.once(("view", name), lambda: read_view(grading.files, name, grading.policy))
        return unreadable(file["error"]) if file.get("error") else judge(check, file)

    return evaluate


def wrong_format(file: FileView, wanted: str) -> Outcome:
    return Outcome(False, f"a file that reads as {file['format']}, not as {wanted}")


def same_json(found: Any, wanted: Any) -> bool:
    """Compare as JSON does: 1 is 1.0, and neither is true."""
    if isinstance(wanted, dict):
        same_keys = isinstance(found, dict) and found.keys() == wanted.keys()
        return same_keys and all(same_json(found[key], wanted[key]) for key in wanted)
    if isinstance(wanted, list):
        return isinstance(found, list) and len(found) == len(wanted) and all(map(same_json, found, wanted))
    if is_number(found) and is_number(wanted):
        return float(found) == float(wanted)
    return type(found) is type(wanted) and bool(found == wanted)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
