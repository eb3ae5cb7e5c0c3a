"""A pool's episodes as a Gymnasium environment."""

import base64
import contextlib
import io
import os
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from PIL import Image

from rea_env.client import Client
from rea_env.errors import PoolError, ReaError
from rea_env.server import Server, find_rea
from rea_env.spaces import HEIGHT, WIDTH, Actions, Prompts

ENV_ID = "rea/Desktop-v0"

Observation = dict[str, Any]
Step = tuple[Observation, float, bool, bool, dict[str, Any]]


class DesktopEnv(gymnasium.Env[Observation, Any]):
    """A desktop application, with a task to do in it.

    An observation has the `screenshot`, as an RGB array, and the `prompt`. An action is what Anthropic's
    or OpenAI's computer tool emits, and `{"action": "finish", "reply": ...}` ends the episode. The reward
    comes with the last step. A bad action changes nothing, and `info["error"]` tells the model why.

    Args:
        bundle_or_url: A bundle's folder, for a pool of this environment's own, or a running pool's URL.
        task: A task's id or name. With None, each reset draws one, unless its options name a `task`.
        max_steps: After this many steps, bad ones too, the episode is graded and truncated.
        pool: How many computers a pool of its own has. With 2, one is reset while the other is in use.
        token: The pool's control token. The default is AGENTENV_CONTROL_TOKEN.
        patience: How many seconds a reset waits for a computer of a full pool.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}

    def __init__(
        self,
        bundle_or_url: str | os.PathLike[str],
        task: str | None = None,
        *,
        max_steps: int | None = None,
        pool: int = 2,
        token: str | None = None,
        patience: float = 600,
        render_mode: str | None = None,
    ) -> None:
        source = os.fspath(bundle_or_url)
        self._client = Client(source, token) if source.startswith(("http://", "https://")) else None
        if self._client is None:
            find_rea()
            source = os.path.abspath(source)
            if not os.path.isdir(source):
                raise ReaError(
                    f"{bundle_or_url} is neither a bundle's folder nor a URL that begins with http://"
                )
        self._source, self._pool, self._patience = source, pool, patience
        self.task, self.max_steps, self.render_mode = task, max_steps, render_mode
        self._server: Server | None = None
        self._tasks: list[str] = []
        self._episode: str | None = None
        self._steps = 0
        self._prompt = ""
        self._screen: np.ndarray[Any, Any] = np.zeros((HEIGHT, WIDTH, 3), np.uint8)

        screens = gymnasium.spaces.Box(0, 255, self._screen.shape, np.uint8)
        self.observation_space = gymnasium.spaces.Dict({"screenshot": screens, "prompt": Prompts()})
        self.action_space = Actions()
        # A caret blinks and a clock ticks, so the same seed need not give the same pixels.
        settings = {"bundle_or_url": source, "task": task, "max_steps": max_steps, "pool": pool}
        self.spec = EnvSpec(ENV_ID, "rea_env:DesktopEnv", nondeterministic=True, kwargs=settings)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._abandon()
        task = (options or {}).get("task") or self.task or str(self.np_random.choice(self.tasks()))
        request = {"task": task, "max_steps": self.max_steps}
        begun = self._connect().call("POST", "/episodes", request, self._patience)
        self._episode, self._steps, self._prompt = f"/episodes/{begun['id']}", 0, begun["prompt"]
        self._screen = decode(begun["screenshot"])
        return self._observe(), {"task": begun["task"], "mcp_url": begun["mcp_url"]}

    def step(self, action: Any) -> Step:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("there is no episode under way; call reset")
        if isinstance(action, Mapping) and action.get("action") == "finish":
            return self._finish(action.get("reply"), {}, truncated=False)
        try:
            info = self._connect().call("POST", f"{self._episode}/step", {"action": action})
            self._screen = decode(info.pop("screenshot"))
        except PoolError as refusal:
            if refusal.code not in ("invalid_request", "out_of_steps"):
                raise
            info = {"error": str(refusal), "truncated": refusal.code == "out_of_steps"}
        self._steps += 1
        if info.pop("truncated") or self._steps == self.max_steps:
            return self._finish(None, info, truncated=True)
        return self._observe(), 0.0, False, False, info

    def tasks(self) -> list[str]:
        """Returns the ids of the pool's tasks."""
        if not self._tasks:
            self._tasks = [task["id"] for task in self._connect().call("GET", "/tasks")["tasks"]]
        return list(self._tasks)

    def render(self) -> Any:
        return self._screen.copy() if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        if self._server is None:
            self._abandon()
        else:
            self._server.close()
            self._server = self._client = self._episode = None

    def _connect(self) -> Client:
        # Not before it is needed: a vector environment makes one only to read its spaces.
        if self._client is None:
            self._server = Server(self._source, "--pool", str(self._pool), "--expire", "1000h")
            self._client = Client(self._server.addresses["url"])
        return self._client

    def _observe(self) -> Observation:
        return {"screenshot": self._screen.copy(), "prompt": self._prompt}

    def _finish(self, reply: str | None, info: dict[str, Any], *, truncated: bool) -> Step:
        grade = self._connect().call("POST", f"{self._episode}/finish", {"reply": reply})
        self._episode = None
        return self._observe(), float(grade.pop("reward")), not truncated, truncated, info | grade

    def _abandon(self) -> None:
        episode, self._episode = self._episode, None
        if episode is not None:
            with contextlib.suppress(ReaError):  # It has expired, or its computer or its pool has gone.
                self._connect().call("DELETE", episode)


def decode(screenshot: str) -> np.ndarray[Any, Any]:
    """Returns a screenshot's pixels. A zoom may have another shape, and gets a black margin."""
    screen = Image.new("RGB", (WIDTH, HEIGHT))
    screen.paste(Image.open(io.BytesIO(base64.b64decode(screenshot))))
    return np.asarray(screen)
