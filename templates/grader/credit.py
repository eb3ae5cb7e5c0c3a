"""Partial credit, for agentenv's weighted_average."""

from collections.abc import Collection
from typing import Any


def with_credit(rows: list[dict[str, Any]], guards: Collection[str]) -> list[dict[str, Any]]:
    """Weighs the rows so that their average is the share of goals met, and 0 if a guard broke."""
    guarded = all(row["result"] for row in rows if row["id"] in guards)
    return [
        {**row, "score": float(guarded and row["result"]), "weight": float(row["id"] not in guards)}
        for row in rows
    ]
