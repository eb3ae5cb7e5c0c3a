"""A wanted text: one string, any of several, or a pattern."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .check_fold import fold
from .check_pattern import pattern_matches
from .check_words import any_case, quote, quote_against


class Wanted(NamedTuple):
    spellings: list[str]
    matches: str = ""
    ignore_case: bool = False

    def accepts(self, text: str) -> bool:
        """Whether the whole of a text is the wanted one."""
        if self.matches:
            return pattern_matches(self.matches, self.ignore_case, text, whole=True)
        return self.fold(text) in map(self.fold, self.spellings)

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

    def __str__(self) -> str:
        if self.matches:
            return f"text that matches /{self.matches}/{any_case(self.ignore_case)}"
        return " or ".join(map(quote, self.spellings)) + any_case(self.ignore_case)


def answers_of(fields: Mapping[str, Any]) -> list[Any]:
    return [fields["value"]] if "value" in fields else list(fields.get("any_of", []))


def read_wanted(spelled: str | Mapping[str, Any]) -> Wanted:
    """Read a plain string, or an object with value, any_of or matches, and ignore_case."""
    if isinstance(spelled, str):
        return Wanted([spelled])
    spellings = [answer for answer in answers_of(spelled) if isinstance(answer, str)]
    return Wanted(spellings, spelled.get("matches", ""), spelled.get("ignore_case", False))
