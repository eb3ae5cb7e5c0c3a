# mypy: disable-error-code="import-untyped"
"""Uses a served terminal bundle through the real MCP and agentenv clients: clients.py URL VERIFY_PY."""

import asyncio
import base64
import runpy
import sys
from typing import Any

from agentenv_protocol import client
from agentenv_protocol.types import EnvironmentCard, FilePart, TextPart
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

OBJECTS = "urn:agentenv:data-objects/v1"
LIST = "notes/todo.txt"

CALLS: dict[str, dict[str, Any]] = {
    "screenshot": {"format": "jpeg", "quality": 50},
    "click": {"x": 640, "y": 400, "count": 2, "modifiers": ["Shift"], "screenshot": True},
    "drag": {"path": [[600, 400], [620, 410]], "duration_ms": 10},
    "scroll": {"direction": "up", "x": 500, "y": 500, "space": "norm"},
    "type": {"text": "# é"},
    "key": {"keys": ["Control", "u"], "repeat": 2},
    "wait": {"ms": 1, "screenshot": True},
    "pointer_move": {"x": 640, "y": 400},
    "pointer_down": {},
    "pointer_up": {},
    "pointer_position": {},
    "pointer_list": {},
    "keyboard_down": {"keys": ["Shift"]},
    "keyboard_up": {"keys": ["Shift"]},
}


def file_part(path: str, data: bytes) -> Any:
    return FilePart(file={"bytes": base64.b64encode(data).decode()}, metadata={OBJECTS: {"path": path}})


async def use_every_tool(url: str, card: dict[str, Any]) -> None:
    async with (
        streamable_http_client(url + client.mcp_path(card)) as streams,
        ClientSession(*streams[:2]) as session,
    ):
        await session.initialize()
        listed = {tool.name for tool in (await session.list_tools()).tools}
        assert listed == {f"computer_{name}" for name in CALLS}, listed
        for name, arguments in CALLS.items():
            assert client.find_tool(card, f"computer_{name}")
            # The client checks each answer against the tool's output schema.
            result = await session.call_tool(f"computer_{name}", arguments)
            assert not result.isError, (name, result.content)
            has_image = any(block.type == "image" for block in result.content)
            assert has_image == (name == "screenshot" or "screenshot" in arguments), name


async def use_the_data(url: str, base: str, verify: Any) -> None:
    async def results() -> list[bool]:
        return [row["result"] for row in await verify(url + "/mcp", url)]

    *files, data = (await client.get_data(base)).parts
    assert [part.metadata[OBJECTS]["path"] for part in files] == [".config/dconf/user", LIST]
    assert data.data["state"][LIST]["view"]["lines"] == ["buy milk"]
    assert await results() == [False, True, False]

    await client.add_data(base, [file_part(LIST, b"buy milk\ncall Ana\n")])
    for refused in file_part("../outside", b""), file_part("unowned", b""), TextPart(text="hi"):
        try:
            await client.add_data(base, [refused])
        except RuntimeError as error:
            assert "add_failed" in str(error)
        else:
            raise AssertionError(f"{refused} was added")
    assert await results() == [True, True, True]

    await client.reset_data(base)
    assert await results() == [False, True, False]


async def main(url: str, verifier: str) -> None:
    card = await client.get_card(url)
    EnvironmentCard.model_validate(card)
    await use_every_tool(url, card)
    base = url + client.find_child(card, "notes")["url"].removesuffix("/agentenv")
    await use_the_data(url, base, runpy.run_path(verifier)["verify"])


asyncio.run(main(*sys.argv[1:]))
