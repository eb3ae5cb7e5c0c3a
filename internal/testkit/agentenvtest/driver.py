"""Puts one bundle through the installed agentenv packages: `driver.py BUNDLE`.

Each line of stdin is a JSON list, the name of a Driver method and its arguments. Each gets a line on
stdout with its "result" or its "error".
"""

import asyncio
import base64
import importlib.metadata
import importlib.util
import inspect
import json
import logging
import os
import socket
import sys
import threading
import time
from pathlib import Path
from typing import Any

import computer_app_double
import tomllib
import uvicorn
from agentenv_protocol import client
from agentenv_protocol.types import DATA_OBJECTS_EXTENSION_URI, WELL_KNOWN_PATH, EnvironmentCard, FilePart
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route


def load(file: Path) -> Any:
    """Imports a file as agentenv does, without putting it in sys.modules."""
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Driver:
    def __init__(self, bundle: Path) -> None:
        self.bundle = bundle
        (self.folder,) = (bundle / "envs").iterdir()
        os.environ["ENVIRONMENT_NAME"] = self.folder.name
        computer_app_double.install_protocol()
        self.config = tomllib.loads((self.folder / "env.toml").read_text())
        file, name = self.config["module"].split(":")
        self.environment = getattr(load(self.folder / file), name)

    def inspect(self) -> dict[str, Any]:
        """Returns what the framework makes of the bundle, with no computer."""
        from agent_env.bundle import parse_bundle

        parsed = parse_bundle(self.bundle)
        return {
            "framework": importlib.metadata.version("agentenv-framework"),
            "protocol": importlib.metadata.version("agentenv-framework-protocol"),
            "description": parsed.description,
            "entries": {f"{entry.kind.value}/{entry.name}": entry.type for entry in parsed.entries},
            "config": self.config,
            "dry_run": self.dry_run(),
            "declaration": self.environment.linux.model_dump() | {"supports": self.environment.supports},
        }

    def dry_run(self) -> dict[str, Any]:
        from agent_env.cli.run import run
        from click.testing import CliRunner

        ran = CliRunner().invoke(run, [str(self.bundle), "--task", "smoke", "--dry-run"])
        return {"code": ran.exit_code, "output": ran.output + str(ran.exception or "")}

    def serve(self) -> str:
        """Starts the module as a computer's server does, under a card such as a computer has."""
        name, app = self.folder.name, self.environment()
        routes = app.create_app().streamable_http_app()
        child = app.mounted_card().model_copy(update={"url": f"/svc/{name}/agentenv"})
        card = EnvironmentCard(name=f"{name}-driver", children_environments=[child]).model_dump(mode="json")
        computer = Starlette(
            routes=[Route(WELL_KNOWN_PATH, lambda _: JSONResponse(card)), Mount(f"/svc/{name}", routes)]
        )
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.data_url = f"{self.url}/svc/{name}"
        self.server = uvicorn.Server(uvicorn.Config(computer, log_level="warning"))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()
        while not self.server.started and self.thread.is_alive():
            time.sleep(0.01)
        return self.url

    def attach(self, url: str) -> None:
        """Grades a computer that is already served, in place of the module."""
        self.url = url

    def stop(self) -> None:
        self.server.should_exit = True
        self.thread.join()

    async def get(self) -> dict[str, Any]:
        *files, data = (await client.get_data(self.data_url)).parts
        named = {part.metadata[DATA_OBJECTS_EXTENSION_URI]["path"]: part.file.bytes for part in files}
        return {"files": named, "state": data.data["state"]}

    async def add(self, files: dict[str, str]) -> None:
        parts = [
            FilePart(file={"bytes": data}, metadata={DATA_OBJECTS_EXTENSION_URI: {"path": name}})
            for name, data in files.items()
        ]
        await client.add_data(self.data_url, parts)

    async def reset(self) -> None:
        await client.reset_data(self.data_url)

    def verifier(self, task: str) -> Path:
        return self.bundle / "artifacts" / f"{task}-check" / "verify.py"

    def step(self, task: str, id: str) -> Any:
        """Builds a step of the task with the framework's own class."""
        from agent_env.task_step.registry import get_task_step_registry

        steps = json.loads((self.bundle / "tasks" / f"{task}.json").read_text())
        (step,) = (step for step in steps if step["id"] == id)
        return get_task_step_registry()[step["type"]].from_dict({**step, "version": 1, "depends_on": None})

    def prompts(self, task: str) -> list[str]:
        return [self.step(task, "task").prompt, load(self.verifier(task)).PROMPT]

    async def run_step(self, task: str, reply: str | None = None) -> Any:
        """Has the framework's verifier step load, run and score verify.py."""
        from agent_env.artifact import FileArtifact
        from agent_env.env.env import DeployedEnv
        from agent_env.task_step.context import PromptResponse, TaskStepContext

        step = self.step(task, "check")
        FileArtifact.put(id=step.file_artifact_id, description=task, file_path=str(self.verifier(task)))
        deployed = DeployedEnv(env_id=step.env_id, env_version=1, mcp_url=f"{self.url}/mcp")
        responses = [] if reply is None else [PromptResponse(prompt_id="task", response=reply)]
        context = await step.execute(TaskStepContext(deployed_envs=[deployed], prompt_responses=responses))
        return context.metadata["verifications"][task]

    async def verify(self, task: str, hold: float, limit: float, saves: list[dict[str, str]]) -> Any:
        """Runs verify.py under another settle rule. After each read, the next of saves lands in the home."""
        from agent_env.task_step.task_steps.verifiers.scoring import aggregate_score

        module = load(self.verifier(task))
        read_once = module.read_once

        async def read_then_save(url: str) -> Any:
            reading = await read_once(url)
            for name, data in (saves.pop(0) if saves else {}).items():
                (Path.home() / name).write_bytes(base64.b64decode(data))
            return reading

        vars(module).update(
            HOLD_SECONDS=hold, LIMIT_SECONDS=limit, POLL_SECONDS=0.01, read_once=read_then_save
        )
        rows = await module.verify(f"{self.url}/mcp", env_url=self.url)
        return {"results": rows, "score": aggregate_score(rows, self.step(task, "check").score_aggregator)}


def main() -> None:
    logging.disable(logging.INFO)
    replies, sys.stdout = sys.stdout, sys.stderr
    driver = Driver(Path(sys.argv[1]))
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            result = getattr(driver, method)(*arguments)
            reply = {"result": asyncio.run(result) if inspect.iscoroutine(result) else result}
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
