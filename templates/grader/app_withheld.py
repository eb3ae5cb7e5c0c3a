"""Files that are kept out of the bundle, and arrive in environment variables."""

import base64
import os
from collections.abc import Mapping
from pathlib import Path


def plant_withheld(variables: Mapping[str, str]) -> None:
    """Writes each file whose variable is set, for its owner's eyes only."""
    for name, variable in variables.items():
        if variable not in os.environ:
            continue
        target = Path.home() / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        target.touch(mode=0o600)
        target.write_bytes(base64.b64decode(os.environ[variable]))
