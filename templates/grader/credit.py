"""Partial credit, for agentenv's weighted_average."""

from collections.abc import Mapping
from typing import Any

from .check_grade import done_parts


def with_credit(rows: list[dict[str, Any]], baseline: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Weighs the rows so that their average is the score. The first goal of each part stands for it."""
    done = dict(zip((part[0] for part in baseline["parts"]), done_parts(rows, baseline), strict=False))
    return [
        {**row, "score": float(done.get(row["id"], row["result"])), "weight": float(row["id"] in done)}
        for row in rows
    ]
