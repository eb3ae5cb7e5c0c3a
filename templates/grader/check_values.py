"""Checks on the value that a pointer names."""

import math
import re

from .check_count import count_holds
from .check_grade import KINDS, Check, Outcome
from .check_pointer import Place, on_pointer
from .check_selector import select_members
from .check_view import CUT_SHORT, is_number, same_json
from .check_wanted import answers_of, read_wanted
from .check_words import plural, show
from .xmltree import XML_BLANKS, whole_text

DECIMAL_TEXT = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def number_at(place: Place) -> float | None:
    """Read a number, a decimal string, or an element whose text is one."""
    value = whole_text(place.value) if place.is_element else place.value
    if is_number(value) or (isinstance(value, str) and DECIMAL_TEXT.fullmatch(value.strip(XML_BLANKS))):
        return float(value) if math.isfinite(float(value)) else None
    return None


def value_equals(check: Check, place: Place) -> Outcome:
    if place.may_be_partial:
        return CUT_SHORT
    if "tolerance" in check:
        number = number_at(place)
        if number is None:
            return Outcome(False, f"{place}, which is not a number")
        near = any(abs(number - answer) <= float(check["tolerance"]) for answer in answers_of(check))
        return Outcome(near, show(number))
    if isinstance(place.value, str):
        wanted = read_wanted(check)
        return Outcome(wanted.accepts(place.value), wanted.quote_found(place.value))
    return Outcome(any(same_json(place.value, answer) for answer in answers_of(check)), str(place))


def member_count(check: Check, place: Place) -> Outcome:
    if place.truncated:
        return CUT_SHORT
    if not isinstance(place.value, list):
        return Outcome(False, f"{place}, which is not a list")
    total = len(place.value)
    if "matching" not in check:
        return Outcome(count_holds(check, total), plural(total, "member"))
    count = len(select_members(check["matching"], place.value, place.in_xml) or [])
    return Outcome(count_holds(check, count), f"{plural(count, 'such member')} among {total}")


KINDS["value_equals"] = on_pointer(value_equals)
KINDS["value_absent"] = on_pointer(
    lambda _, place: CUT_SHORT if place.may_be_partial else Outcome(False, str(place)), if_none=True
)
KINDS["member_count"] = on_pointer(member_count)
