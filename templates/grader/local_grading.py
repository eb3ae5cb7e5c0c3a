"""Grading beside the application, where its files can be read with no server."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .app_home import open_plain

STILL_POLL_SECONDS = 0.5
MOST_LOG_BYTES = 256 << 20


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


def logged_reply(folder: Path) -> str:
    """The agent's last message: what it wrote to reply.txt, or else the last that Harbor recorded."""
    if written := read_log(folder / "reply.txt").strip():
        return written
    with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
        steps = json.loads(read_log(folder / "trajectory.json"))["steps"]
        message = [step["message"] for step in steps if step["source"] == "agent" and step["message"]][-1]
        return (
            message
            if isinstance(message, str)
            else "\n".join(part["text"] for part in message if "text" in part)
        )
    return ""


def read_log(file: Path) -> str:
    """The agent may have left anything under this name."""
    with contextlib.suppress(OSError), open(file, "rb", opener=open_plain) as log:
        return (log.read(MOST_LOG_BYTES) or b"").decode("utf-8-sig", "replace")
    return ""
