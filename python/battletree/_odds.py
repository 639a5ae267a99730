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


class Smart(Record):
    """How smart play was found, where best play was too large to solve."""

    learnt_from: int
    """The fights of practice, none of which is among those that measured it."""
    floor: bool
    """The other side is scripted, so best play does at least as well."""
    keeps_script: bool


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
    mean: float | None
    """That of the measure that the book goes `by`."""
    mean_interval: tuple[float, float] | None
    goal: float | None
    goal_interval: tuple[float, float] | None
    smart: Smart | None

    def _row(self, wins: Sequence[object], names: Sequence[str], draw: object, rest: object) -> Row:
        row: Row = {f"{name}_wins": chance for name, chance in zip(names, wins, strict=True)}
        row |= {"draw": draw, "undecided": rest, "mean_levels": self.mean_levels}
        row |= {"mean_rounds": self.mean_rounds, "method": self.method}
        row |= {key: self._data[key] for key in ("mean", "goal") if key in self._data}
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


class MeasuredValue(Record):
    """The chance that a measure ends with this value."""

    value: float
    probability: float


class Measure(Record):
    """One of the designer's own figures, over the fights that end."""

    name: str
    mean: float | None
    interval: tuple[float, float] | None
    values: tuple[MeasuredValue, ...]


class Encounter(Record):
    """One fight of a run. Its chances are out of all runs."""

    name: str
    reached: float
    won: float
    hp_lost: float | None
    """The mean for the first side, in the runs that reach it."""


class Account(Record):
    """How often a move is used in one fight, and the HP that it takes and gives, on average."""

    fighter: str
    move: str
    uses: float
    damage: float
    healing: float


class _Fight(_Found, Table):
    fighters: tuple[str, str]
    """The names of the sides."""
    median_levels: int | None
    p90_levels: int | None
    p99_levels: int | None
    remaining_hp: tuple[float | None, float | None]
    knockouts: tuple[KnockOuts, ...]
    fates: tuple[Fate, ...]
    measures: tuple[Measure, ...] | None
    encounters: tuple[Encounter, ...] | None
    moves: tuple[Account, ...] | None
    """None unless it is affordable or `details` were asked for, and where a fight may never end."""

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
    goal: float | None
    interval: tuple[float, float] | None
    """If simulated, a 99% interval for `win`."""
    too_close: bool | None
    """If simulated, whether it cannot be told apart from the first move."""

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
    smart: Smart | None

    def _rows(self) -> Sequence[Row]:
        return [move._row() for move in self.moves]

    def _caption(self) -> str:
        return f"{self.fighter}'s moves, best first"


class Weighted(Record):
    """One move of a mix."""

    move: str
    weight: int


class Rule(Record):
    """The fighter makes this move if it can and the condition holds."""

    fighter: str
    move: str
    when: str
    mix: tuple[Weighted, ...] | None
    """If it picks among several moves at random, of which `move` is the likeliest."""

    def _moves(self) -> str:
        return " : ".join(f"{it.move} {it.weight}" for it in self.mix or ()) or self.move


class Strategy(Table):
    """Best play as a few rules, and the side's chance by them, by its script and at best."""

    side: str
    opponent: str
    rules: tuple[Rule, ...]
    keeps_script: bool
    """Whether a fighter with no rule left goes by its script, and not at random."""
    win: float
    scripted: float
    optimal: float
    gap_closed: float | None
    smart: Smart | None
    """If it is there, `optimal` is the chance by smart play."""

    def _rows(self) -> Sequence[Row]:
        return [{"fighter": it.fighter, "move": it._moves(), "when": it.when} for it in self.rules]

    def _caption(self) -> str:
        best = "by smart play" if self.smart else "at best"
        return (
            f"{self.side} wins {self.win:.2%} by these rules, "
            f"{self.scripted:.2%} by script and {self.optimal:.2%} {best}"
        )
