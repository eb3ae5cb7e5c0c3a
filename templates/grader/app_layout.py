"""Folders, links and modes, which a copy of plain files does not carry."""

import contextlib
import json
import os
import stat
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from .app_home import first_odd, walk_entries
from .wire import SEED_HOME


def owned_layout(paths: Collection[str]) -> bytes:
    """Lists the folders, the links and each unusual mode, spelled for the seed's home."""
    folders, links, modes = [], {}, {}
    for name, mode in walk_entries(Path.home(), paths):
        if stat.S_ISLNK(mode):
            with contextlib.suppress(OSError):
                links[name] = moved_target(os.readlink(Path.home() / name), str(Path.home()), SEED_HOME)
        elif mode & 0o777 != (0o755 if stat.S_ISDIR(mode) else 0o644):
            modes[name] = f"{mode & 0o777:03o}"
        if stat.S_ISDIR(mode):
            folders.append(name)
    return json.dumps({"folders": folders, "links": links, "modes": modes}, indent=2).encode()


def moved_target(target: str, old: str, new: str) -> str:
    return new + target.removeprefix(old) if f"{target}/".startswith(f"{old}/") else target


def lay_out(layout: Mapping[str, Any], paths: Collection[str]) -> None:
    """Makes the folders and links under the paths, and sets the modes. No link is followed."""
    home = Path.home()

    def is_ours(name: str, odd_itself: bool = False) -> bool:
        owned = ".." not in name.split("/") and any(map(Path(name).is_relative_to, paths))
        return owned and first_odd(home, name) in (None, home / name if odd_itself else None)

    for name in filter(is_ours, layout.get("folders", ())):
        (home / name).mkdir(parents=True, exist_ok=True)
    for name, target in layout.get("links", {}).items():
        if is_ours(name, odd_itself=True):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).unlink(missing_ok=True)
            (home / name).symlink_to(moved_target(target, SEED_HOME, str(home)))
    # What is in a folder comes first, since the folder's mode may close it.
    for name, mode in sorted(layout.get("modes", {}).items(), reverse=True):
        if is_ours(name) and (home / name).exists():
            (home / name).chmod(int(mode, 8))
