"""The seed going into the home, and the owned files coming out of it."""

import base64
import contextlib
import hashlib
import mimetypes
import os
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .limits import DEFAULT_POLICY, Policy
from .views import read_view
from .wire import DATA_OBJECTS, SEED_HOME


def plant_seed(seed: Path, paths: Iterable[str]) -> None:
    """Copies the seed's files under the owned paths into the home, writable whatever their mode."""
    for name in walk_files(seed, paths):
        target = Path.home() / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(seed / name, target)


def first_odd(root: Path, name: str) -> Path | None:
    """Returns the link or special file that is at name, or in place of a folder above it."""
    with contextlib.suppress(OSError):
        for step in name.split("/"):
            root /= step
            if stat.S_IFMT(root.lstat().st_mode) not in (stat.S_IFDIR, stat.S_IFREG):
                return root
    return None


def clear_way(names: Iterable[str]) -> None:
    """Removes each link that an agent has left where it would lead a write out of the home."""
    for name in names:
        if odd := first_odd(Path.home(), name):
            odd.unlink()


def take_part(parts: list[Any], name: str) -> bytes | None:
    """Takes out of a data/add the file of that name, which is not written as it is, and returns its bytes."""
    for part in parts:
        if part.kind == "file" and (part.metadata or {}).get(DATA_OBJECTS) == {"path": name}:
            if not hasattr(part.file, "bytes"):
                raise ValueError(f"send {name} as bytes, not by its URI")
            parts.remove(part)
            return base64.b64decode(part.file.bytes)
    return None


def added_names(parts: Iterable[Any], paths: Collection[str]) -> list[str]:
    """Names the files of a data/add, and refuses them all if one is not under the paths."""
    names = [str((part.metadata or {}).get(DATA_OBJECTS, {}).get("path")) for part in parts]
    for name in names:
        if {"", ".", ".."} & set(name.split("/")) or not any(map(Path(name).is_relative_to, paths)):
            raise ValueError(f"{name!r} is not a file under {paths}")
    return names


def walk_entries(root: Path, paths: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Gives the name and mode of all that is at or under paths. No link is followed."""
    pending = sorted((path for path in paths if first_odd(root, path) in (None, root / path)), reverse=True)
    while pending:
        name = pending.pop()
        with contextlib.suppress(OSError):
            mode = (root / name).lstat().st_mode
            yield name, mode
            if stat.S_ISDIR(mode):
                pending += sorted((f"{name}/{child}" for child in os.listdir(root / name)), reverse=True)


def walk_files(root: Path, paths: Iterable[str]) -> Iterator[str]:
    return (name for name, mode in walk_entries(root, paths) if stat.S_ISREG(mode))


def open_folders(paths: Iterable[str]) -> None:
    """Undoes each chmod that would keep a reset out of a folder."""
    for name, mode in walk_entries(Path.home(), paths):
        if stat.S_ISDIR(mode) and mode & 0o700 != 0o700:
            (Path.home() / name).chmod(mode | 0o700)


def read_owned(
    paths: Iterable[str], skip: Collection[str] = (), file_bytes: int = DEFAULT_POLICY.file_bytes
) -> dict[str, bytes]:
    """Reads the owned files. Nothing that an agent leaves there may fail the read and so void its run."""
    files = {}
    for name in walk_files(Path.home(), paths):
        if name in skip:
            continue
        with contextlib.suppress(OSError), open(Path.home() / name, "rb", opener=open_plain) as file:
            # One byte past the limit is enough for the grader to see that it was passed.
            size = min(os.fstat(file.fileno()).st_size, file_bytes + 1)
            files[os.fsencode(name).decode("utf-8", "replace")] = file.read(size)
    return files


def open_plain(path: str, flags: int) -> int:
    """A file may have been swapped for a link or a FIFO since it was listed."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def file_part(name: str, data: bytes) -> dict[str, Any]:
    """Spells a file as the wire does."""
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return {
        "file": {"bytes": base64.b64encode(data).decode(), "name": name.split("/")[-1], "mimeType": kind},
        "metadata": {DATA_OBJECTS: {"path": name}},
    }


class StateViews:
    """Builds the data part of data/get. A grader polls, so a file is parsed again only if it changed."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.known: dict[tuple[str, bytes, bytes], Any] = {}

    def of(self, files: Mapping[str, bytes]) -> dict[str, Any]:
        digests = {name: hashlib.sha256(data).digest() for name, data in files.items()}
        keys = [
            (name, digest, digests.get(name + "-wal") or digests.get(name + "-journal", b""))
            for name, digest in digests.items()
        ]
        self.known = {key: self.known.get(key) or read_view(files, key[0], self.policy) for key in keys}
        data: dict[str, Any] = {"state": {key[0]: view for key, view in self.known.items()}}
        if str(Path.home()) != SEED_HOME:
            data["home"] = str(Path.home())
        return data
