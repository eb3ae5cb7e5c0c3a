"""DesktopEnv against the real rea, AbiWord, Gymnasium, and the types of the vendors' packages."""

import typing
import unittest
from typing import Any

import gymnasium
from anthropic.types import ComputerToolUseBlock
from gymnasium.utils.env_checker import check_env
from memo import BUNDLE, solution
from openai.types.responses.response_computer_tool_call import Action, ResponseComputerToolCall
from pydantic import TypeAdapter
from rea_env import DesktopEnv, ReaError
from rea_env.server import Server

FINISH = {"action": "finish", "reply": "Done."}
POINT = [300, 300]

ANTHROPIC: dict[str, dict[str, Any]] = {
    "screenshot": {},
    "cursor_position": {},
    "zoom": {"region": [0, 0, 100, 200]},
    "wait": {"duration": 0},
    "mouse_move": {"coordinate": POINT},
    "left_mouse_down": {},
    "left_mouse_up": {},
    "left_click": {"coordinate": [350, 300], "text": "shift"},
    "double_click": {"coordinate": POINT},
    "triple_click": {"coordinate": [350, 300]},
    "middle_click": {"coordinate": POINT},
    "left_click_drag": {"start_coordinate": [350, 300], "coordinate": POINT},
    "scroll": {"scroll_direction": "down", "scroll_amount": 2},
    "type": {"text": "é"},
    "hold_key": {"text": "shift", "duration": 0},
    "right_click": {"coordinate": POINT},
    "key": {"text": "Escape"},
}
OPENAI: dict[str, dict[str, Any]] = {
    "screenshot": {},
    "move": {"x": 300, "y": 300},
    "click": {"button": "wheel", "x": 350, "y": 300},
    "double_click": {"x": 300, "y": 300},
    "drag": {"path": [{"x": 350, "y": 300}, {"x": 300, "y": 300}]},
    "scroll": {"x": 300, "y": 300, "scroll_x": 0, "scroll_y": -240},
    "keypress": {"keys": ["CTRL", "A"]},
    "type": {"text": "é"},
    "wait": {},
}


def kinds(union: Any) -> int:
    """Counts the members of an annotated union."""
    return len(typing.get_args(typing.get_args(union)[0]))


class OnAPool(unittest.TestCase):
    server: Server
    url: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = Server(BUNDLE, "--pool", "2")
        cls.addClassCleanup(cls.server.close)
        cls.url = cls.server.addresses["url"]

    def env(self, **settings: Any) -> DesktopEnv:
        env = DesktopEnv(self.url, **settings)
        self.addCleanup(env.close)
        return env

    def test_gymnasium_accepts_it(self) -> None:
        check_env(self.env(), skip_render_check=True)

    def test_every_action_of_both_vendors_is_taken(self) -> None:
        self.assertEqual((len(ANTHROPIC), len(OPENAI)), (kinds(ComputerToolUseBlock), kinds(Action)))
        block = {"id": "1", "type": "tool_use", "toolset_name": "computer", "caller": {"type": "direct"}}
        call = {"id": "1", "call_id": "1", "type": "computer_call", "status": "completed"}
        actions: list[Any] = [
            TypeAdapter(ComputerToolUseBlock).validate_python({**block, "name": name, "input": given})
            for name, given in ANTHROPIC.items()
        ] + [
            ResponseComputerToolCall.model_validate(
                {**call, "pending_safety_checks": [], "action": {"type": name, **given}}
            )
            for name, given in OPENAI.items()
        ]
        env = self.env()
        env.reset()
        for action in actions:
            observation, _, _, _, info = env.step(action)
            self.assertTrue(info.get("application_running"), (action, info))
            self.assertIn(observation, env.observation_space)

    def test_a_bad_action_ends_nothing_and_the_last_step_is_graded(self) -> None:
        env = self.env(max_steps=len(solution()) + 1)
        observation, _ = env.reset()
        self.assertIn("2:30 PM", observation["prompt"])
        _, _, terminated, truncated, info = env.step({"action": "key", "text": "ctlr+s"})
        self.assertEqual((terminated, truncated), (False, False))
        self.assertIn('"ctlr" is not a key', info["error"])
        ends = [env.step(action)[1:4] for action in solution()]
        self.assertEqual(ends[-2:], [(0, False, False), (1, False, True)])

    def test_vector_environments(self) -> None:
        for mode in ("sync", "async"):
            with self.subTest(mode):
                envs = gymnasium.make_vec("rea/Desktop-v0", 2, mode, bundle_or_url=self.url)
                try:
                    observations, _ = envs.reset(seed=1)
                    self.assertEqual(observations["screenshot"].shape, (2, 800, 1280, 3))
                    self.assertIn("2:30 PM", observations["prompt"][1])
                    _, rewards, terminated, _, _ = envs.step([FINISH, {"type": "screenshot"}])
                    self.assertEqual((list(rewards), list(terminated)), ([0, 0], [True, False]))
                finally:
                    envs.close()


class OnAFolder(unittest.TestCase):
    def test_a_folder_that_is_no_bundle_says_so(self) -> None:
        with self.assertRaisesRegex(ReaError, "is not a bundle.*rea export"):
            DesktopEnv(f"{BUNDLE}/envs").reset()
