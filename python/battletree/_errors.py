"""Exceptions and warnings, in the words of this package."""

import json
import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Literal


class BookError(ValueError):
    """A mistake in a book, or a name or value that does not fit it.

    The attributes are those of the first mistake. `mistakes` has an error for each of them.
    """

    __module__ = "battletree"

    problem: str = ""
    cure: str = ""
    file: str | None = None
    line: int | None = None
    sheet: str | None = None
    cell: str | None = None
    mistakes: "tuple[BookError, ...]" = ()


class TooLargeError(Exception):
    """A job that would pass a limit."""

    __module__ = "battletree"

    limit: Literal["memory", "work", "levels", "nodes", "states"] = "work"
    cure: str = ""


class NoAnswerError(Exception):
    """A fair question with no answer, such as the easiest win of a side that can never win."""

    __module__ = "battletree"


class BookWarning(UserWarning):
    """Something in a book that looks unmeant, or odds that are only bounds."""

    __module__ = "battletree"


# The engine names options as the command spells them.
_SPELLINGS = [
    (r'--fighters "(.*),(.*)"', r'between("\1", "\2")'),
    (r"--fighters", "between()"),
    (r"--max-(work|memory)", r"with_limits(max_\1=...)"),
    (r"--max-pp", "FIGHTER.max_pp"),
    (r"`project1 count (\d+)`", r"count(\1)"),
    (r"odds --exact", "odds(exact=True)"),
    (r"export drn", 'export("drn")'),
    (r"--(exact|force|merged|leaves)", r"\1=True"),
    (r"--(within|tolerance|level|path|depth|runs|method)", r"\1="),
    (r"--for\b", "side="),
    (r"--first", "rules.first"),
    (r"--at turn=NAME", 'at({"turn": NAME})'),
    (r"--(at|set)\b", r"\1()"),
    (r"drop -o\b", "drop output="),
]


def _respelt(text: str) -> str:
    for option, ours in _SPELLINGS:
        text = re.sub(option, ours, text)
    return text


def from_engine(report: str) -> Exception:
    """The exception for a failure, which the native module describes in JSON."""
    facts = json.loads(report)
    if "mistakes" in facts:
        return _book_error(facts["mistakes"])
    if "limit" not in facts:
        return NoAnswerError(facts["problem"])
    cure = _respelt(facts["cure"])
    error = TooLargeError(facts["problem"] + cure)
    error.limit, error.cure = facts["limit"], cure.lstrip(",; ")
    return error


def _book_error(mistakes: list[dict[str, str]]) -> BookError:
    each = []
    for facts in mistakes:
        # Only the cure is ours to reword: the rest quotes the user's text.
        cure = _respelt(facts["cure"])
        one = BookError(facts.pop("text").replace(facts["cure"], cure))
        vars(one).update(facts, cure=cure)
        each.append(one)
    error = BookError("\n".join(map(str, each)))
    vars(error).update(vars(each[0]), mistakes=tuple(each))
    return error


def warn(messages: Iterable[str]) -> None:
    """Warns from the line that called into this package."""
    for message in messages:
        frame: FrameType | None = sys._getframe()
        depth = 1
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            frame, depth = frame.f_back, depth + 1
        warnings.warn(_respelt(message), BookWarning, stacklevel=depth)
