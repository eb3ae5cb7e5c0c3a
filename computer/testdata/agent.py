"""Uses an agent's address through the Python MCP SDK: agent.py AGENT_URL."""

import asyncio
import re
import sys

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ImageContent, TextContent


async def main(url: str) -> None:
    async with streamable_http_client(url) as streams, ClientSession(*streams[:2]) as session:
        await session.initialize()
        seen = await session.call_tool("computer_screenshot", {})
        text, picture = seen.content
        assert isinstance(text, TextContent) and isinstance(picture, ImageContent), seen
        assert seen.structuredContent is None
        (frame,) = re.findall(r"\bf\d+", text.text)
        assert not (
            await session.call_tool("computer_click", {"x": 640, "y": 400, "frame_id": frame})
        ).isError
        assert (await session.call_tool("computer_click", {"x": 9000, "y": 0})).isError


asyncio.run(main(sys.argv[1]))
