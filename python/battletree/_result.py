"""What all answers can do: be written in a format, become a frame, and show in a notebook."""

import base64
import html
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from . import _engine
from ._arguments import one_of
from ._record import Json, Record
from ._sheets import digits

if TYPE_CHECKING:
    import pandas

Row = dict[str, object]

_ROWS_SHOWN = 60


class Result(Record):
    """An answer. It prints as the command would, and can be pickled."""

    _formats: ClassVar[tuple[str, ...]] = ("text", "json", "csv")
    # The engine's answer, or after pickling, its views.
    _views: _engine.Answer | Mapping[str, str]

    warnings: tuple[str, ...]
    """All that the command would say beside it: warnings, and notes of what was done."""

    def __init__(self, data: Json, views: _engine.Answer | Mapping[str, str]) -> None:
        super().__init__(data)
        vars(self)["_views"] = views

    def render(
        self, format: Literal["text", "json", "csv", "svg", "dot", "mermaid"] = "text"
    ) -> str:
        """What the command prints in this format."""
        return self._render(one_of("format", format, self._formats))

    def _render(self, format: str) -> str:
        views = self._views
        return views.render(format) if isinstance(views, _engine.Answer) else views[format]

    def __repr__(self) -> str:
        return self.render().rstrip("\n")

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self._data, {name: self._render(name) for name in self._formats})


class Table(Result):
    """An answer that has rows."""

    def to_pandas(self) -> "pandas.DataFrame":
        """Its rows as a frame. This alone needs pandas."""
        return frame(self._rows())

    def _rows(self) -> Sequence[Row]:
        raise NotImplementedError

    def _shown_rows(self) -> Sequence[Row]:
        return self._rows()

    def _caption(self) -> str:
        return ""

    def _repr_html_(self) -> str:
        if "svg" in self._formats:
            return picture(self._render("svg"), self._caption())
        return table(self._shown_rows(), self._caption())


def frame(rows: Iterable[Row]) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas() needs pandas; install it, or use to_dict()") from error
    rows = list(rows)
    try:
        return pandas.DataFrame(rows)
    except OverflowError:  # Counts can pass the largest float.
        return pandas.DataFrame(rows, dtype=object)


def picture(svg: str, description: str) -> str:
    """As an image, so that its styles and those of the notebook stay apart."""
    data = base64.b64encode(svg.encode()).decode()
    return f'<img alt="{html.escape(description)}" src="data:image/svg+xml;base64,{data}">'


def table(rows: Sequence[Row], caption: str) -> str:
    headings = list({heading: None for row in rows for heading in row})
    lines = ["".join(_cell("th", heading) for heading in headings)]
    lines += ["".join(_cell("td", row.get(key)) for key in headings) for row in rows[:_ROWS_SHOWN]]
    if len(rows) > _ROWS_SHOWN:
        lines.append(f'<td colspan="{len(headings)}">{len(rows) - _ROWS_SHOWN:,} more rows</td>')
    style = "caption-side:top;text-align:left;min-width:24em"
    title = f'<caption style="{style}">{_escape(caption)}</caption>'
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    # These classes keep MathJax from taking what is between two $ signs for a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{title}{body}</table>'


def _cell(tag: str, value: object) -> str:
    if isinstance(value, int | Fraction) and max(value.numerator, value.denominator) > 10**30:
        # Too long to read, and maybe too long for `str`.
        value = f"about {digits(6).divide(Decimal(value.numerator), value.denominator)}"
    elif isinstance(value, float):
        # Only a true 1 shows as 1.
        value = repr(value) if 0.999999 < value < 1 else f"{value:.6g}"
    return f"<{tag}>{_escape('' if value is None else str(value))}</{tag}>"


def _escape(text: str) -> str:
    return html.escape(text).replace("$", "<span>$</span>")
