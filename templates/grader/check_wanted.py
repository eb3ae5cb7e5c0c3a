"""A wanted text: one string, any of several, a pattern, or a range."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from .check_fold import fold
from .check_near import exceeds_by
from .check_pattern import pattern_matches
from .check_words import quote_against


class Wanted(NamedTuple):
    spellings: list[str]
    matches: str = ""
    ignore_case: bool = False
    tolerance: float = 0
    least: str = ""
    most: str = ""

    def exact(self) -> bool:
        """Whether the spellings are all that it accepts."""
        return not (self.matches or self.ignore_case or self.tolerance or self.least or self.most)

    def accepts(self, text: str) -> bool:
        """Whether the whole of a text is the wanted one."""
        if self.matches:
            return pattern_matches(self.matches, self.ignore_case, text, whole=True)
        if self.least or self.most:
            above = not self.least or exceeds_by(text, self.least, 0, math.inf)
            return above and (not self.most or exceeds_by(text, self.most, -math.inf, 0))
        if self.fold(text) in map(self.fold, self.spellings):
            return True
        off = self.tolerance
        return off > 0 and any(exceeds_by(text, spelling, -off, off) for spelling in self.spellings)

    def found_in(self, text: str) -> bool:
        """Whether some part of a text is the wanted one."""
        if self.matches:
            return pattern_matches(self.matches, self.ignore_case, text, whole=False)
        text = self.fold(text)
        return any(self.fold(spelling) in text for spelling in self.spellings)

    def quote_found(self, text: str) -> str:
        """Quote a text, showing where a long one departs from the first spelling."""
        return quote_against(text, self.spellings[0] if self.spellings else "")

    def fold(self, text: str) -> str:
        return fold(text) if self.ignore_case else text


def answers_of(fields: Mapping[str, Any]) -> list[Any]:
    return [fields["value"]] if "value" in fields else list(fields.get("any_of", []))


def read_wanted(spelled: str | Mapping[str, Any]) -> Wanted:
    """Read a plain string, or an object with the keys that a check wants a text by."""
    if isinstance(spelled, str):
        return Wanted([spelled])
    spellings = [answer for answer in answers_of(spelled) if isinstance(answer, str)]
    nearness = spelled.get("tolerance", 0), spelled.get("min", ""), spelled.get("max", "")
    return Wanted(spellings, spelled.get("matches", ""), spelled.get("ignore_case", False), *nearness)
