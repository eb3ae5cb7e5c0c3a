"""Serialised GVariant values, printed as the dconf tool prints them.

Every function raises ValueError on bytes that are no such value.
"""

import re
import struct
from typing import NamedTuple

MAX_GVARIANT_TEXT = 8 << 20  # A byte may print as hundreds, so printing stops past this.
_GVARIANT_DEPTH = 128
_GVARIANT_LAYOUTS = dict(zip("bynqiuhxtd", "?BhHiIiqQd", strict=True))
_GVARIANT_KEYWORDS = {
    "y": "byte ",
    "n": "int16 ",
    "q": "uint16 ",
    "u": "uint32 ",
    "h": "handle ",
    "x": "int64 ",
    "t": "uint64 ",
    "o": "objectpath ",
    "g": "signature ",
}
_GVARIANT_ESCAPES = dict(zip("\\\a\b\f\n\r\t\v", "\\abfnrtv", strict=True))
# A fixed list, so that Go's and Python's Unicode versions need not agree.
_GVARIANT_ESCAPED = re.compile(
    r"[\\\x00-\x1f\x7f-\x9f\xad\u0600-\u0605\u061c\u06dd\u070f\u180e\u200b-\u200f"
    r"\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)


class _GType(NamedTuple):
    code: str
    align: int
    size: int = 0  # 0 unless every value has the same
    members: tuple["_GType", ...] = ()


def byte_span(data: bytes, start: int, end: int) -> bytes:
    """Return a slice that must lie inside the data."""
    if not 0 <= start <= end <= len(data):
        raise ValueError
    return data[start:end]


def _align_up(offset: int, align: int) -> int:
    return offset + -offset % align


def _leading_gtype(code: str, depth: int = 0) -> _GType:
    if not code or depth > _GVARIANT_DEPTH:
        raise ValueError
    kind = code[0]
    if kind in _GVARIANT_LAYOUTS:
        size = struct.calcsize("<" + _GVARIANT_LAYOUTS[kind])
        return _GType(kind, size, size)
    if kind in "sogv":
        return _GType(kind, 8 if kind == "v" else 1)
    if kind in "am":
        element = _leading_gtype(code[1:], depth + 1)
        return _GType(kind + element.code, element.align, 0, (element,))
    if kind not in "({":
        raise ValueError
    members, length, align, size = [], 1, 1, 0
    while not code.startswith(")" if kind == "(" else "}", length):
        member = _leading_gtype(code[length:], depth + 1)
        members.append(member)
        length, align = length + len(member.code), max(align, member.align)
        size = _align_up(size, member.align) + member.size
    if kind == "{" and (len(members) != 2 or members[0].code[0] in "vam({"):
        raise ValueError
    size = max(1, _align_up(size, align)) if all(m.size for m in members) else 0
    return _GType(code[: length + 1], align, size, tuple(members))


def _offset_width(data: bytes) -> int:
    return 1 if len(data) <= 0xFF else 2 if len(data) <= 0xFFFF else 4


def _split_garray(element: _GType, data: bytes) -> list[bytes]:
    if size := element.size:
        return [byte_span(data, at, at + size) for at in range(0, len(data), size)]
    width = _offset_width(data)
    body = byte_span(data, 0, int.from_bytes(data[-width:], "little"))
    if len(body) == len(data):
        raise ValueError
    parts, end = [], 0
    for at in range(len(body), len(data), width):
        start = _align_up(end, element.align)
        end = int.from_bytes(byte_span(data, at, at + width), "little")
        parts.append(byte_span(body, start, end))
    return parts


def _print_gmembers(t: _GType, data: bytes, annotate: bool, depth: int) -> list[str]:
    texts, width, end, size = [], _offset_width(data), 0, 0
    for position, member in enumerate(t.members, 1):
        start = _align_up(end, member.align)
        if member.size:
            end = start + member.size
        elif position == len(t.members):
            end = len(data)
        else:
            end = int.from_bytes(data[-width:], "little")
            data = byte_span(data, 0, len(data) - width)
        part = byte_span(data, start, end)
        texts.append(_print_gvalue(member, part, annotate, depth + 1))
        if (size := size + len(texts[-1])) > MAX_GVARIANT_TEXT:
            break
    return texts


def print_gvariant(data: bytes, depth: int = 0) -> str:
    """Print a value that is followed by a NUL and its type."""
    body, nul, code = data.rpartition(b"\0")
    t = _leading_gtype(code[:255].decode("ascii"))
    if not nul or len(t.code) != len(code):
        raise ValueError
    return _print_gvalue(t, body, True, depth)


def _print_gvalue(t: _GType, data: bytes, annotate: bool, depth: int) -> str:
    if depth > _GVARIANT_DEPTH or t.size not in (0, len(data)):
        raise ValueError
    kind = t.code[0]
    if kind == "v":
        return f"<{print_gvariant(data, depth + 1)}>"
    if kind == "m":
        return (f"@{t.code} " if annotate else "") + _print_gmaybe(t, data, depth)
    if kind == "a":
        return _print_garray(t, data, annotate, depth)
    if kind in "({":
        texts = _print_gmembers(t, data, annotate, depth)
        return kind + ", ".join(texts) + ("," if len(texts) == 1 else "") + t.code[-1]
    keyword = _GVARIANT_KEYWORDS.get(kind, "") if annotate else ""
    return keyword + _print_gbasic(kind, data)


def _print_gmaybe(t: _GType, data: bytes, depth: int) -> str:
    if not data:
        return "nothing"
    element = t.members[0]
    text = _print_gvalue(element, data if element.size else data[:-1], False, depth + 1)
    return "just " + text if text.endswith("nothing") else text


def _print_garray(t: _GType, data: bytes, annotate: bool, depth: int) -> str:
    element = t.members[0]
    opener, closer = "{}" if element.code[0] == "{" else "[]"
    if not data:
        return (f"@{t.code} " if annotate else "") + opener + closer
    if t.code == "ay" and data.find(0) == len(data) - 1:
        text = data[:-1].decode("latin-1").translate({byte: _escape_gbyte(chr(byte)) for byte in set(data)})
        return f'b"{text}"' if "'" in text else f"b'{text}'"
    texts, size = [], 0
    for part in _split_garray(element, data):
        if opener == "{":
            texts.append(": ".join(_print_gmembers(element, part, annotate, depth + 1)))
        else:
            texts.append(_print_gvalue(element, part, annotate, depth + 1))
        annotate = False
        if (size := size + len(texts[-1])) > MAX_GVARIANT_TEXT:
            break
    return opener + ", ".join(texts) + closer


def _print_gbasic(kind: str, data: bytes) -> str:
    if kind in "sog":
        if data.index(0) != len(data) - 1:
            raise ValueError
        text = _GVARIANT_ESCAPED.sub(_escape_gchar, data[:-1].decode())
        return '"' + text.replace('"', '\\"') + '"' if "'" in text else f"'{text}'"
    (number,) = struct.unpack("<" + _GVARIANT_LAYOUTS[kind], data)
    if kind == "d":
        text = f"{number:.17g}"
        return text + ".0" if text.lstrip("-").isdigit() else text
    return f"0x{number:02x}" if kind == "y" else str(number).lower()


def _escape_gchar(match: re.Match[str]) -> str:
    if match[0] in _GVARIANT_ESCAPES:
        return "\\" + _GVARIANT_ESCAPES[match[0]]
    point = ord(match[0])
    return f"\\U{point:08x}" if point > 0xFFFF else f"\\u{point:04x}"


def _escape_gbyte(char: str) -> str:
    if char == '"' or (char in _GVARIANT_ESCAPES and char != "\a"):
        return "\\" + _GVARIANT_ESCAPES.get(char, char)
    return char if " " <= char <= "~" else f"\\{ord(char):03o}"
