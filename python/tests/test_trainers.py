"""The trainers' tools that are too heavy for `make test`. `make trainers` runs this."""

import asyncio
import re
import shutil
import socket
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import uvicorn
from agent_env.openenv import build_app
from gymnasium.vector import AsyncVectorEnv
from memo import BUNDLE, solution, tool_calls
from rea_env import DesktopEnv
from rea_env.server import Server

MANUAL = Path(__file__).parents[2] / "docs" / "training.md"


def scripted(time: str) -> Callable[[Any], Any]:
    calls = [*tool_calls(time), ("end_turn", {"response": "Done."})]
    return lambda _: calls.pop(0)


class Trainers(unittest.TestCase):
    def openenv_server(self) -> str:
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(build_app(Path(BUNDLE)), log_level="warning"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(setattr, server, "should_exit", True)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    def test_the_manuals_code_spreads_episodes_over_two_openenv_servers(self) -> None:
        (code,) = re.findall(r"```python\n(import asyncio\n.*?)```", MANUAL.read_text(), re.DOTALL)
        manual: dict[str, Any] = {}
        exec(code, manual)
        urls, policies = (
            [self.openenv_server(), self.openenv_server()],
            [scripted("2:30 PM"), scripted("3:30 PM")],
        )
        self.assertEqual(asyncio.run(manual["rewards"](urls, policies)), [1, 0])

    def test_a_vector_environment_spreads_episodes_over_two_pools(self) -> None:
        servers = [Server(BUNDLE, "--pool", "1") for _ in range(2)]
        envs = AsyncVectorEnv([partial(DesktopEnv, server.addresses["url"]) for server in servers])
        self.addCleanup(envs.close)
        envs.reset()
        for actions in zip(solution("2:30 PM"), solution("3:30 PM"), strict=True):
            envs.step(actions)
        self.assertEqual(list(envs.step([{"action": "finish"}] * 2)[1]), [1, 0])

    def test_datasets_loads_a_trajectory_that_earns_its_reward_again(self) -> None:
        work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        bundle, dataset = shutil.copytree(BUNDLE, work / "bundle"), work / "dataset"
        subprocess.run(["rea", "vary", bundle, "--count", "1"], check=True)
        subprocess.run(["rea", "publish", bundle, dataset], check=True)
        row = datasets.load_dataset(str(dataset), "trajectories", split="train", cache_dir=work / "cache")[-1]
        screens = [str(dataset / step["screenshot"]) for step in row["steps"]]
        pictures = datasets.Dataset.from_dict({"screen": screens}).cast_column("screen", datasets.Image())
        self.assertEqual({each["screen"].size for each in pictures}, {(1280, 800)})
        with DesktopEnv(bundle, row["task"], pool=1) as env:
            self.assertEqual(env.reset()[0]["prompt"], row["prompt"])
            for step in row["steps"]:
                self.assertNotIn("error", env.step(step["action"])[4])
            self.assertEqual(
                (env.step({"action": "finish", "reply": row["reply"]})[1], row["reward"]), (1, 1)
            )
