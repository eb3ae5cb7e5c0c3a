"""A test double for what a bundle's module imports and the installed agentenv lacks.

It is written from the description of release 0.9.1431 in docs/agentenv.md, and is as strict as that
description. It installs and launches nothing. What it stands on is real: the protocol's server, hooks
and wire types.
"""

import asyncio
import base64
import shutil
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import agentenv_protocol.computer
from agentenv_protocol import AgentEnvEnvironment
from agentenv_protocol.transfers import RelativePath
from agentenv_protocol.types import FilePart, uploaded_object_path
from pydantic import BaseModel, ConfigDict, Field

INITIAL = Path(".agentenv/initial")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Packages(Strict):
    apt: list[str] = Field(min_length=1)


class AptSource(Strict):
    apt: str = Field(pattern="^https?://")
    suite: str
    components: list[str] = []
    key: RelativePath


class Download(Strict):
    url: str
    sha256: str = Field(pattern="^[0-9a-f]{64}$")
    to: RelativePath


class RunScript(Strict):
    script: RelativePath


class Ready(Strict):
    window: Literal[True]
    timeout_s: int = 60


class Launch(Strict):
    at: Literal["boot", "demand"]
    command: list[str] = Field(min_length=1)
    window: dict[Literal["class", "instance", "title"], str] = Field(min_length=1)
    ready: Ready


class Linux(Strict):
    packages: Packages | None = None
    sources: list[AptSource] = []
    downloads: list[Download] = []
    run: list[RunScript] = []
    launch: Launch
    paths: list[RelativePath]
    skill: str


class ComputerAppEnvironment(AgentEnvEnvironment):  # type: ignore[misc]
    supports: list[Any]
    linux: Linux

    def __init__(self) -> None:
        self.paths = self.linux.paths


def computer_app(*, supports: list[Any]) -> Callable[[Any], Any]:
    def declare(cls: Any) -> Any:
        cls.supports = supports
        return cls

    return declare


def linux(**fields: Any) -> Callable[[Any], Any]:
    declared = Linux(**fields)
    for path in declared.paths:
        if any(path.startswith(other + "/") for other in declared.paths):
            raise ValueError(f"{path} is inside another path")

    def declare(cls: Any) -> Any:
        cls.linux = declared
        return cls

    return declare


def copy(paths: list[str], source: Path, target: Path) -> None:
    for path in paths:
        if (source / path).is_dir():
            shutil.copytree(source / path, target / path, copy_function=shutil.copyfile)
        elif (source / path).exists():
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / path, target / path)


def keep_initial(paths: list[str]) -> None:
    if not INITIAL.exists():
        INITIAL.mkdir(parents=True)
        copy(paths, Path.home(), INITIAL)


async def add(parts: list[Any], paths: list[str]) -> None:
    for part in parts:
        name = uploaded_object_path(part) if isinstance(part, FilePart) else None
        if name is None or not any(Path(name).is_relative_to(path) for path in paths):
            raise ValueError(f"{name} is not a file under {paths}")
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).write_bytes(base64.b64decode(part.file.bytes))


async def get(paths: list[str], write_namespace: Any) -> list[Any]:
    raise NotImplementedError("the double has no object store to upload to")


async def reset(paths: list[str]) -> None:
    for path in paths:
        if (Path.home() / path).is_dir():
            shutil.rmtree(Path.home() / path)
        (Path.home() / path).unlink(missing_ok=True)
    copy(paths, INITIAL, Path.home())


def install_protocol() -> None:
    """Adds what an app module imports."""
    assert not hasattr(agentenv_protocol.computer, "computer_app"), "this release has it: drop the double"
    installs = (AptSource, Download, Packages, RunScript)
    for each in (*installs, ComputerAppEnvironment, Launch, Ready, computer_app, linux):
        setattr(agentenv_protocol.computer, each.__name__, each)
    app_data = types.ModuleType("agentenv_protocol.computer.app_data")
    vars(app_data).update(
        INITIAL=INITIAL, keep_initial=keep_initial, add=add, get=get, reset=reset, in_thread=asyncio.to_thread
    )
    sys.modules[app_data.__name__] = app_data
