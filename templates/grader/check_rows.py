"""Checks on the rows of a SQLite database."""

from collections.abc import Callable

from .check_count import count_holds, describe_count
from .check_grade import KINDS, Check, Kind, Outcome
from .check_view import CUT_SHORT, Evaluate, FileView, on_view, same_json, wrong_format
from .check_words import listed, plural, quote, show


def describe_rows(check: Check, how_many: str) -> str:
    where = check.get("where", {})
    conditions = listed([f"{column} is {show(where[column])}" for column in sorted(where)])
    wording = f"table {quote(check['table'])} of {check['file']} has {how_many}"
    return f"{wording} where {conditions}" if where else wording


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


KINDS["row_present"] = Kind(lambda check: describe_rows(check, "a row"), on_rows(lambda _, count: count > 0))
KINDS["row_absent"] = Kind(lambda check: describe_rows(check, "no row"), on_rows(lambda _, count: count == 0))
KINDS["row_count"] = Kind(
    lambda check: describe_rows(check, describe_count(check, "row")), on_rows(count_holds)
)
