"""The regular expressions of "matches".

The re module backtracks, so a document could keep it busy for hours. This matcher
takes time linear in the text. It trusts its pattern, which rea has validated.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from .check_fold import fold, fold_table

Spans = list[tuple[str, str]]
ESCAPED_SPANS: dict[str, Spans] = {
    "d": [("0", "9")],
    "s": [("\t", "\r"), (" ", " ")],
    "w": [("0", "9"), ("A", "Z"), ("_", "_"), ("a", "z")],
    "n": [("\n", "\n")],
    "r": [("\r", "\r")],
    "t": [("\t", "\t")],
}
WORD_EDGE = re.compile(r"\b", re.ASCII)
REPEAT_FORM = re.compile(r"(?:([*+?])|\{([0-9]+)(,?)([0-9]*)\})\??")


def in_spans(character: str, spans: Spans) -> bool:
    return any(low <= character <= high for low, high in spans)


class CharacterSet(NamedTuple):
    spans: Spans
    # The spans of each \D, \S and \W, which take every other character.
    all_but: list[Spans]
    negated: bool = False

    def takes(self, character: str) -> bool:
        inside = in_spans(character, self.spans) or not all(in_spans(character, s) for s in self.all_but)
        return inside != self.negated


class Fragment(NamedTuple):
    """A part of a pattern: the positions that can start and end it, as bits."""

    first: int = 0
    last: int = 0
    may_be_empty: bool = True


class Pattern:
    """A position automaton: each character of the pattern is one bit of the state.

    Bit 0 stands before the pattern's start.
    """

    def __init__(self, source: str, ignore_case: bool) -> None:
        self.source, self.at, self.ignore_case = source, 0, ignore_case
        self.follows = [0]
        self.sets: dict[int, CharacterSet] = {}
        self.anchors = {"^": 0, "$": 0, "\\b": 0}
        self.accepting = self.join(Fragment(1, 1, False), self.alternatives()).last
        self.after = lru_cache(4096)(self.successors)
        self.taking = lru_cache(4096)(self.takers)

    def matches(self, text: str, whole: bool) -> bool:
        text = fold(text) if self.ignore_case else text
        anchors = self.anchors_in(text)
        state = self.cross(1, anchors[0])
        for at, character in enumerate(text, 1):
            if not state or (not whole and state & self.accepting):
                break
            state = self.after(state) & self.taking(character) | (not whole)
            if at in anchors:
                state = self.cross(state, anchors[at])
        return bool(state & self.accepting)

    def anchors_in(self, text: str) -> dict[int, int]:
        """Map each place in the text where an anchor may hold to the positions of those that do."""
        edges = WORD_EDGE.finditer(text) if self.anchors["\\b"] else ()
        anchors = {edge.start(): self.anchors["\\b"] for edge in edges}
        for at, name in (0, "^"), (len(text), "$"):
            anchors[at] = anchors.get(at, 0) | self.anchors[name]
        return anchors

    def cross(self, state: int, anchors: int) -> int:
        """Add the positions that are reached through anchors, which consume nothing."""
        while reached := self.after(state) & anchors & ~state:
            state |= reached
        return state

    def successors(self, state: int) -> int:
        following = 0
        while state:
            position = state.bit_length() - 1
            following |= self.follows[position]
            state ^= 1 << position
        return following

    def takers(self, character: str) -> int:
        return sum(bit for bit, characters in self.sets.items() if characters.takes(character))

    def take(self, text: str) -> bool:
        found = self.source.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def join(self, left: Fragment, right: Fragment) -> Fragment:
        for position in range(left.last.bit_length()):
            if left.last >> position & 1:
                self.follows[position] |= right.first
        return Fragment(
            left.first | right.first * left.may_be_empty,
            right.last | left.last * right.may_be_empty,
            left.may_be_empty and right.may_be_empty,
        )

    def alternatives(self) -> Fragment:
        options = [Fragment()]
        while self.at < len(self.source) and not self.take(")"):
            if self.take("|"):
                options.append(Fragment())
            else:
                options[-1] = self.join(options[-1], self.repeated())
        firsts, lasts, empties = zip(*options, strict=True)
        return Fragment(sum(firsts), sum(lasts), any(empties))

    def repeated(self) -> Fragment:
        start, copies = self.at, [self.atom()]
        form = REPEAT_FORM.match(self.source, self.at)
        if not form:
            return copies[0]
        sign, low, comma, high = form.groups()
        least = int(sign == "+") if sign else int(low)
        endless = sign != "?" if sign else bool(comma and not high)
        count = max(least, 1) if sign or endless else int(high or low)
        while len(copies) < count:
            self.at = start
            copies.append(self.atom())
        self.at = form.end()
        if endless:
            self.join(copies[-1], copies[-1])
        # x{1,3} is built as x(x(x)?)?, which keeps few positions alive at once.
        rest = Fragment()
        for i in reversed(range(count)):
            rest = self.join(copies[i], rest)
            rest = rest._replace(may_be_empty=rest.may_be_empty or i >= least)
        return rest

    def atom(self) -> Fragment:
        if self.take("(?:") or self.take("("):
            return self.alternatives()
        bit = 1 << len(self.follows)
        self.follows.append(0)
        if anchor := next((name for name in self.anchors if self.take(name)), None):
            self.anchors[anchor] |= bit
        else:
            self.sets[bit] = self.character_set()
        return Fragment(bit, bit, False)

    def character_set(self) -> CharacterSet:
        if self.take("."):
            return CharacterSet(ESCAPED_SPANS["n"], [], negated=True)
        bracketed = self.take("[")
        found = CharacterSet([], [], bracketed and self.take("^"))
        self.add_member(found, bracketed)
        while bracketed and not self.take("]"):
            self.add_member(found, bracketed)
        return found

    def add_member(self, found: CharacterSet, bracketed: bool) -> None:
        if self.source.startswith(("\\D", "\\S", "\\W"), self.at):
            found.all_but.append(ESCAPED_SPANS[self.source[self.at + 1].lower()])
            self.at += 2
            return
        spans = self.member()
        if bracketed and not self.source.startswith("-]", self.at) and self.take("-"):
            spans = [(spans[0][0], self.member()[0][0])]
        found.spans.extend(spans)
        if self.ignore_case:
            # The text is folded before it is matched, so the set needs only its folds added.
            found.spans.extend((to, to) for code, to in fold_table().items() if in_spans(chr(code), spans))

    def member(self) -> Spans:
        escaped = self.take("\\")
        character = self.source[self.at]
        self.at += 1
        return (
            ESCAPED_SPANS[character] if escaped and character in ESCAPED_SPANS else [(character, character)]
        )


@lru_cache(256)
def compile_pattern(source: str, ignore_case: bool) -> Pattern:
    return Pattern(source, ignore_case)


def pattern_matches(source: str, ignore_case: bool, text: str, whole: bool) -> bool:
    """Say whether a pattern matches the whole of a text, or else any part of it."""
    return compile_pattern(source, ignore_case).matches(text, whole)
