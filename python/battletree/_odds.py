"""Answers about one whole fight."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from ._record import Record
from ._result import Row, Table


class Draws(Record):
    """The kinds of draw."""

    endless: float
    both_fall: float
    time_up: float


class _Found(Record):
    method: Literal["exact", "simulated"]
    runs: int | None
    seed: int | None
    interval: tuple[tuple[float, float], tuple[float, float]] | None
    """If simulated, a 99% interval for each side's chance."""
    settled: bool
    """False if a limit was met before the tolerance. The bounds still hold."""
    draws: Draws
    mean_levels: float | None
    mean_rounds: float | None

    def _row(self, wins: Sequence[object], names: Sequence[str], draw: object, rest: object) -> Row:
        row: Row = {f"{name}_wins": chance for name, chance in zip(names, wins, strict=True)}
        row |= {"draw": draw, "undecided": rest, "mean_levels": self.mean_levels}
        row |= {"mean_rounds": self.mean_rounds, "method": self.method}
        for name, (low, high) in zip(names, self.interval or (), strict=False):
            row |= {f"{name}_wins_low": low, f"{name}_wins_high": high}
        return row


class Summary(_Found):
    """The headline odds of one fight."""

    wins: tuple[float, float]
    draw: float
    undecided: float
    """The bound on the error, and whatever `within` cut off."""

    def _columns(self, names: Sequence[str] = ("first", "second")) -> Row:
        return self._row(self.wins, names, self.draw, self.undecided)


class FinalHp(Record):
    """The chance that a fighter ends with this HP."""

    hp: int
    probability: float


class Fate(Record):
    """How the fight ends for one fighter."""

    fighter: str
    falls: float | None
    """None if best play gave the chances alone."""
    final_hp: tuple[FinalHp, ...]


class KnockOuts(Record):
    """Each side's chance to win on this level."""

    level: int
    wins: tuple[float, float]


class _Fight(_Found, Table):
    fighters: tuple[str, str]
    """The names of the sides."""
    median_levels: int | None
    p90_levels: int | None
    p99_levels: int | None
    remaining_hp: tuple[float | None, float | None]
    knockouts: tuple[KnockOuts, ...]
    fates: tuple[Fate, ...]

    def _endings(self, chances: Sequence[object]) -> Sequence[Row]:
        names = [f"{name} wins" for name in self.fighters] + ["Draw", "Undecided"]
        rows: list[Row] = [{"Ending": n, "Chance": c} for n, c in zip(names, chances, strict=True)]
        for row, (low, high) in zip(rows, self.interval or (), strict=False):
            row["99% interval"] = f"{low} to {high}"
        return rows

    def _caption(self) -> str:
        how = f"simulated over {self.runs:,} fights" if self.runs else "exact"
        how = how if self.settled or self.runs else "bounds only"
        length = "" if self.mean_rounds is None else f", {self.mean_rounds:.1f} rounds on average"
        return f"{' vs '.join(self.fighters)}: {how}{length}"


class Odds(Summary, _Fight):
    """Who wins, and how soon."""

    def _rows(self) -> Sequence[Row]:
        return [self._columns(self.fighters)]

    def _shown_rows(self) -> Sequence[Row]:
        return self._endings([*self.wins, self.draw, self.undecided])


class ExactOdds(_Fight):
    """`Odds` whose chances are fractions."""

    _keys = {"wins": "exact.wins", "draw": "exact.draw", "undecided": "exact.undecided"}
    wins: tuple[Fraction, Fraction]
    draw: Fraction
    undecided: Fraction

    def _rows(self) -> Sequence[Row]:
        return [self._row(self.wins, self.fighters, self.draw, self.undecided)]

    def _shown_rows(self) -> Sequence[Row]:
        return self._endings([*self.wins, self.draw, self.undecided])


class Teammate(Record):
    """What another fighter of the side does in the same simultaneous turn."""

    fighter: str
    attack: str | None
    """None for a pass."""
    targets: tuple[str, ...]


class Move(Record):
    """A move, with the chances of the side that makes it and plays its best from then on."""

    attack: str
    targets: tuple[str, ...]
    win: float
    lose: float
    draw: float
    undecided: float
    mean_levels: float | None
    share: float
    """How often best play picks it."""
    along_with: tuple[Teammate, ...] | None

    def _row(self) -> Row:
        row = self.to_dict() | {"targets": ", ".join(self.targets)}
        for other in row.pop("along_with", ()):
            row[f"{other['fighter']} attack"] = other["attack"]
            row[f"{other['fighter']} targets"] = ", ".join(other["targets"])
        return row


class Advice(Table):
    """The usable moves of a position, best first."""

    fighter: str
    moves: tuple[Move, ...]
    settled: bool

    def _rows(self) -> Sequence[Row]:
        return [move._row() for move in self.moves]

    def _caption(self) -> str:
        return f"{self.fighter}'s moves, best first"


class Rule(Record):
    """The fighter makes this move if it can and the condition holds."""

    fighter: str
    move: str
    when: str


class Strategy(Table):
    """Best play as a few rules, and the side's chance by them, by its script and at best."""

    side: str
    rules: tuple[Rule, ...]
    win: float
    scripted: float
    optimal: float
    gap_closed: float | None

    def _rows(self) -> Sequence[Row]:
        return [rule.to_dict() for rule in self.rules]

    def _caption(self) -> str:
        return (
            f"{self.side} wins {self.win:.2%} by these rules, "
            f"{self.scripted:.2%} by script and {self.optimal:.2%} at best"
        )
