"""Runs `rea serve` for as long as this process lives."""

import json
import os
import shutil
import subprocess
import sysconfig
import weakref
from typing import Any

from rea_env.errors import ReaError

# The shell becomes the server, after leaving a child that ends it once our end of the pipe closes.
# So no computer outlives a trainer that is killed.
WATCHED = 'exec 3<&0; { read -r _ <&3; kill "$$"; } >/dev/null 2>&1 & exec "$@" </dev/null 3<&-'


def find_rea() -> str:
    """Prefers the rea that came in the wheel, since its environment need not be active."""
    program = shutil.which("rea", path=sysconfig.get_path("scripts")) or shutil.which("rea")
    if program is None:
        raise ReaError("rea is not on PATH; install its .deb, or a wheel of rea-env from `make dist`")
    return program


class Server:
    """A running `rea serve`, which has booted its computers. It ends at `close`, or with this object."""

    def __init__(self, bundle: str | os.PathLike[str], *flags: str) -> None:
        command = ["sh", "-c", WATCHED, "sh", find_rea(), "serve", "--json", *flags, os.path.abspath(bundle)]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.close = weakref.finalize(self, stop, process, os.getpid())
        try:
            assert process.stdout is not None
            self.addresses = result_of(process.stdout.readline())
        except BaseException:
            self.close()
            raise


def result_of(line: bytes) -> dict[str, Any]:
    if not line:
        raise ReaError("rea serve ended before it was ready")
    record = json.loads(line)
    if "normalized_result" not in record:
        raise ReaError(f"{record['message']}; {record['remediation']['action']}")
    return dict(record["normalized_result"])


def stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:  # A forked worker has a copy of the Server, which is not its own to end.
        with process:
            process.terminate()
