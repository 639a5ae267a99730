"""The types of answers. Only a `Book` makes them.

Attributes are named and meant as the keys of the command's JSON, which `to_dict()` gives. Pairs
go by side, in listed order. A probability that is known exactly is a `Fraction`.
"""

from ._layer import Layer, Node
from ._odds import (
    Advice,
    Draws,
    ExactOdds,
    Fate,
    FinalHp,
    KnockOuts,
    Move,
    Odds,
    Rule,
    Strategy,
    Summary,
    Teammate,
)
from ._result import Result, Table
from ._tree import Count, Level, Mark, Marks, Step, Tree, Walk, Win
from ._tuning import (
    Balance,
    Change,
    Check,
    Crossing,
    Diff,
    Influence,
    Matrix,
    Pairing,
    Point,
    Review,
    Sensitivity,
    Shift,
    Sweep,
    Trial,
)

__all__ = [
    "Advice", "Balance", "Change", "Check", "Count", "Crossing", "Diff", "Draws", "ExactOdds",
    "Fate", "FinalHp", "Influence", "KnockOuts", "Layer", "Level", "Mark", "Marks", "Matrix",
    "Move", "Node", "Odds", "Pairing", "Point", "Result", "Review", "Rule", "Sensitivity", "Shift",
    "Step", "Strategy", "Summary", "Sweep", "Table", "Teammate", "Tree", "Trial", "Walk", "Win",
]  # fmt: skip
