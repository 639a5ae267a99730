"""From Python's values and tables to the text of cells and sheets."""

import csv
import io
import math
import numbers
import re
import sys
from collections.abc import Iterable, Mapping
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas

Cell: TypeAlias = str | float | Fraction | Decimal | None
Rows: TypeAlias = "pandas.DataFrame | Iterable[Mapping[str, object]]"
Grid: TypeAlias = "pandas.DataFrame | Mapping[Any, Mapping[Any, object]]"


def digits(count: int) -> Context:
    """Rounds to so many digits, whatever the caller has made of `decimal`'s own contexts."""
    return Context(count, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX, 1, 0, [], [])


def cell(value: object, place: str) -> str:
    """What would be typed into a spreadsheet for this value. `place` names it in an error."""
    pandas, numpy = sys.modules.get("pandas"), sys.modules.get("numpy")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return ""
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bool) or (numpy and isinstance(value, numpy.bool_)):
        return "true" if value else "false"
    if isinstance(value, numbers.Rational):
        return str(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal):
        if math.isnan(value):
            return ""
        if math.isinf(value):
            raise ValueError(f"{place} is infinite; for no limit, leave it blank")
        # A spreadsheet keeps 15 digits, so 0.1 + 0.2 is 0.3. Going by the value's own text keeps a
        # 32-bit 0.1 at 0.1.
        text = float.__repr__(value) if isinstance(value, float) else str(value)
        return format(Decimal(text).normalize(digits(15)), "f")
    raise TypeError(f"{place} is a {type(value).__name__}; give a number, text or None")


def sheet(name: str, table: Rows) -> tuple[str, str]:
    """A sheet with a heading for each column of a frame, or for each key of some dictionaries."""
    if _is_frame(table):
        frame: Any = table
        if any(label is not None and label not in frame.columns for label in frame.index.names):
            frame = frame.reset_index()
        return _csv(name, [frame.columns, *_rows_of(frame)])
    rows: list[object] = list(table) if isinstance(table, Iterable) else [table]
    records = [row for row in rows if isinstance(row, Mapping)]
    if len(records) < len(rows):
        raise TypeError(f"{name.lower()} must be a DataFrame, or a dictionary for each row")
    headings = list({key: None for row in records for key in row})
    return _csv(name, [headings, *([row.get(key) for key in headings] for row in records)])


def grid(name: str, table: Grid, callers: list[tuple[str, str]]) -> tuple[str, str]:
    """A lookup sheet, whose first column labels its rows. `callers` are the sheets that use it."""
    if name.strip().lower() in ("fighters", "moves", "rules", "checks") or "/" in name:
        raise ValueError(f"a grid cannot be called {name!r}; give it another name")
    if _is_frame(table):
        frame: Any = table
        if frame.index.nlevels > 1 or frame.columns.nlevels > 1:
            raise ValueError(f"the grid {name} has labels of several levels; keep one")
        if _has_labels_in_column(name, frame, callers):
            return _csv(name, [frame.columns, *_rows_of(frame)])
        rows = ([label, *row] for label, row in zip(frame.index, _rows_of(frame), strict=True))
        return _csv(name, [[name, *frame.columns], *rows])
    if not isinstance(table, Mapping) or not all(isinstance(r, Mapping) for r in table.values()):
        raise TypeError(f"the grid {name} must be a DataFrame, or a dictionary of dictionaries")
    return sheet(name, [{"": label, **row} for label, row in table.items()])


def _has_labels_in_column(name: str, frame: Any, callers: list[tuple[str, str]]) -> bool:
    """Whether the first column labels the rows, and the index only numbers them.

    Whole numbers in an index with no name may be either: sorting and filtering leave them too.
    """
    index = list(frame.index)
    if frame.columns.size < 2 or not all(isinstance(label, numbers.Integral) for label in index):
        return False
    if frame.index.name is not None:
        return False
    _, text = _csv(name, [frame.columns, *_rows_of(frame)])
    (heading, *labels), *others = zip(*csv.reader(io.StringIO(text)), strict=True)
    if not heading or heading.startswith("Unnamed: "):
        return True
    if _is_number(heading) or "" in labels or len(set(labels)) < len(labels):
        return False
    if all(_is_number(column[0]) for column in others):
        return True
    # Each cell is quoted, and so is each text in a formula.
    tops, _, bodies = zip(*(text.lower().partition("\n") for _, text in callers), strict=True)
    is_looked_up, is_stat = (f'"{heading.lower()}"' in "".join(part) for part in (bodies, tops))
    if is_looked_up and not is_stat:
        return False
    has_words = not any(label[0].isdigit() or _is_number(label) for label in labels)
    has_values = all(_is_number(value) for column in others for value in column[1:] if value)
    if sorted(index) == list(range(len(index))) or (has_words and has_values):
        return True
    raise ValueError(
        f"the rows of the grid {name} could be labelled by its index or by its column {heading!r}; "
        f"pass frame.rename_axis('row') for the index, or frame.set_index({heading!r})"
    )


def _is_number(text: str) -> bool:
    return re.fullmatch(r"[-+]?\d+([./]\d+)?%?", text.strip()) is not None


def _is_frame(table: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(table, pandas.DataFrame)


def _rows_of(frame: Any) -> Iterable[Iterable[object]]:
    """Column by column, since pandas would widen the values of a row to one type."""
    return zip(*(column.array for _, column in frame.items()), strict=True)


def _csv(name: str, rows: Iterable[Iterable[object]]) -> tuple[str, str]:
    text = io.StringIO()
    # Quoted, so that no cell can pass for a comment or suggest another separator.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    for number, row in enumerate(rows, 1):
        writer.writerow(
            cell(value, f"row {number}, column {column} of {name}")
            for column, value in enumerate(row, 1)
        )
    return name, text.getvalue()
