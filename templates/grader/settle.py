"""Reads the application's files once it has finished saving."""

import asyncio
import base64
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import httpx
from agentenv_protocol import client  # type: ignore[import-untyped, import-not-found, unused-ignore]

from .wire import CONTENT_PATH, DATA_OBJECTS, SEED_HOME

POLL_SECONDS = 0.5
# agentenv gives a data call this long, and a reader may need it.
READ_SECONDS = 300
# Among the files that are kept for `rea measure`, this one holds the agent's last message.
KEPT_REPLY = ".rea/reply.txt"


class Reading(NamedTuple):
    files: dict[str, bytes]
    home: str
    readers: dict[str, Any]
    settled: bool = False
    read_cut: bool = False


async def find_application(name: str, mcp_url: str, env_url: str | None) -> str:
    """Returns the base URL of the application's data. The computer's own leaves the owned paths out."""
    root = (env_url or mcp_url.rstrip("/").removesuffix("/mcp")).rstrip("/")
    card = await client.get_card(root)
    application = client.find_child(card, name) or (card if card.get("name") == name else None)
    if application is None:
        raise RuntimeError(f"the computer at {root} has no application {name!r}")
    return root + str(application["url"]).removesuffix("/agentenv")


async def post(base_url: str, path: str, body: Mapping[str, Any]) -> Any:
    """Calls the application. Some releases of agentenv's client send a token of their own, and some none."""
    if token := os.environ.get("AGENTENV_CONTROL_TOKEN"):
        async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}) as http:
            response = await http.post(base_url + path, json=body, timeout=READ_SECONDS)
        return response.raise_for_status().json()
    card = {"capabilities": {"extensions": [{"uri": path, "params": {"endpoint": path}}]}}
    return await client.invoke_extension(base_url, card, path, dict(body), timeout=READ_SECONDS)


def ask_computer(base_url: str, request: Mapping[str, Any]) -> Any:
    """Has the computer's rea read content. Grading calls this from a thread of its own."""
    return asyncio.run(post(base_url, CONTENT_PATH, request))


async def read_once(base_url: str) -> Reading:
    reply = await post(base_url, "/agentenv", {"jsonrpc": "2.0", "id": 1, "method": "data/get", "params": {}})
    if "error" in reply:
        raise RuntimeError(f"data/get failed: {reply['error']}")
    files, data = {}, {}
    for part in reply["result"]["parts"]:
        if part["kind"] == "file":
            files[part["metadata"][DATA_OBJECTS]["path"]] = base64.b64decode(part["file"]["bytes"])
        elif part["kind"] == "data":
            data = part["data"]
    return Reading(files, data.get("home", SEED_HOME), data.get("readers", {}))


async def read_settled(base_url: str, hold_seconds: float, limit_seconds: float) -> Reading:
    """Reads until the files hold still, or else returns the last full read.

    A read that fails raises: an application that cannot be reached fails the run, not the agent.
    """
    deadline = time.monotonic() + limit_seconds
    last = await read_once(base_url)
    still_since = time.monotonic()
    while (remaining := deadline - time.monotonic() - POLL_SECONDS) > 0:
        await asyncio.sleep(POLL_SECONDS)
        began = time.monotonic()
        try:
            reading = await asyncio.wait_for(read_once(base_url), remaining)
        except asyncio.TimeoutError:
            return last._replace(read_cut=True)
        if reading.files != last.files:
            last, still_since = reading, time.monotonic()
        elif began - still_since >= hold_seconds:
            return last._replace(settled=True)
    return last


def keep_files(files: dict[str, bytes], reply: str) -> None:
    """Saves what was graded where `rea measure` asks for it, so that a run can be graded again."""
    if folder := os.environ.get("REA_KEEP_FILES"):
        root = Path(folder).resolve()
        root.mkdir(parents=True, exist_ok=True)
        for name, data in (files | ({KEPT_REPLY: reply.encode(errors="replace")} if reply else {})).items():
            if (target := (root / name).resolve()).is_relative_to(root):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(data)


def with_reading(rows: Any, reading: Reading) -> list[dict[str, Any]]:
    return [{**row, "settled": reading.settled, "read_cut": reading.read_cut} for row in rows]


def last_reply(run: Any, needed: bool) -> str:
    """The agent's last message in agentenv's record of the run. It raises if that is needed and was lost."""
    if run is None or (not needed and "conversation" in getattr(run, "unavailable", ())):
        return ""
    reply = run.turns[-1].reply if run.turns else None
    return str(reply.text or "") if reply else ""
