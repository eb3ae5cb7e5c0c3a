"""The bytes of a text file as a string."""

import re

_NUL_WINDOW = 8 << 10
_TEXT_OPENINGS = {
    b"\xef\xbb\xbf": "utf-8-sig",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
    b"<\0?\0x\0m\0l\0": "utf-16-le",
    b"\0<\0?\0x\0m\0l": "utf-16-be",
}
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*?encoding[ \t\r\n]*=[ \t\r\n]*["']([\w.-]+)["']""")
_DECLARABLE = {
    "iso-8859-1",
    "latin1",
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "koi8-r",
}


def decode_text(data: bytes) -> str | None:
    """Return the text without a byte order mark, or None if the file is binary."""
    try:
        text = data.decode(_detect_encoding(data))
    except UnicodeDecodeError:
        return None
    return None if 0 in text[:_NUL_WINDOW].encode()[:_NUL_WINDOW] else text


def _detect_encoding(data: bytes) -> str:
    for opening, encoding in _TEXT_OPENINGS.items():
        if data.startswith(opening):
            return encoding
    match = _DECLARED_ENCODING.match(data, 0, _NUL_WINDOW)
    declared = match[1].decode().lower() if match else ""
    return declared if declared in _DECLARABLE else "utf-8"


def split_lines(text: str) -> list[str]:
    """Split at LF or CRLF. A last line needs no line end."""
    lines = text.replace("\r\n", "\n").split("\n")
    if not lines[-1]:
        lines.pop()
    return lines
