"""Answers about the tree."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from ._record import Record
from ._result import Result, Row, Table, picture


class Walk(Table):
    """A visit to every node down to a level."""

    nodes: int
    order: Literal["bfs", "dfs"]
    seconds: float
    build_seconds: float
    vertices: int
    peak: int
    """The largest size of the queue or the stack."""

    def _rows(self) -> Sequence[Row]:
        return [{key: value for key, value in self._data.items() if key != "warnings"}]


class Step(Record):
    """One level of a win."""

    fighter: str
    attack: str | None
    """None for a pass."""
    effective: bool
    damage: int
    text: str | None
    """The step in words, unless the fight is a plain duel."""


class Win(Table):
    """A side's easiest win."""

    _keys = {"probability": "exact", "total_probability": "total_exact"}
    level: int
    probability: Fraction
    steps: tuple[Step, ...]
    sequences: int | None
    """How many wins are as short, unless counting them would pass a limit."""
    total_probability: Fraction | None

    def _rows(self) -> Sequence[Row]:
        steps = enumerate(self._data["steps"], 1)
        return [
            {"level": level} | {k: step[k] for k in step if k != "targets"} for level, step in steps
        ]

    def _caption(self) -> str:
        return f"A win in {self.level} levels, with a chance of {self._data['probability']:.4g}"


class Level(Record):
    """The nodes of one level, and of all down to it."""

    level: int
    nodes: int
    total: int


class Count(Table):
    """The size of each level."""

    levels: tuple[Level, ...]

    def _rows(self) -> Sequence[Row]:
        return [{"level": it.level, "nodes": it.nodes, "total": it.total} for it in self.levels]


class Tree(Result):
    """A picture of the tree. Its nodes and edges are in `to_dict()`."""

    _formats = ("text", "json", "svg", "dot", "mermaid")
    fighters: tuple[str, ...]

    def _repr_html_(self) -> str:
        return picture(self.render("svg"), f"The tree of {', '.join(self.fighters)}")


class Mark(Record):
    """The verdict on one output."""

    file: str
    correct: bool
    verdict: Literal["right", "wrong", "unmarked"]
    problem: str | None


class Marks(Table):
    """The verdicts on what other programs printed."""

    files: tuple[Mark, ...]

    def _rows(self) -> Sequence[Row]:
        return [
            mark.to_dict() | {"reading": " and ".join(mark._data["reading"])} for mark in self.files
        ]
