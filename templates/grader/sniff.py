"""The format of a file, and whatever had to be parsed to be sure of it."""

import re
from typing import Any, NamedTuple

from .jsonfile import parse_json
from .keyfile import parse_keyfile
from .limits import DEFAULT_POLICY, MAX_PARTS, CannotGrade, Policy
from .packed import is_zip
from .sqlitefile import is_sqlite
from .textfile import decode_text
from .xmltree import parse_xml

_JSON_NAME = re.compile(r"\.json(\.gz)?\Z", re.IGNORECASE)
_XML_NAME = re.compile(r"\.(xml|xbel|plist|svg|ui)(\.gz)?\Z", re.IGNORECASE)
_JSON_OPENING = re.compile(r"[ \t\r\n]*[{\[]")
_XML_OPENING = re.compile(r"[ \t\r\n]*<(\?xml|!DOCTYPE|[A-Za-z_:]|[^\x00-\x7f])")


class Sniffed(NamedTuple):
    """A format; for json, xml and keyfile, value is what that parser gave."""

    format: str
    text: str = ""
    value: Any = None


class FormatPastLimit(CannotGrade):
    """A limit, with the format that was being read."""

    def __init__(self, format_name: str, error: CannotGrade) -> None:
        self.format, self.args = format_name, error.args


def sniff_file(name: str, data: bytes, policy: Policy = DEFAULT_POLICY) -> Sniffed:
    """Sniff a file whose gzip layer, if any, is already off."""
    if is_sqlite(data):
        return Sniffed("sqlite")
    if data.startswith(b"GVariant\0"):
        return Sniffed("dconf")
    if is_zip(data):
        return Sniffed("zip")
    text = decode_text(data)
    return Sniffed("binary") if text is None else _sniff_text(name, text, policy)


def _sniff_text(name: str, text: str, policy: Policy) -> Sniffed:
    trying = "text"
    try:
        if text.count("\n") >= MAX_PARTS:
            raise CannotGrade(f"the text has {MAX_PARTS} lines or more")
        if _JSON_NAME.search(name) or _JSON_OPENING.match(text):
            trying = "json"
            if sniffed := _sniff_json(text, policy):
                return sniffed
        if _XML_NAME.search(name) or _XML_OPENING.match(text):
            trying = "xml"
            return Sniffed("xml", text, parse_xml(text))
        if groups := parse_keyfile(text):
            trying = "keyfile"
            _check_parsed_size(text, policy)
            return Sniffed("keyfile", text, groups)
    except CannotGrade as error:
        raise FormatPastLimit(trying, error) from None
    except ValueError:
        pass  # Ill-formed XML is text.
    return Sniffed("text", text)


def _sniff_json(text: str, policy: Policy) -> Sniffed | None:
    if len(text) > MAX_PARTS and sum(map(text.count, ",[{")) > MAX_PARTS:
        raise CannotGrade(f"the JSON has more than {MAX_PARTS} values")
    try:
        value = parse_json(text, policy)
    except ValueError:
        return None
    _check_parsed_size(text, policy)
    return Sniffed("json", text, value)


def _check_parsed_size(text: str, policy: Policy) -> None:
    if len(text.encode()) > policy.parsed_bytes:
        raise CannotGrade(f"the text is larger than {policy.parsed_bytes} bytes")


def estimate_parts(data: bytes) -> int:
    """Estimate, without parsing, how many values a view of the data may hold."""
    tags = data.count(b"<") - data.count(b"</") + data.count(b"=") // 2
    return max(data.count(b"\n"), tags, sum(map(data.count, b",[{")))
