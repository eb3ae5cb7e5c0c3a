"""How many things a check wants."""

from .check_grade import Check
from .check_words import plural


def describe_count(check: Check, noun: str) -> str:
    if "at_least" in check:
        return f"at least {plural(check['at_least'], noun)}"
    if "at_most" in check:
        return f"at most {plural(check['at_most'], noun)}"
    return f"exactly {plural(check['equals'], noun)}"


def count_holds(check: Check, count: int) -> bool:
    least: int = check.get("equals", check.get("at_least", 0))
    most: int = check.get("equals", check.get("at_most", count))
    return least <= count <= most
