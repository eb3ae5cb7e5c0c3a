"""Checks on the text of an XML element, text node or attribute."""

from collections.abc import Callable

from .check_grade import KINDS, Check, Kind, Outcome
from .check_pointer import Place, describe_place, on_pointer
from .check_selector import attribute_of, descendants
from .check_view import CUT_SHORT
from .check_wanted import Wanted, read_wanted
from .xmltree import collapse, whole_text


def wanted_text(check: Check) -> Wanted:
    wanted = read_wanted(check)
    if check.get("normalize_whitespace"):
        return wanted._replace(spellings=[collapse(spelling) for spelling in wanted.spellings])
    return wanted


def text_kind(relation: str, holds: Callable[[Wanted, str], bool]) -> Kind:
    def describe(check: Check) -> str:
        attributes = f"in the {check['text_attribute']} attributes " if "text_attribute" in check else ""
        return f"the text {attributes}{describe_place(check)} {relation} {wanted_text(check)}"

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

    return Kind(describe, on_pointer(judge))


KINDS["text_equals"] = text_kind("is", Wanted.accepts)
KINDS["text_contains"] = text_kind("contains", Wanted.found_in)
