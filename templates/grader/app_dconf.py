"""The application's dconf keys. They share one database with the desktop's, so they move by group."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .app_home import read_owned
from .dconf import read_dconf
from .limits import ViewError
from .rehome import rehome_text
from .wire import SEED_HOME

DCONF_DATABASE = ".config/dconf/user"


def load_dconf(database: bytes, groups: Sequence[str]) -> None:
    """Makes the groups hold the database's keys and no others."""
    keyfile = rehome_text(dconf_keyfile(database, groups), SEED_HOME, str(Path.home()))
    for group in groups:
        write_dconf("reset", "-f", group)
    if keyfile:
        write_dconf("load", "/", stdin=keyfile.encode())


def owned_dconf(groups: Sequence[str]) -> bytes:
    """Returns a database of the groups' present keys, spelled for the seed's home."""
    live = read_owned([DCONF_DATABASE]).get(DCONF_DATABASE)
    with tempfile.TemporaryDirectory() as scratch:
        source, database = Path(scratch, "keys"), Path(scratch, "database")
        source.mkdir()
        try:
            keyfile = "" if live is None else dconf_keyfile(live, groups)
            (source / "owned").write_text(rehome_text(keyfile, str(Path.home()), SEED_HOME), "utf-8")
            subprocess.run(["dconf", "compile", database, source], check=True)
        except (ViewError, subprocess.CalledProcessError):
            # A damaged database is the checks' to fail, and must not void the run.
            return live or b""
        return database.read_bytes()


def dconf_keyfile(database: bytes, groups: Sequence[str]) -> str:
    lines = []
    for key, value in sorted(read_dconf(database).items()):
        if key.startswith(tuple(groups)):
            folder, _, name = key.rpartition("/")
            lines.append(f"[{folder[1:]}]\n{name}={value}\n")
    return "".join(lines)


def write_dconf(*arguments: str, stdin: bytes = b"") -> None:
    """Runs dconf on the session's bus or, since there is none yet at boot, on one of its own."""
    command = ["dconf", *arguments]
    on_session = "DBUS_SESSION_BUS_ADDRESS" in os.environ
    if not on_session or subprocess.run(command, input=stdin, stderr=subprocess.DEVNULL).returncode:
        subprocess.run(["dbus-run-session", "--", *command], input=stdin, check=True)
