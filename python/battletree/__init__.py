"""Exact odds, best play and balancing for turn-based battles.

>>> import battletree
>>> round(battletree.load().odds().wins[0], 4)
0.187

`load`, `sample` and `from_tables` give a `Book`, whose methods ask the questions. The types of
the answers are in `battletree.results`.
"""

from . import _engine, results
from ._book import Book, from_tables, import_bestiary, load, sample
from ._errors import BookError, BookWarning, NoAnswerError, TooLargeError

__version__ = _engine.VERSION

__all__ = [
    "Book",
    "BookError",
    "BookWarning",
    "NoAnswerError",
    "TooLargeError",
    "from_tables",
    "import_bestiary",
    "load",
    "results",
    "sample",
]
