"""From Python's values and tables to the text of cells and sheets."""

import csv
import io
import math
import numbers
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas

Cell: TypeAlias = str | float | Fraction | Decimal | None
Rows: TypeAlias = "pandas.DataFrame | Iterable[Mapping[str, object]]"
Grid: TypeAlias = "pandas.DataFrame | Mapping[Any, Mapping[Any, object]]"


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
        return format(Decimal(format(Decimal(str(value)), ".15g")).normalize(), "f")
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


def grid(name: str, table: Grid) -> tuple[str, str]:
    """A lookup sheet, whose first column labels its rows."""
    if name.strip().lower() in ("fighters", "moves", "rules", "checks") or "/" in name:
        raise ValueError(f"a grid cannot be called {name!r}; give it another name")
    if _is_frame(table):
        frame: Any = table
        if type(frame.index).__name__ == "RangeIndex" and frame.index.name is None:
            return sheet(name, frame)
        rows = ([label, *row] for label, row in zip(frame.index, _rows_of(frame), strict=True))
        return _csv(name, [[name, *frame.columns], *rows])
    if not isinstance(table, Mapping) or not all(isinstance(r, Mapping) for r in table.values()):
        raise TypeError(f"the grid {name} must be a DataFrame, or a dictionary of dictionaries")
    return sheet(name, [{"": label, **row} for label, row in table.items()])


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
