"""Runs readers: programs that print what a file holds, for formats that only their application opens."""

import contextlib
import hashlib
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from .limits import CannotGrade, ViewError
from .textfile import split_lines
from .views import read_view

READER_MARK = "REA "
MOST_READER_OUTPUT = 1 << 20
READER_POLL_SECONDS = 0.02

# Each reader's latest view, with the digest of the file that gave it. A verifier
# asks twice a second, and a reader may take a minute.
LATEST_READINGS: dict[str, tuple[bytes, dict[str, Any]]] = {}


def run_readers(readers: Mapping[str, Mapping[str, Any]], files: Mapping[str, bytes]) -> dict[str, Any]:
    """Return the view that each reader gives of its file, if that exists."""
    readings = {}
    for key, reader in readers.items():
        if reader["file"] not in files:
            continue
        data = files[reader["file"]]
        digest = hashlib.sha256(data).digest()
        try:
            if key not in LATEST_READINGS or LATEST_READINGS[key][0] != digest:
                LATEST_READINGS[key] = digest, view_of_output(reader["output"], run_reader(reader, data))
            readings[key] = LATEST_READINGS[key][1]
        except ViewError as error:
            readings[key] = {"format": "binary", "view": None, "truncated": False, "error": str(error)}
    return readings


def view_of_output(output: str, printed: bytes) -> dict[str, Any]:
    marked = [line for line in printed.split(b"\n") if line.startswith(READER_MARK.encode())]
    if not marked:
        raise CannotGrade(f'the reader printed no line that starts with "{READER_MARK}"')
    text = b"".join(line[len(READER_MARK) :] + b"\n" for line in marked)
    try:
        lines = split_lines(text.decode())
    except UnicodeDecodeError:
        raise CannotGrade("the reader's output is not UTF-8") from None
    if output == "lines":
        view = {"lines": lines, "line_count": len(lines), "truncated": False}
        return {"format": "text", "view": view, "truncated": False}
    file = read_view({"output.json": text}, "output.json")
    if file["format"] != "json":
        raise CannotGrade("the reader's output is not JSON")
    return dict(file)


def run_reader(reader: Mapping[str, Any], data: bytes) -> bytes:
    """Run a reader on a private copy of its file, in a fresh home, and return what it printed."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as stdout,
    ):
        # The name may land in a script, where a quote or a space would be code.
        copy = Path(home, re.sub(r"[^A-Za-z0-9._-]", "_", Path(reader["file"]).name))
        copy.write_bytes(data)
        stdin.write(reader.get("stdin", "").replace("{file}", str(copy)).encode())
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                [argument.replace("{file}", str(copy)) for argument in reader["argv"]],
                cwd=home,
                env=reader_environment(home, reader.get("display", False)),
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError:
            raise CannotGrade(f"the reader's program {reader['argv'][0]} could not be started") from None
        try:
            wait_for_reader(process, stdout, reader.get("timeout_s", 60))
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        stdout.seek(0)
        return stdout.read(MOST_READER_OUTPUT)


def reader_environment(home: str, display: bool) -> dict[str, str]:
    """The XDG folders follow HOME, and a bus address that leads nowhere keeps a bus from being started."""
    kept = ["PATH", "LANG", "TZ", "USER", *(["DISPLAY", "XAUTHORITY"] if display else [])]
    fresh = {"HOME": home, "XDG_RUNTIME_DIR": home, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    return {name: os.environ[name] for name in kept if name in os.environ} | fresh


def wait_for_reader(process: "subprocess.Popen[bytes]", stdout: IO[bytes], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        status = process.poll()
        if os.fstat(stdout.fileno()).st_size > MOST_READER_OUTPUT:
            raise CannotGrade("the reader printed more than 1 MiB")
        if status == 0:
            return
        if status is not None:
            raise CannotGrade(f"the reader exited with status {status if status > 0 else 128 - status}")
        if time.monotonic() > deadline:
            raise CannotGrade("the reader ran out of time")
        time.sleep(READER_POLL_SECONDS)
