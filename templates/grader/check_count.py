"""How many things a check wants."""

from .check_grade import Check


def count_holds(check: Check, count: int) -> bool:
    least: int = check.get("equals", check.get("at_least", 0))
    most: int = check.get("equals", check.get("at_most", count))
    return least <= count <= most
