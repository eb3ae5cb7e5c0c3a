"""Texts that differ only in their numbers, and pictures that differ only in their samples."""

import base64
import re
from collections.abc import Sequence

from .check_words import SMALL_PICTURE

NUMBER_IN_TEXT = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
# This makes up for binary fractions: without it, 1.1 is not within 0.1 of 1.
SLACK = 1e-9


def figures(text: str) -> tuple[list[str], Sequence[float]]:
    """Split a text into the pieces around its numbers, and those numbers."""
    if (picture := SMALL_PICTURE.fullmatch(text)) and len(picture[2]) % 4 == 0:
        return [picture[1]], base64.b64decode(picture[2])
    return NUMBER_IN_TEXT.split(text), [float(digits) for digits in NUMBER_IN_TEXT.findall(text)]


def exceeds_by(text: str, model: str, least: float, most: float) -> bool:
    """Whether each number of a text is above the model's by an amount from least to most."""
    (pieces, numbers), (model_pieces, model_numbers) = figures(text), figures(model)
    if pieces != model_pieces or len(numbers) != len(model_numbers):
        return False
    return all(least - SLACK <= a - b <= most + SLACK for a, b in zip(numbers, model_numbers, strict=True))
