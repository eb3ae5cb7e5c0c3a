"""What reading a file may cost, and the two ways in which it can fail."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

MIB = 1 << 20
MAX_PARTS = 4_000_000  # lines, JSON values, or XML elements with an attribute counted as half
MAX_XML_DEPTH = 256
MAX_MEMBERS = 100_000  # entries of a zip, tables of a database
_TREE_FRAMES = 3000


class Policy(NamedTuple):
    """Past one of the first six a view is truncated; past another it is an error."""

    text_lines: int = MAX_PARTS
    xml_nodes: int = 3 * MAX_PARTS
    xml_depth: int = MAX_XML_DEPTH
    sqlite_tables: int = MAX_MEMBERS
    sqlite_rows: int = MAX_PARTS
    zip_entries: int = MAX_MEMBERS
    file_bytes: int = 512 * MIB
    parsed_bytes: int = 128 * MIB
    json_depth: int = 500
    zip_entry_bytes: int = 512 * MIB
    zip_bytes: int = 1024 * MIB
    zip_ratio: int = 500
    sqlite_view_bytes: int = 256 * MIB
    zip_ratio_floor: int = 16 * MIB


DEFAULT_POLICY = Policy()


class ViewError(Exception):
    """A file has no view."""


class CannotGrade(ViewError):
    """The file may be sound, but is past a limit or uses what we do not read."""

    def __init__(self, why: str) -> None:
        super().__init__(f"cannot grade: {why}")


class Damaged(ViewError):
    """The file breaks its own format."""

    def __init__(self, what: str) -> None:
        super().__init__(f"damaged: {what}")


def cannot_grade(view_error: str) -> bool:
    """Tell a file or zip entry that is past a limit from one that is damaged."""
    return view_error.startswith("cannot grade")


def within_file_limit(data: bytes, policy: Policy = DEFAULT_POLICY) -> bytes:
    """Return the bytes of a file, unless there are too many."""
    if len(data) > policy.file_bytes:
        raise CannotGrade(f"the file is larger than {policy.file_bytes} bytes")
    return data


@contextmanager
def room_for_trees() -> Iterator[None]:
    """Allow for the deepest tree, and seek no cycles: trees have none, and it would double the time."""
    frames, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(frames + _TREE_FRAMES)
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        if collecting:
            gc.enable()
