"""Puts the rea program into the wheel, from which pip installs it beside the environment's python."""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}


class CarryProgram(BuildHookInterface):
    """Takes the program that REA_BINARY names, or builds it. Without Go or the checkout, it adds nothing."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        program = os.environ.get("REA_BINARY")
        build = Path(self.root).parent / "scripts" / "build"
        can_build = platform.system() == "Linux" and build.exists() and shutil.which("go")
        if not program and can_build and version != "editable":
            program = str(Path(self.scratch.name, "rea"))
            subprocess.run([build, program], check=True)
        if program:
            # A static program needs no C library, so it suits every Linux.
            machine = MACHINES.get(os.environ.get("GOARCH", ""), platform.machine())
            build_data["tag"] = f"py3-none-manylinux_2_17_{machine}.musllinux_1_1_{machine}"
            build_data["shared_scripts"][program] = "rea"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
