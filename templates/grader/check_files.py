"""Checks on whether a file exists."""

from .check_grade import KINDS, Check, Grading, Kind, Outcome, no_file


def file_kind(wanted: bool, wording: str) -> Kind:
    def evaluate(grading: Grading, check: Check) -> Outcome:
        return Outcome(wanted, "the file") if check["file"] in grading.files else no_file(not wanted)

    return Kind(lambda check: f"{check['file']} {wording}", evaluate)


KINDS["file_present"] = file_kind(True, "exists")
KINDS["file_absent"] = file_kind(False, "does not exist")
