"""The routes of `rea serve --pool`."""

import json
import os
import time
import urllib.error
import urllib.request
from typing import Any

from rea_env.errors import PoolError, ReaError

# This is longer than any one request may take: a wait for a computer, and then its boot.
REQUEST_SECONDS = 900

# A pool is on this machine or beside it, where a proxy that is meant for the internet cannot reach.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Client:
    def __init__(self, url: str, token: str | None = None) -> None:
        self.url = url.rstrip("/")
        self.token = token or os.environ.get("AGENTENV_CONTROL_TOKEN")

    def call(self, method: str, path: str, body: Any = None, patience: float = 0) -> dict[str, Any]:
        """Makes a request. While the pool is full it asks again, for up to `patience` seconds."""
        data = None if body is None else json.dumps(body, default=plain).encode()
        request = urllib.request.Request(
            self.url + path, data, {"Content-Type": "application/json"}, method=method
        )
        if self.token:
            request.add_header("Authorization", f"Bearer {self.token}")
        deadline = time.monotonic() + patience
        while True:
            try:
                with OPENER.open(request, timeout=REQUEST_SECONDS) as response:
                    return dict(json.load(response))
            except urllib.error.HTTPError as refusal:
                with refusal:
                    if refusal.code != 503 or time.monotonic() > deadline:
                        raise self.error_of(refusal) from None
                    time.sleep(float(refusal.headers.get("Retry-After", 1)))
            except OSError as error:
                raise ReaError(f"cannot reach the pool at {self.url}: {error}") from error

    def error_of(self, refusal: urllib.error.HTTPError) -> PoolError:
        try:
            error = json.load(refusal)["error"]
            return PoolError(error["message"], error["code"])
        except (ValueError, LookupError, TypeError):
            return PoolError(f"{self.url} answers with {refusal.code}, and is not a `rea serve --pool`")


def plain(value: Any) -> Any:
    """Spells what the vendors' packages and NumPy hand out as JSON."""
    for method in ("model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"an action cannot hold a {type(value).__name__}")
