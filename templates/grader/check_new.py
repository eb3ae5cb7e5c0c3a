"""The check that a folder holds no file that the seed lacks."""

from .check_grade import KINDS, Check, Grading, Outcome
from .check_words import listed, quote
from .content_path import Glob


def no_new_files(grading: Grading, check: Check) -> Outcome:
    seeded, ignored = set(grading.baseline["seeded"][check["id"]]), list(map(Glob, check.get("ignore", ())))
    new = [
        quote(name)
        for name in sorted(grading.files.keys() - seeded)
        if f"{name}/".startswith(f"{check['file']}/")
        and not any(glob.matches(name) or glob.matches(name.rpartition("/")[2]) for glob in ignored)
    ]
    return Outcome(not new, listed(new) or "none")


KINDS["no_new_files"] = no_new_files
