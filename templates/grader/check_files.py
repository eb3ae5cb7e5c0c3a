"""Checks on whether a file exists."""

from .check_grade import KINDS, Check, Evaluate, Grading, Outcome, no_file


def file_kind(wanted: bool) -> Evaluate:
    def evaluate(grading: Grading, check: Check) -> Outcome:
        return Outcome(wanted, "the file") if check["file"] in grading.files else no_file(not wanted)

    return evaluate


KINDS["file_present"] = file_kind(True)
KINDS["file_absent"] = file_kind(False)
