"""Grades a home's files against a task's checks."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

from .check_reply import read_reply
from .check_words import quote
from .limits import Policy, cannot_grade, room_for_trees

Check = Mapping[str, Any]
Kept = TypeVar("Kept")
# Sends a request to the rea that reads content, and returns its answer.
Ask = Callable[[Mapping[str, Any]], Mapping[str, Any]]


class Outcome(NamedTuple):
    passed: bool
    found: str
    # The file is past a limit, so the false result says nothing of the work.
    undecided: bool = False


class Grading:
    """All that a check may look at."""

    def __init__(
        self,
        checks: Sequence[Check],
        files: Mapping[str, bytes],
        baseline: Mapping[str, Any],
        readings: Mapping[str, Any],
        ask: Ask,
    ) -> None:
        self.checks, self.files, self.baseline, self.readings = checks, files, baseline, readings
        self.ask = ask
        self.policy = Policy(**baseline.get("policy", {}))
        self.kept: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[[], Kept]) -> Kept:
        """Return the value kept under a key, and compute it the first time."""
        if key not in self.kept:
            self.kept[key] = compute()
        return cast(Kept, self.kept[key])


Evaluate = Callable[[Grading, Check], Outcome]

# Each module that defines kinds of check adds them here.
KINDS: dict[str, Evaluate] = {}


def no_file(passed: bool) -> Outcome:
    return Outcome(passed, "no such file")


def undecided(reason: str) -> Outcome:
    return Outcome(False, reason, undecided=True)


def unreadable(error: str) -> Outcome:
    """A file past a limit is undecided, and a damaged one fails."""
    reason = error.partition(": ")[2]
    return undecided(reason) if cannot_grade(error) else Outcome(False, f"a damaged file ({reason})")


def judge_reply(message: str, wanted: Mapping[str, Any] | None) -> dict[str, Outcome]:
    """A task that wants a reply with no answers cannot be done. To say so of any other breaks a guard."""
    reply, outcomes = read_reply(message), {}
    found = f"the last line {quote(reply.line)}" if reply.line else "no reply"
    if wanted and "answers" not in wanted:
        return {"agent-reply": Outcome(reply.infeasible, found)}
    if wanted:
        right = any(reply.gives(answer, wanted["prompt"]) for answer in wanted["answers"])
        outcomes["agent-reply"] = Outcome(right, found)
    if reply.infeasible:
        outcomes["agent-gave-up"] = Outcome(False, found)
    return outcomes


def no_program(request: Mapping[str, Any]) -> Mapping[str, Any]:
    raise RuntimeError("a check on content needs rea, and this grader has none to ask")


@room_for_trees()
def grade(
    checks: Sequence[Check],
    files: Mapping[str, bytes],
    baseline: Mapping[str, Any],
    readings: Mapping[str, Any] | None = None,
    ask: Ask = no_program,
    reply: str = "",
) -> list[dict[str, Any]]:
    """Return one row for each check, then any on the agent's reply.

    The files are keyed by their paths in the home. The baseline is what rea noted
    of the seed, and the readings are the views that the task's readers gave.
    """
    grading = Grading(checks, files, baseline, readings or {}, ask)
    outcomes = {check["id"]: KINDS[check["kind"]](grading, check) for check in checks}
    rows = []
    for name, outcome in (outcomes | judge_reply(reply, baseline.get("reply"))).items():
        label = "Cannot grade" if outcome.undecided else "Found"
        description = f"Wanted: {baseline['wanted'][name]}. {label}: {outcome.found}."
        row = {"id": name, "result": outcome.passed, "description": description}
        rows.append(row | {"undecided": True} if outcome.undecided else row)
    return rows


def done_parts(rows: Sequence[Mapping[str, Any]], baseline: Mapping[str, Any]) -> list[bool]:
    """Tell of each part of the task whether it is done. None is if a guard broke."""
    failed = {row["id"] for row in rows if not row["result"]}
    guarded = failed.isdisjoint(baseline["guards"])
    return [guarded and failed.isdisjoint(part) for part in baseline["parts"]] or [guarded]


def score(rows: Sequence[Mapping[str, Any]], baseline: Mapping[str, Any]) -> float:
    """Return the share of the task's parts that are done."""
    done = done_parts(rows, baseline)
    return sum(done) / len(done)
