"""A book, and the questions that it answers."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypeAlias, TypeVar, Unpack, overload

from . import _arguments as given
from . import _engine, _sheets, results
from ._arguments import SCRIPTED, Finding, Play, Solving
from ._errors import warn
from ._record import Json
from ._sheets import Cell, Grid, Rows

Path: TypeAlias = str | os.PathLike[str]
AnyResult = TypeVar("AnyResult", bound=results.Result)


def load(path: Path | None = None) -> "Book":
    """Reads a book, a TOML battle, or a folder with `pikachu.txt` and `blastoise.txt`.

    With no path, it is the built-in battle. Later changes to the files do not reach the book.
    """
    origin = _engine.Origin('"builtin"') if path is None else _engine.Origin.read(_path(path))
    return Book._checked(origin, {}, {})


def sample(name: str) -> "Book":
    """One of the built-in books, such as `"starter"`, `"ogre"` or `"boss"`."""
    return Book._checked(_engine.Origin(json.dumps({"sample": given.text("name", name)})), {}, {})


def import_bestiary(file: Path, output: Path) -> "Book":
    """Writes the monsters of a 5e-database JSON file as a new book, and opens that."""
    load()._ask(None, {"ask": "import", "file": _path(file), "path": _path(output)})
    return load(output)


def from_tables(
    fighters: Rows,
    moves: Rows,
    *,
    rules: Mapping[str, Cell] | None = None,
    checks: "Rows | None" = None,
    encounters: "Rows | None" = None,
    measures: "Rows | None" = None,
    knobs: "Rows | None" = None,
    grids: Mapping[str, Grid] | None = None,
) -> "Book":
    """A book whose sheets are frames, or lists with a dictionary for each row.

    NaN and None are blank, and `3.0` is 3. Errors count the headings as row 1.
    """
    sheets = [_sheets.sheet("Fighters", fighters), _sheets.sheet("Moves", moves)]
    if rules is not None and (named := given.cells(rules)):
        sheets.append(_sheets.sheet("Rules", [{"Rule": r, "Value": v} for r, v in named]))
    more = {"Checks": checks, "Encounters": encounters, "Measures": measures, "Knobs": knobs}
    sheets += [_sheets.sheet(name, rows) for name, rows in more.items() if rows is not None]
    sheets += [_sheets.grid(name, grid, sheets[:2]) for name, grid in (grids or {}).items()]
    return Book._checked(_engine.Origin.of_sheets("tables", sheets), {}, {})


class Book:
    """Fighters and their moves. It never changes: `set`, `at` and the like give another book."""

    __module__ = "battletree"
    __slots__ = ("_origin", "_setup", "_limits", "_sides")
    _origin: _engine.Origin
    _setup: Json
    _limits: Json
    _sides: tuple[str, ...]

    def __init__(self) -> None:
        raise TypeError("make a book with battletree.load, sample or from_tables")

    @classmethod
    def _of(cls, origin: _engine.Origin, setup: Json, limits: Json, sides: Iterable[str]) -> Self:
        book = object.__new__(cls)
        book._origin, book._setup, book._limits, book._sides = origin, setup, limits, tuple(sides)
        return book

    @classmethod
    def _checked(cls, origin: _engine.Origin, setup: Json, limits: Json) -> Self:
        sides, warnings = origin.sides(json.dumps(setup))
        warn(warnings)
        return cls._of(origin, setup, limits, sides)

    def _state(self) -> str:
        return json.dumps([self._origin.to_json(), self._setup, self._limits, self._sides])

    def __reduce__(self) -> tuple[Any, tuple[str]]:
        return _restore, (self._state(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Book) and self._state() == other._state()

    def __hash__(self) -> int:
        return hash(self._state())

    def __repr__(self) -> str:
        changes = [*self._setup.get("set", ()), *self._setup.get("at", ())]
        changed = "".join(f", {name}={value!r}" for name, value in changes)
        return f"<Book: {' vs '.join(self.sides)}{changed}>"

    @property
    def sides(self) -> tuple[str, ...]:
        """The names of the sides. With more than two, `between` picks a fight."""
        return self._sides

    def set(self, cells: Mapping[str, Cell]) -> Self:
        """With these cells changed, named as the command's `--set` names them.

        A name is `FIGHTER.STAT`, `FIGHTER.MOVE.COLUMN`, `GRID.ROW.COLUMN` or `rules.RULE`.
        """
        return self._with(set=[*self._setup.get("set", ()), *given.cells(cells)])

    def at(self, position: Mapping[str, Cell]) -> Self:
        """From a position in mid-fight, with every bound as it was.

        The names are `FIGHTER.STAT`, `FIGHTER.MOVE.uses`, `FIGHTER.MOVE.cooldown`,
        `FIGHTER.last_move`, `FIGHTER.hand`, `FIGHTER.discard`, `round`, `order` and `turn`.
        Cards are listed with commas, as in `"Slash,Slash,Guard"`.
        """
        return self._with(at=[*self._setup.get("at", ()), *given.cells(position)])

    def between(self, first: str, second: str) -> Self:
        """The fight between two of its sides or fighters, listed in this order.

        Each may be a list, such as `"3 Ogre + 2 Wolf"`.
        """
        pair = f"{given.text('first', first)},{given.text('second', second)}"
        return self._with(fighters=pair, encounters=None)

    def through(self, *encounters: str, side: str | None = None) -> Self:
        """A run of these rows of its Encounters sheet, or of all, by `side` or else its first."""
        names = ",".join(given.text("an encounter", name) for name in encounters)
        return self._with(encounters=names or "all", fighters=given.text_or_none("side", side))

    def with_measure(self, name: str, formula: str) -> Self:
        """With one more figure to work out when the fight ends."""
        measure = (given.text("name", name), given.text("formula", formula))
        return self._with(measure=[*self._setup.get("measure", ()), measure])

    def with_goal(self, goal: str) -> Self:
        """With best play after the mean of a measure or a formula, and not wins minus losses."""
        return self._with(goal=given.text("goal", goal))

    def by(self, measure: str) -> Self:
        """With `sweep`, `balance`, `matrix` and `sensitivity` going by this measure's mean."""
        return self._with(by=given.text("measure", measure))

    def with_limits(
        self, *, max_memory: float | None = None, max_work: float | None = None
    ) -> Self:
        """Under other limits: bytes of memory, and steps of work of about a nanosecond each."""
        asked = {"max_memory": max_memory, "max_work": max_work}
        limits = {name: given.whole(name, most) for name, most in asked.items() if most is not None}
        return self._of(self._origin, self._setup, self._limits | limits, self._sides)

    def _with(self, **changes: object) -> Self:
        return self._checked(self._origin, self._setup | changes, self._limits)

    def _ask(
        self, format: str | None, question: Json, before: "Book | None" = None
    ) -> tuple[_engine.Answer, str]:
        request = json.dumps({"setup": self._setup, "question": question} | self._limits)
        answer, warnings, view = self._origin.ask(request, format, (before or self)._origin)
        warn(warnings)
        return answer, view

    def _result(self, kind: type[AnyResult], ask: str, /, **question: object) -> AnyResult:
        answer, view = self._ask("json", {"ask": ask} | question)
        return kind(json.loads(view), answer)

    @overload
    def odds(
        self,
        *,
        exact: Literal[False] = False,
        level: int = 0,
        details: bool = False,
        **solving: Unpack[Solving],
    ) -> results.Odds: ...
    @overload
    def odds(
        self,
        *,
        exact: Literal[True],
        level: int = 0,
        details: bool = False,
        **solving: Unpack[Solving],
    ) -> results.ExactOdds: ...
    @overload
    def odds(
        self, *, exact: bool, level: int = 0, details: bool = False, **solving: Unpack[Solving]
    ) -> results.Odds | results.ExactOdds: ...
    def odds(
        self,
        *,
        exact: bool = False,
        level: int = 0,
        details: bool = False,
        **solving: Unpack[Solving],
    ) -> results.Odds | results.ExactOdds:
        """Who wins, and how soon. With `exact`, the chances are fractions.

        `level` is the one at which a plain duel starts. `details` asks for the breakdown by move
        whatever it costs, and prints it. These options are for every method that finds odds:

        play: `"scripted"`, `"optimal"` or `"smart"` for each side.
        within: the level to stop at, leaving the rest undecided.
        tolerance: the error to get below.
        method: `"auto"`, `"exact"` or `"simulate"`.
        runs, seed: for a simulation.
        effort: the steps of work for smart play that is too large to solve.
        """
        question = {"solving": given.solving(solving), "level": given.level(level)}
        question["details"] = "with" if details else "if_affordable"
        if exact:
            return self._result(results.ExactOdds, "odds", exact=True, **question)
        return self._result(results.Odds, "odds", exact=False, **question)

    def advise(
        self,
        *,
        opponent: Play = "scripted",
        side: str | None = None,
        level: int = 0,
        within: int | None = None,
        **finding: Unpack[Finding],
    ) -> results.Advice:
        """Ranks the moves of whoever is to act, or in simultaneous turns, those of `side`.

        With `within`, they go by the chance to have won by that level.
        """
        return self._result(
            results.Advice,
            "advise",
            side=given.text_or_none("side", side),
            level=given.level(level),
            solving=given.against(opponent, finding)
            | {"within": given.level_or_none("within", within)},
        )

    def strategy(
        self,
        side: str,
        *,
        rules: int = 6,
        opponent: Play = "scripted",
        output: Path | None = None,
        **finding: Unpack[Finding],
    ) -> results.Strategy:
        """Best play as at most this many rules. A book that follows them is written to `output`."""
        return self._result(
            results.Strategy,
            "strategy",
            side=given.text("side", side),
            rules=given.whole("rules", rules),
            output=None if output is None else _path(output),
            solving=given.against(opponent, finding),
        )

    def sweep(
        self, vary: Mapping[str, Iterable[Cell] | str], **solving: Unpack[Solving]
    ) -> results.Sweep:
        """The odds for each value of one cell, or each pair of values of two, in ascending order.

        Values are a range, any other numbers, or text like `"1..2:0.25"`.
        """
        if not isinstance(vary, Mapping):
            raise TypeError(
                'give a dictionary of cells and values, like {"ogre.hp": range(40, 80)}'
            )
        axes = [given.axis(name, values) for name, values in vary.items()]
        return self._result(results.Sweep, "sweep", vary=axes, solving=given.solving(solving))

    def balance(
        self,
        cell: str,
        target: float = 0.5,
        *,
        side: str | None = None,
        values: range | str | None = None,
        **solving: Unpack[Solving],
    ) -> results.Balance:
        """The values of a cell between which a side's chance crosses the target.

        By default the side is the one whose cell it is.
        """
        name = given.text("cell", cell)
        return self._result(
            results.Balance,
            "balance",
            vary=name if values is None else given.span(name, values),
            target=given.real("target", target),
            side=given.text_or_none("side", side),
            solving=given.solving(solving),
        )

    def matrix(self, **solving: Unpack[Solving]) -> results.Matrix:
        """The odds of every ordered pair of sides."""
        return self._result(results.Matrix, "matrix", solving=given.solving(solving))

    def sensitivity(self, *only: str, **solving: Unpack[Solving]) -> results.Sensitivity:
        """Ranks each number and move by what it does to the first side's chance.

        With names, it keeps to those fighters, sides, moves and columns.
        """
        names = [given.text("a name", name) for name in only]
        how = given.solving(solving)
        return self._result(results.Sensitivity, "sensitivity", only=names, solving=how)

    def check(self, **solving: Unpack[Solving]) -> results.Review:
        """Warns of what looks unmeant, and runs the Checks sheet."""
        return self._result(results.Review, "check", solving=given.solving(solving))

    def tune(
        self,
        vary: Mapping[str, range | str] | None = None,
        *,
        output: Path | None = None,
        **solving: Unpack[Solving],
    ) -> results.Tuned:
        """Looks for a few small changes that make the checks pass, which `set` can then apply.

        It changes the cells of `vary`, or else of the Knobs sheet. A copy is written to `output`.
        """
        if not isinstance(vary, Mapping | None):
            raise TypeError(
                'give a dictionary of cells and ranges, like {"ogre.hp": range(40, 80)}'
            )
        return self._result(
            results.Tuned,
            "tune",
            vary=[given.span(given.text("a name", n), span) for n, span in (vary or {}).items()],
            output=None if output is None else _path(output),
            solving=given.solving(solving),
        )

    def diff(self, new: "Book", **solving: Unpack[Solving]) -> results.Diff:
        """The cells that differ in a newer book, and every match-up's odds before and after."""
        if not isinstance(new, Book):
            raise TypeError(f"new must be a Book, not {new!r}; open it with battletree.load")
        question = {"ask": "diff", "before": self._setup, "solving": given.solving(solving)}
        answer, view = new._ask("json", question, before=self)
        return results.Diff(json.loads(view), answer)

    def layer(self, level: int, *, leaves: bool = False, merged: bool = False) -> results.Layer:
        """Part 1: a lazy iterator over the nodes of a level.

        `leaves` adds earlier knock-outs. `merged` gives each state once, and finds them all first.
        """
        question = {"level": given.level(level), "leaves": bool(leaves), "merged": bool(merged)}
        answer, _ = self._ask(None, {"ask": "layer"} | question)
        return results.Layer(answer.stream())

    def walk(
        self, level: int, order: Literal["bfs", "dfs"] = "dfs", *, force: bool = False
    ) -> results.Walk:
        """Part 2: visits every node down to a level. `force` lifts the limit of 10^11 nodes."""
        how = given.one_of("order", order, ("bfs", "dfs"))
        return self._result(
            results.Walk, "walk", level=given.level(level), order=how, force=bool(force)
        )

    def easiest_win(
        self, side: str, *, tie: Literal["probable", "first"] = "probable"
    ) -> results.Win:
        """Part 3: the win with the fewest levels. Raises `NoAnswerError` if there is none."""
        return self._result(
            results.Win,
            "win",
            side=given.text("side", side),
            tie=given.one_of("tie", tie, ("probable", "first")),
            details="if_affordable",
        )

    def verify(
        self,
        part: Literal[1, 2, 3],
        asked: int | str,
        outputs: Path | Iterable[Path] | Mapping[str, str],
    ) -> results.Marks:
        """Marks what other programs printed for a part, given the level or side that was `asked`.

        The outputs are files or folders, or a dictionary of names and what was printed.
        """
        if part not in (1, 2, 3):
            raise ValueError(f"part cannot be {part!r}; choose from 1, 2, 3")
        task = {1: "layer", 2: "walk", 3: "win"}[part]
        subject = given.text("the side", asked) if part == 3 else given.level(asked)
        submissions: list[Json]
        if isinstance(outputs, Mapping):
            printed = (
                (given.text("a name", n), given.text("an output", t)) for n, t in outputs.items()
            )
            submissions = [{"printed": [name, list(text.encode())]} for name, text in printed]
        else:
            paths = [outputs] if isinstance(outputs, str | os.PathLike) else outputs
            submissions = [{"path": _path(path)} for path in paths]
        return self._result(results.Marks, "verify", part={task: subject}, submissions=submissions)

    def count(self, level: int) -> results.Count:
        """Counts the nodes of each level, without visiting them."""
        return self._result(results.Count, "count", level=given.level(level))

    def tree(
        self, level: int | None = None, *, merged: bool = False, path: str | None = None
    ) -> results.Tree:
        """Draws the tree down to a level, or the easiest win of the side named by `path`."""
        if (level is None) == (path is None) or (merged and path is not None):
            raise TypeError("give either a level, which may be merged, or a path")
        side = given.text_or_none("path", path)
        return self._result(
            results.Tree, "tree", level=given.level(level or 0), merged=bool(merged), path=side
        )

    def report(
        self,
        *,
        depth: int | None = None,
        play: tuple[Play, Play] = SCRIPTED,
        effort: float | None = None,
    ) -> str:
        """A self-contained HTML page about the fight, with an explorer."""
        question = {"depth": given.level_or_none("depth", depth), "play": given.plays(play)}
        return self._ask(
            "text", {"ask": "report", "effort": given.whole_or_none("effort", effort)} | question
        )[1]

    def export(
        self, language: Literal["prism", "drn"], *, play: tuple[Play, Play] = SCRIPTED
    ) -> str:
        """The fight as a model for the PRISM or Storm model checker."""
        name = given.one_of("language", language, ("prism", "drn"))
        return self._ask("text", {"ask": "export", "language": name, "play": given.plays(play)})[1]

    def save(self, path: Path) -> None:
        """Writes an `.xlsx` workbook, or a folder of CSV files. Nothing is overwritten."""
        self._ask(None, {"ask": "save", "path": _path(path)})


def _path(path: Path) -> str:
    return given.text("a path", os.fspath(path))


def _restore(state: str) -> Book:
    origin, setup, limits, sides = json.loads(state)
    return Book._of(_engine.Origin(origin), setup, limits, sides)
