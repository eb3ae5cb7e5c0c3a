"""Case folding that does not depend on the version of Python."""

from functools import cache

# Turkish dotted and dotless i, and the letters whose cases depend on the Unicode version.
NEVER_FOLDED = {
    0x130,
    0x131,
    0x19B,
    0x264,
    0x1C89,
    0x1C8A,
    0x2C2F,
    0x2C5F,
    0xA7C0,
    0xA7C1,
    *range(0xA7CB, 0xA800),
}


@cache
def fold_table() -> dict[int, str]:
    table = {}
    for code in range(0x10000):
        one = chr(code)
        folded = (one.casefold() if len(one.casefold()) == 1 else one).lower()
        if folded != one and code not in NEVER_FOLDED:
            table[code] = folded
    return table


def fold(text: str) -> str:
    """Map each character to one that stands for all of its cases."""
    return text.lower() if text.isascii() else text.translate(fold_table())
