"""The task that these tests play: AbiWord's memo, exported to the folder that REA_TEST_BUNDLE names."""

import os
from typing import Any

BUNDLE = os.environ["REA_TEST_BUNDLE"]


def solution(time: str = "2:30 PM") -> list[dict[str, Any]]:
    """The edit, as Anthropic's tool emits it."""
    return [
        {"action": "key", "text": "ctrl+o"},
        {"action": "type", "text": "~/Documents/book-sale-memo.abw"},
        {"action": "key", "text": "Return"},
        {"action": "key", "text": "ctrl+Home"},
        {"action": "key", "text": "ctrl+Down", "repeat": 4},
        {"action": "key", "text": "Right", "repeat": 79},
        {"action": "key", "text": "shift+Right", "repeat": 8},
        {"action": "type", "text": time},
        {"action": "key", "text": "ctrl+s"},
    ]


def tool_calls(time: str = "2:30 PM") -> list[tuple[str, dict[str, Any]]]:
    """The same edit, for agentenv's screen tools."""
    names = {"ctrl": "Control", "Return": "Enter", "Down": "ArrowDown", "Right": "ArrowRight"}
    calls: list[tuple[str, dict[str, Any]]] = []
    for step in solution(time):
        if step["action"] == "type":
            calls.append(("computer_type", {"text": step["text"]}))
        else:
            keys = [names.get(key, key) for key in step["text"].split("+")]
            calls.append(("computer_key", {"keys": keys, "repeat": step.get("repeat", 1)}))
    return calls
