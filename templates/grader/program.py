"""Runs rea, which reads files as content for a verifier."""

import functools
import gzip
import json
import os
import platform
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

PROGRAM_SECONDS = 240
# Go exits with this when it crashes, as it does when it runs out of memory.
PROGRAM_CRASHED = 2


@functools.cache
def unpacked_program(folder: Path) -> str:
    """Unpack the folder's rea into memory, which leaves no file for an agent to find or to replace."""
    architecture = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    with open(os.memfd_create("rea"), "wb") as memory:
        memory.write(gzip.decompress((folder / f"rea-{architecture}.gz").read_bytes()))
        memory.flush()
        # A program cannot be run while it is open for writing.
        return f"/proc/{os.getpid()}/fd/{os.open(f'/proc/self/fd/{memory.fileno()}', os.O_RDONLY)}"


def ask_program(program: str, folder: Path, request: Mapping[str, Any]) -> Any:
    """A file that breaks rea fails its checks. Any other failure is the computer's, and raises."""
    command, body = [program, "content", str(folder)], json.dumps(request).encode()
    try:
        ran = subprocess.run(command, input=body, capture_output=True, timeout=PROGRAM_SECONDS)
    except subprocess.TimeoutExpired:
        return {"problem": "damaged: its reader ran out of time"}
    if ran.returncode == PROGRAM_CRASHED or ran.returncode < 0:
        return {"problem": "damaged: its reader broke down on it"}
    if ran.returncode:
        raise RuntimeError(ran.stderr.decode(errors="replace").strip())
    return json.loads(ran.stdout)
