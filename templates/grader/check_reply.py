"""Reads an agent's last message as people and models write one."""

import re
import unicodedata
from typing import NamedTuple

from .check_fold import fold

REPLY_BLANKS = re.compile(r"[ \t\r]+")
# A line that holds nothing: a code fence, a rule, or blanks.
RULE_LINE = re.compile(r"[-=*_`~ ]*")
# These see a text that is in lower case. A label starts the line or a sentence.
ANSWER_LABEL = re.compile(
    r"(?:^[-+>#• ]*|[.!?] )(?:so,? )?(?:the |my )?(?:final )?answer ?(?:is\b ?:?|[:=]|- |[–—])", re.ASCII
)
INFEASIBLE = re.compile(
    r"""(?:^[-+>#•"'“‘ ]*|[.!?:] )(?:(?:the|this) task is )?infeasible["'”’]?(?:$|[.!:,;(]| [-–—(])"""
)
QUANTITY = re.compile(
    r"([$€£¥]?) ?(-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*))(?:\.([0-9]+))? ?([$€£¥%]?)"
    r"((?: [a-z]{4,}){0,2})"
)
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


class Reply(NamedTuple):
    """What a message's last line says."""

    line: str = ""
    infeasible: bool = False
    answer: str = ""

    def gives(self, wanted: str, prompt: str) -> bool:
        """A number may be spelled in another way, and be followed by a word or two of the prompt."""
        wanted = bare_answer(plain_reply(wanted))
        if self.answer in ("", wanted):
            return bool(self.answer)
        given, want = QUANTITY.fullmatch(in_digits(self.answer)), QUANTITY.fullmatch(in_digits(wanted))
        if not given or not want or figure_of(given) != figure_of(want):
            return False
        if len({given[1] + given[4], want[1] + want[4]} - {""}) > 1:
            return False
        known = set(re.findall("[a-z]+", plain_reply(prompt)))
        one_has_words = not (given[5] and want[5])
        return given[5] == want[5] or (one_has_words and known.issuperset((given[5] + want[5]).split()))


def read_reply(message: str) -> Reply:
    """The last line decides, or else a message that is one line is all answer."""
    lines = [REPLY_BLANKS.sub(" ", line).strip(" ") for line in message.split("\n")]
    lines = [line for line in lines if not RULE_LINE.fullmatch(line)]
    if not lines:
        return Reply()
    last, answer, infeasible = plain_reply(lines[-1]), "", False
    if not (label := ANSWER_LABEL.search(last)):
        infeasible = bool(INFEASIBLE.search(last))
        # The label may stand on a line of its own.
        above = ANSWER_LABEL.search(plain_reply(lines[-2])) if lines[1:] else None
        if not lines[1:] or (above and above.end() == len(above.string)):
            answer = bare_answer(last)
    elif "infeasible" not in last[: label.start()]:  # Otherwise it hedges, and so says neither.
        answer = bare_answer(last[label.end() :])
        infeasible = bool(INFEASIBLE.match(answer))
    return Reply(lines[-1], infeasible and last.count("answer:") <= bool(label), answer)


def plain_reply(text: str) -> str:
    """Take out what only says how a text looks: its case, and Markdown's emphasis."""
    text = re.sub(r"\*\*|__|`", "", fold(unicodedata.normalize("NFKC", text)))
    return REPLY_BLANKS.sub(" ", text).strip(" *_")


def bare_answer(answer: str) -> str:
    around = " *_\"'“”‘’«»"
    return answer.lstrip(around).rstrip(around + ".!。")


def in_digits(answer: str) -> str:
    first, space, rest = answer.partition(" ")
    return f"{NUMBER_WORDS.index(first)}{space}{rest}" if first in NUMBER_WORDS else answer


def figure_of(quantity: re.Match[str]) -> tuple[str, str]:
    return quantity[2].replace(",", ""), (quantity[3] or "").rstrip("0")
