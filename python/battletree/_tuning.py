"""Answers that come from many fights."""

from collections.abc import Sequence
from typing import Literal

from ._odds import Summary
from ._record import Record
from ._result import Row, Table

_CHART_FORMATS = ("text", "json", "csv", "svg")

# A whole number stays an int.
Number = int | float


class Point(Summary):
    """The odds with one value for each parameter."""

    values: tuple[Number, ...]


class Sweep(Table):
    """The odds over one or two parameters."""

    _formats = _CHART_FORMATS
    fighters: tuple[str, str]
    parameters: tuple[str, ...]
    cells: tuple[Point, ...]

    def _rows(self) -> Sequence[Row]:
        return [
            {**dict(zip(self.parameters, cell.values, strict=True)), **cell._columns(self.fighters)}
            for cell in self.cells
        ]

    def _caption(self) -> str:
        return f"The odds of {' vs '.join(self.fighters)} by {' and '.join(self.parameters)}"


class Trial(Summary):
    """A value that was tried, and the chance that it gives the side in question."""

    value: Number
    win: float


class Crossing(Record):
    """Neighbouring values, one short of the target and one that reaches it."""

    below: Trial
    above: Trial


class Balance(Table):
    """Where a side's chance crosses a target. If it never does, `below` and `above` are None."""

    _keys = {"side": "for"}
    parameter: str
    side: str
    target: float
    below: Trial | None
    above: Trial | None
    nearest: Trial
    crossings: tuple[Crossing, ...]

    def _rows(self) -> Sequence[Row]:
        places = [[("below", it.below), ("above", it.above)] for it in self.crossings]
        return [
            {"place": place, "value": trial.value, "win": trial.win} | trial._columns()
            for pair in places or [[("nearest", self.nearest)]]
            for place, trial in pair
        ]

    def _caption(self) -> str:
        crosses = "crosses" if self.crossings else "never crosses"
        figure = self._data.get("by", f"{self.side}'s chance")
        return f"As {self.parameter} changes, {figure} {crosses} {self.target:g}"


class Pairing(Summary):
    """The odds of one ordered pair."""

    fighters: tuple[str, str]


class Matrix(Table):
    """The odds of every ordered pair of a roster."""

    _formats = _CHART_FORMATS
    fighters: tuple[str, ...]
    pairings: tuple[Pairing, ...]

    def _rows(self) -> Sequence[Row]:
        return [_pair(one.fighters) | one._columns() for one in self.pairings]

    def _caption(self) -> str:
        return "The chance that each row beats each column"


class Check(Record):
    """A row of the Checks sheet, and how it came out."""

    name: str
    measure: str
    value: float | None
    min: float | None
    max: float | None
    passed: bool
    verdict: Literal["passed", "too_low", "too_high", "straddles", "never_ends"]
    method: Literal["exact", "simulated"]


class Review(Table):
    """A book's checks. It is true if they all passed, so that it can be asserted."""

    passed: bool
    checks: tuple[Check, ...]

    def __bool__(self) -> bool:
        return self.passed

    def _rows(self) -> Sequence[Row]:
        return [{key: getattr(it, key) for key in Check.__annotations__} for it in self.checks]

    def _caption(self) -> str:
        return f"{sum(it.passed for it in self.checks)} of {len(self.checks)} checks passed"


class Adjustment(Record):
    """A number that tuning changed."""

    cell: str
    before: Number | str
    after: Number | str


class KnobLimit(Record):
    """A knob that can go no further."""

    cell: str
    limit: Literal["min", "max"]


class Tuned(Review):
    """Changes that make the checks pass, or the nearest that was found. Its checks are after."""

    changes: tuple[Adjustment, ...]
    conflicts: tuple[tuple[str, str], ...]
    """If it has not passed, the pairs of checks that pull against each other."""
    at_limits: tuple[KnobLimit, ...]

    @property
    def cells(self) -> dict[str, Number | str]:
        """The changes as `Book.set` takes them."""
        return {change.cell: change.after for change in self.changes}

    def _caption(self) -> str:
        changes = ", ".join(f"{cell} = {value}" for cell, value in self.cells.items())
        return f"{super()._caption()} with {changes or 'no change'}"


class Change(Record):
    """A cell that differs, or with `row`, a row that came or went."""

    cell: str
    before: str | None
    after: str | None
    row: bool


class Shift(Record):
    """The first side's chance in a match-up. It is None in a book that lacks that match-up."""

    fighters: tuple[str, str]
    before: float | None
    after: float | None
    change: float | None
    method: Literal["exact", "simulated"]


class Diff(Table):
    """What an edit changed. Its rows are the match-ups."""

    cells: tuple[Change, ...]
    pairings: tuple[Shift, ...]

    def _rows(self) -> Sequence[Row]:
        keys = ("before", "after", "change", "method")
        return [_pair(it.fighters) | {k: getattr(it, k) for k in keys} for it in self.pairings]

    def _caption(self) -> str:
        names = [change.cell for change in self.cells]
        return f"Changed: {', '.join(names[:20]) or 'nothing'}{', …' if names[20:] else ''}"


class Influence(Record):
    """The first side's chance with one thing a little lower, and a little higher."""

    parameter: str
    kind: Literal["number", "move"]
    values: tuple[Number | str, Number | str]
    wins: tuple[float, float]
    change: float
    method: Literal["exact", "simulated"]


class Sensitivity(Table):
    """Each number and move, ranked by what it does to the first side's chance."""

    _formats = _CHART_FORMATS
    fighters: tuple[str, str]
    win: float
    parameters: tuple[Influence, ...]

    def _rows(self) -> Sequence[Row]:
        keys = ("parameter", "kind", "low", "high", "wins_low", "wins_high", "change", "method")
        rows = (
            (i.parameter, i.kind, *i.values, *i.wins, i.change, i.method) for i in self.parameters
        )
        return [dict(zip(keys, row, strict=True)) for row in rows]

    def _caption(self) -> str:
        return f"What moves the chance that {self.fighters[0]} wins"


def _pair(names: tuple[str, str]) -> Row:
    return {"first": names[0], "second": names[1]}
