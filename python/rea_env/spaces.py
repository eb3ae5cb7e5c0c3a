"""The two spaces that Gymnasium lacks: any text, and a tool's call."""

import multiprocessing
from collections.abc import Mapping, Sequence
from typing import Any

from gymnasium import Space
from gymnasium.vector import utils

WIDTH, HEIGHT = 1280, 800

# The room for one prompt in the memory that a vector environment shares with its workers.
PROMPT_BYTES = 1 << 16


class Prompts(Space[str]):
    """Any text. Gymnasium's own Text needs a list of the characters that may occur."""

    def sample(self, mask: None = None, probability: None = None) -> str:
        return f"Do task {self.np_random.integers(1000)}."

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prompts)


class Actions(Space[Any]):
    """What Anthropic's or OpenAI's computer tool emits. A sample is a random click, key or word."""

    def sample(self, mask: None = None, probability: None = None) -> dict[str, Any]:
        point = [int(self.np_random.integers(WIDTH)), int(self.np_random.integers(HEIGHT))]
        choices: list[dict[str, Any]] = [
            {"action": "left_click", "coordinate": point},
            {
                "action": "key",
                "text": str(self.np_random.choice(["Tab", "Return", "Escape", "Down", "ctrl+s"])),
            },
            {"action": "type", "text": str(self.np_random.choice(["yes", "no", "42"]))},
        ]
        return choices[self.np_random.integers(len(choices))]

    def contains(self, x: Any) -> bool:
        if isinstance(x, list):
            return all(self.contains(each) for each in x)
        return hasattr(x, "model_dump") or isinstance(x, Mapping) and ("action" in x or "type" in x)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Actions)


class SharedPrompts(Sequence[str]):
    """The prompts as the workers last wrote them. A vector environment hands out a deep copy: a tuple."""

    def __init__(self, buffers: list[Any]) -> None:
        self.buffers = buffers

    def __len__(self) -> int:
        return len(self.buffers)

    def __getitem__(self, index: Any) -> Any:
        return tuple(buffer.value.decode() for buffer in self.buffers)[index]

    def __deepcopy__(self, memo: object) -> Any:
        return self[:]


@utils.create_shared_memory.register(Prompts)
def create_prompts(space: Prompts, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    return [ctx.Array("c", PROMPT_BYTES) for _ in range(n)]


@utils.read_from_shared_memory.register(Prompts)
def read_prompts(space: Prompts, shared_memory: list[Any], n: int = 1) -> SharedPrompts:
    return SharedPrompts(shared_memory)


@utils.write_to_shared_memory.register(Prompts)
def write_prompt(space: Prompts, index: int, value: str, shared_memory: list[Any]) -> None:
    shared_memory[index].value = value.encode()
