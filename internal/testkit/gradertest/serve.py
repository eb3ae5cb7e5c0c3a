"""Calls functions of the grader for Go tests: one JSON request a line, one reply a line."""

import base64
import importlib
import json
import pkgutil
import sys
import traceback
from typing import Any

import grader
from grader.content_path import Glob
from grader.limits import Policy


def call_back(argument: Any) -> Any:
    print(json.dumps({"callback": argument}), flush=True)
    return json.loads(sys.stdin.buffer.readline())


def revive(fields: dict[str, Any]) -> Any:
    if "$bytes" in fields:
        return base64.b64decode(fields["$bytes"] or "")
    if "$policy" in fields:
        return Policy(**fields["$policy"])
    return call_back if "$callback" in fields else fields


def plain(value: Any) -> Any:
    if isinstance(value, Glob):
        return vars(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes) else list(value)


def answer(line: bytes) -> str:
    try:
        request = json.loads(line, object_hook=revive)
        module, name = request["function"].split(".")
        function = getattr(importlib.import_module("grader." + module), name)
        return json.dumps({"result": function(*request["arguments"])}, default=plain, allow_nan=False)
    except Exception:
        return json.dumps({"raised": traceback.format_exc()})


# Some kinds of check register themselves when their module is imported.
for found in pkgutil.iter_modules(grader.__path__):
    importlib.import_module("grader." + found.name)
for request_line in sys.stdin.buffer:
    print(answer(request_line), flush=True)
