"""Checks on the rows of a SQLite database."""

from collections.abc import Callable

from .check_count import count_holds
from .check_grade import KINDS, Check, Evaluate, Outcome
from .check_view import CUT_SHORT, FileView, on_view, same_json, wrong_format
from .check_words import plural, quote


def on_rows(holds: Callable[[Check, int], bool]) -> Evaluate:
    def judge(check: Check, file: FileView) -> Outcome:
        if file["format"] != "sqlite":
            return wrong_format(file, "a SQLite database")
        table = file["view"]["tables"].get(check["table"])
        if table is None:
            return (
                CUT_SHORT if file["view"]["tables_truncated"] else Outcome(holds(check, 0), "no such table")
            )
        rows, unknown = table["rows"], None
        for column, wanted in sorted(check.get("where", {}).items()):
            if column not in table["columns"]:
                rows, unknown = [], column
                break
            at = table["columns"].index(column)
            rows = [row for row in rows if same_json(row[at], wanted)]
        if table["truncated"] and (not rows or check["kind"] == "row_count"):
            return CUT_SHORT
        if unknown is not None:
            return Outcome(holds(check, 0), f"no column {quote(unknown)}")
        return Outcome(holds(check, len(rows)), f"{plural(len(rows), 'such row')} among {len(table['rows'])}")

    return on_view(lambda check: holds(check, 0), judge)


KINDS["row_present"] = on_rows(lambda _, count: count > 0)
KINDS["row_absent"] = on_rows(lambda _, count: count == 0)
KINDS["row_count"] = on_rows(count_holds)
