"""Checks on the text of an XML element, text node or attribute."""

from collections.abc import Callable

from .check_grade import KINDS, Check, Evaluate, Outcome
from .check_pointer import Place, on_pointer
from .check_selector import attribute_of, descendants
from .check_view import CUT_SHORT
from .check_wanted import Wanted, read_wanted
from .xmltree import collapse, whole_text


def wanted_text(check: Check) -> Wanted:
    wanted = read_wanted(check)
    if check.get("normalize_whitespace"):
        return wanted._replace(spellings=[collapse(spelling) for spelling in wanted.spellings])
    return wanted


def text_kind(holds: Callable[[Wanted, str], bool]) -> Evaluate:
    def judge(check: Check, place: Place) -> Outcome:
        attribute = check.get("text_attribute")
        if not place.is_element and (attribute or place.role != "xml text"):
            return Outcome(False, f"{place}, which is not an XML element")
        if place.may_be_partial:
            return CUT_SHORT
        if attribute:
            text = "".join(attribute_of(node, attribute) or "" for node in descendants(place.value))
        else:
            text = whole_text(place.value)
        if check.get("normalize_whitespace"):
            text = collapse(text)
        wanted = wanted_text(check)
        return Outcome(holds(wanted, text), wanted.quote_found(text))

    return on_pointer(judge)


KINDS["text_equals"] = text_kind(Wanted.accepts)
KINDS["text_contains"] = text_kind(Wanted.found_in)
