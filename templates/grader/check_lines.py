"""Checks on the lines of a text file."""

from collections.abc import Callable

from .check_count import count_holds
from .check_fold import fold
from .check_grade import KINDS, Check, Evaluate, Outcome
from .check_view import CUT_SHORT, FileView, on_view, wrong_format
from .check_words import listed, plural, quote


def on_lines(
    if_absent: Callable[[Check], bool], judge: Callable[[Check, list[str], bool], Outcome]
) -> Evaluate:
    def judge_view(check: Check, file: FileView) -> Outcome:
        if file["format"] != "text":
            return wrong_format(file, "plain text")
        return judge(check, file["view"]["lines"], file["truncated"])

    return on_view(if_absent, judge_view)


def as_compared(check: Check, lines: list[str]) -> list[str]:
    return [fold(line) for line in lines] if check.get("ignore_case") else lines


def sort_lines(check: Check, lines: list[str]) -> tuple[list[str], list[str]]:
    """Divide the check's lines into those found, with their places, and those missing."""
    compared = as_compared(check, lines)
    found, missing = [], []
    for line, sought in zip(check["lines"], as_compared(check, check["lines"]), strict=True):
        if sought in compared:
            at = compared.index(sought)
            found.append(f"{quote(lines[at])} at line {at + 1}")
        else:
            missing.append(line)
    return found, missing


def near_miss(wanted: str, lines: list[str]) -> str:
    """Name a line that holds the wanted one among other text or in another case."""
    wanted = fold(wanted.strip(" \t"))
    for number, line in enumerate(lines, 1):
        if wanted and wanted in fold(line):
            return f", though line {number} is {quote(line)}"
    return ""


def lines_present(check: Check, lines: list[str], truncated: bool) -> Outcome:
    found, missing = sort_lines(check, lines)
    if not missing:
        return Outcome(True, listed(found))
    if truncated:
        return CUT_SHORT
    if len(missing) == 1:
        return Outcome(False, f"no line {quote(missing[0])}{near_miss(missing[0], lines)}")
    return Outcome(False, f"no lines {listed([quote(line) for line in missing])}")


def lines_absent(check: Check, lines: list[str], truncated: bool) -> Outcome:
    found, _ = sort_lines(check, lines)
    if found:
        return Outcome(False, listed(found))
    return CUT_SHORT if truncated else Outcome(True, "no such line")


def line_count(check: Check, lines: list[str], truncated: bool) -> Outcome:
    if truncated:
        return CUT_SHORT
    exact = "exact" in check
    [sought] = as_compared(check, [check["exact" if exact else "contains"]])
    count = sum(sought == line if exact else sought in line for line in as_compared(check, lines))
    return Outcome(count_holds(check, count), plural(count, "such line"))


KINDS["lines_present"] = on_lines(lambda _: False, lines_present)
KINDS["lines_absent"] = on_lines(lambda _: True, lines_absent)
KINDS["line_count"] = on_lines(lambda check: count_holds(check, 0), line_count)
