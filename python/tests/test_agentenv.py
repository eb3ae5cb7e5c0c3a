"""The plugin in the published agentenv, with no Docker."""

import asyncio
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from agent_env.bundle import prepare_bundle
from agent_env.env import registry
from agent_env.store.routing import namespace_routing
from agent_env.task import EpisodeSpec
from memo import BUNDLE, tool_calls
from rea_env.agentenv import SERVERS


async def play(task: Any, time: str) -> Any:
    episode = await EpisodeSpec.from_task(task).start()
    turn = await episode.next_turn()
    assert turn is not None
    async with turn.tools() as tools:
        for name, arguments in tool_calls(time):
            result = await tools.call(name, arguments)
            assert not result.isError, result.text
    await turn.end("Done.")
    return await episode.result()


class Plugin(unittest.TestCase):
    def test_the_smoke_task_runs(self) -> None:
        command = [str(Path(sys.executable).with_name("agent-env")), "run", BUNDLE, "--task", "smoke"]
        ran = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(ran.returncode, 0, ran.stdout + ran.stderr)

    def test_right_work_earns_1_and_wrong_work_0(self) -> None:
        async def both(task: Any) -> Any:
            return await asyncio.gather(play(task, "2:30 PM"), play(task, "3:30 PM"))

        with namespace_routing():
            ((_, task),) = prepare_bundle(BUNDLE, played=True).tasks
            self.assertEqual(asyncio.run(both(task)), [{"check": 1}, {"check": 0}])
        self.assertEqual(SERVERS, {})

    def test_it_stands_aside_for_a_release_with_its_own_computer_app(self) -> None:
        own = type("Own", (), {})
        with mock.patch.object(registry, "_builtin_registry", return_value={"computer_app": own}):
            self.assertIs(registry._build_registry()["computer_app"], own)
