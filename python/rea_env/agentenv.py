"""The agentenv plugin: a bundle's `computer_app` runs in `rea serve`, with no Docker.

agentenv prefers its own types to a plugin's, so a release that has `computer_app` uses none of this.
"""

import asyncio
import os
import shlex
import uuid
from typing import Any, ClassVar

from agent_env.entity.refs import EntityRef
from agent_env.env.env import DeployedSandboxEnv, Env
from agent_env.providers.sandbox_providers.sandbox_provider import SandboxProvider
from agent_env.task_step.task_step import TaskStep
from agentenv_protocol import client  # type: ignore[import-untyped]
from agentenv_protocol.types import WELL_KNOWN_PATH  # type: ignore[import-untyped]

from rea_env.server import Server

# The computers that this process has deployed, by their sandbox's id.
SERVERS: dict[str, Server] = {}


class ComputerApp(Env):
    """A bundle's application, as it is installed on this machine."""

    type = "computer_app"
    description = "A desktop application in rea's local computer"

    def __init__(
        self, id: str, version: int | None, bundle: str, metadata: dict[str, Any] | None = None
    ) -> None:
        super().__init__(id, version, metadata)
        self.bundle = bundle

    @classmethod
    def accept_toml(cls, data: dict[str, Any], ctx: Any) -> dict[str, Any]:
        # Only this hook is told where the env lies. What it adds to the toml reaches from_dict.
        data["bundle"] = str(ctx.dir.resolve().parents[1])
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "ComputerApp":
        return cls(data["id"], data.get("version"), data["bundle"], data.get("metadata"))

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "bundle": self.bundle}

    async def deploy(self, **_: Any) -> DeployedSandboxEnv:
        flags = shlex.split(os.environ.get("REA_SERVE_FLAGS", ""))
        server = await asyncio.to_thread(Server, self.bundle, *flags)
        url, sandbox_id = server.addresses["url"], uuid.uuid4().hex
        deployed = DeployedSandboxEnv(
            env_id=self.id,
            env_version=self.version or 0,
            environment_card_url=url + WELL_KNOWN_PATH,
            environment_card=await client.get_card(url),
            sandbox_id=sandbox_id,
            sandbox_type="rea",
        )
        SERVERS[sandbox_id] = server
        return deployed


class Provider(SandboxProvider):
    """Ends the computers that ComputerApp deploys."""

    async def create_sandbox(self, **_: Any) -> Any:
        raise NotImplementedError("the rea provider runs a bundle's computer_app, and no container image")

    async def terminate_sandbox(self, sandbox_id: str) -> None:
        if server := SERVERS.pop(sandbox_id, None):
            await asyncio.to_thread(server.close)


class Recording(TaskStep):
    """A bundle's tasks name two steps that film the agent. Here they film nothing: `rea measure` does."""

    fields: ClassVar[tuple[str, ...]] = ("env_id", "name")
    given: dict[str, Any]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Recording":
        step = cls(**cls._base_from_dict(data))
        step.given = {key: data[key] for key in cls.fields if key in data}
        return step

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), **self.given}

    async def execute(self, context: Any) -> Any:
        return context


class StartRecording(Recording):
    type = "start_computer_recording"
    entity_refs = (EntityRef.env("env_id"),)


class EndRecording(Recording):
    type = "end_computer_recording"
    entity_refs = ()
