"""Grading beside the application, where its files can be read with no server."""

import json
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

STILL_POLL_SECONDS = 0.5


def read_still(
    read: Callable[[], dict[str, bytes]], hold_seconds: float, limit_seconds: float
) -> tuple[dict[str, bytes], bool]:
    """Reads until the files hold still, or else until the limit. Also returns whether they did."""
    deadline = time.monotonic() + limit_seconds
    last, still_since = read(), time.monotonic()
    while time.monotonic() < deadline:
        time.sleep(STILL_POLL_SECONDS)
        began, files = time.monotonic(), read()
        if files != last:
            last, still_since = files, time.monotonic()
        elif began - still_since >= hold_seconds:
            return last, True
    return last, False


def report(rows: Sequence[Mapping[str, Any]], settled: bool, files: Sequence[str]) -> None:
    """Tells a person each result on stderr, and writes them all as JSON to each of the files."""
    for row in rows:
        print("pass" if row["result"] else "FAIL", row["id"], row["description"], file=sys.stderr)
    for name in files:
        with open(name, "w", encoding="utf-8") as file:
            json.dump({"settled": settled, "results": rows}, file, indent=2)
