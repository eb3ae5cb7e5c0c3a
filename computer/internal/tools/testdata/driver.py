# mypy: disable-error-code="import-untyped"
# mypy: allow-subclassing-any
"""agentenv's real computer tools over a test double of a screen. It prints its port, then each operation."""

import socket
from typing import Any

import uvicorn
from agentenv_protocol.computer import ComputerDriverEnvironment, operations

SIZE = 64


def printing(name: str) -> Any:
    def operation(self: Any, *arguments: Any) -> None:
        print(name, *arguments, flush=True)

    return getattr(operations, name)(operation)


class ScreenDouble(ComputerDriverEnvironment):
    buttons = ("left", "right")
    max_click_count = 3
    max_drag_points = 50

    display = operations.display(lambda _: operations.Display(SIZE, SIZE))
    capture = operations.capture(lambda _: operations.Image(SIZE, SIZE, bytes(3 * SIZE * SIZE), "RGB"))
    pointer_position = operations.pointer_position(lambda _: (0, 0))
    click, drag, scroll = printing("click"), printing("drag"), printing("scroll")
    type_text, press = printing("type_text"), printing("press")
    key_down, key_up = printing("key_down"), printing("key_up")
    pointer_move = printing("pointer_move")
    pointer_down, pointer_up = printing("pointer_down"), printing("pointer_up")


listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
app = ScreenDouble().create_app().streamable_http_app()
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
