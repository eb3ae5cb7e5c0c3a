"""JSON, within limits and without altering a number."""

import json
import re
from typing import Any, NoReturn

from .limits import DEFAULT_POLICY, CannotGrade, Policy

_JSON_LANDMARK = re.compile(r'\\.|["\[\]{}NI]', re.DOTALL)
_JSON_SURROGATE = re.compile(
    r"(\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})"
    r"|\\u[dD][89a-fA-F][0-9a-fA-F]{2}"
)


class InexactNumber(str):
    """A number that a double would alter, as it was written."""

    __slots__ = ()


def parse_json(text: str, policy: Policy = DEFAULT_POLICY) -> Any:
    """Return the value of the text.

    Raises ValueError or CannotGrade, for whichever fault the text reaches first.
    """
    # Half a surrogate pair could not be written out again.
    text = _JSON_SURROGATE.sub(lambda match: match[1] or r"\ufffd", text)
    sound = text
    try:
        return json.loads(
            text,
            parse_int=_json_integer,
            parse_float=_json_number,
            parse_constant=_refuse_constant,
        )
    except json.JSONDecodeError as error:
        sound = text[: error.pos]
        raise
    finally:
        if _json_nests_past(sound, policy.json_depth):
            raise CannotGrade(f"the JSON nests more than {policy.json_depth} deep")


def _json_nests_past(text: str, most: int) -> bool:
    if text.count("[") + text.count("{") <= most:
        return False
    depth, quoted = 0, False
    for match in _JSON_LANDMARK.finditer(text):
        mark = match[0]
        if mark == '"':
            quoted = not quoted
        elif not quoted:
            if mark in "NI":  # NaN or Infinity, where the parser stopped
                break
            depth += 1 if mark in "[{" else -1
            if depth > most:
                return True
    return False


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _significant_digits(number: str) -> str:
    return number.lower().partition("e")[0].replace(".", "").strip("-0")


def _json_number(written: str) -> float | InexactNumber:
    number = float(written)
    if _significant_digits(written) == _significant_digits(repr(number)):
        return number
    return InexactNumber(written)


def _json_integer(written: str) -> float | InexactNumber:
    number = _json_number(written)
    if isinstance(number, float) and abs(number) < 2**53:
        return int(number)
    return number


def json_is_exact(value: Any) -> bool:
    """Say whether a double holds every number in a value from parse_json."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending.extend(value.values())
        elif isinstance(value, list):
            pending.extend(value)
        elif isinstance(value, InexactNumber):
            return False
    return True
