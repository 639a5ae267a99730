"""Checks arguments, so that a mistake is named as the caller spelt it."""

import math
import numbers
import operator
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

from ._sheets import Cell, cell

Play: TypeAlias = Literal["scripted", "random", "optimal", "smart"]

PLAYS = ("scripted", "random", "optimal", "smart")
SCRIPTED: tuple[Play, Play] = ("scripted", "scripted")


class Finding(TypedDict, total=False):
    """How odds are found."""

    tolerance: float | None
    method: Literal["auto", "exact", "simulate"] | None
    runs: int | None
    seed: int
    effort: float | None


class Solving(Finding, total=False):
    """The options of every question that finds odds."""

    play: tuple[Play, Play]
    within: int | None


def solving(options: Mapping[str, Any], kind: type = Solving) -> dict[str, Any]:
    known = kind.__annotations__
    for name in options.keys() - known.keys():
        raise TypeError(f"there is no option {name!r}; choose from {', '.join(known)}")
    method = options.get("method")
    return {
        "play": plays(options.get("play", SCRIPTED)),
        "within": level_or_none("within", options.get("within")),
        "tolerance": real_or_none("tolerance", options.get("tolerance")),
        "method": None if method is None else one_of("method", method, METHODS),
        "runs": whole_or_none("runs", options.get("runs")),
        "seed": whole("seed", options.get("seed", 0)),
        "effort": whole_or_none("effort", options.get("effort")),
    }


def against(opponent: Play, options: Finding) -> dict[str, Any]:
    """For a question about one side's own play, which the engine then takes to be smart."""
    return solving(options, Finding) | {"play": [one_of("opponent", opponent, PLAYS)] * 2}


METHODS = ("auto", "exact", "simulate")


def plays(pair: object) -> list[str]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError('play takes a word for each side, like ("optimal", "scripted")')
    return [one_of("play", play, PLAYS) for play in pair]


def one_of(name: str, word: object, words: tuple[str, ...]) -> str:
    if not isinstance(word, str) or word.lower() not in words:
        raise ValueError(f"{name} cannot be {word!r}; choose from {', '.join(words)}")
    return word.lower()


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be text, not {value!r}")
    return value


def text_or_none(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def whole(name: str, value: Any, most: int = 2**64 - 1) -> int:
    """Takes a float that is whole too, as in `1e11`."""
    is_whole_float = isinstance(value, float) and value.is_integer()
    if not is_whole_float and not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number = int(value) if is_whole_float else operator.index(value)
    if not 0 <= number <= most:
        raise ValueError(f"{name} cannot be {number}; use a number from 0 to {most:,}")
    return number


def whole_or_none(name: str, value: object) -> int | None:
    return None if value is None else whole(name, value)


def level(value: object, name: str = "level") -> int:
    return whole(name, value, 1_000_000)


def level_or_none(name: str, value: object) -> int | None:
    return None if value is None else level(value, name)


def real(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} cannot be {value}; use a finite number")
    return float(value)


def real_or_none(name: str, value: object) -> float | None:
    return None if value is None else real(name, value)


def cells(values: Mapping[str, Cell]) -> list[tuple[str, str]]:
    if not isinstance(values, Mapping):
        raise TypeError('give a dictionary of names and values, like {"knight.hp": 30}')
    return [(text("a name", name).strip(), cell(value, name)) for name, value in values.items()]


def span(name: str, values: range | str) -> str:
    """`NAME=FROM..TO:STEP`, as the engine reads it."""
    if isinstance(values, str):
        return f"{name}={values}"
    if not isinstance(values, range):
        raise TypeError(f'the values of {name} must be a range, or text like "1..2:0.25"')
    if not values:
        raise ValueError(f"{values} is empty, so {name} has no values to try")
    low, high = sorted((values[0], values[-1]))
    return f"{name}={low}..{high}:{abs(values.step)}"


def axis(name: str, values: Iterable[Cell] | str) -> str | tuple[str, list[str]]:
    if isinstance(values, range | str):
        return span(text("a name", name), values)
    if not isinstance(values, Iterable):
        raise TypeError(f"the values of {name} must be a range or a list, not {values!r}")
    return text("a name", name), [cell(value, name) for value in values]
