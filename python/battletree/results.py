"""The types of answers. Only a `Book` makes them.

Attributes are named and meant as the keys of the command's JSON, which `to_dict()` gives. Pairs
go by side, in listed order. A probability that is known exactly is a `Fraction`.
"""

from ._layer import Layer, Node
from ._odds import (
    Account,
    Advice,
    Draws,
    Encounter,
    ExactOdds,
    Fate,
    FinalHp,
    KnockOuts,
    Measure,
    MeasuredValue,
    Move,
    Odds,
    Rule,
    Smart,
    Strategy,
    Summary,
    Teammate,
    Weighted,
)
from ._result import Result, Table
from ._tree import Count, Level, Mark, Marks, Step, Tree, Walk, Win
from ._tuning import (
    Adjustment,
    Balance,
    Change,
    Check,
    Crossing,
    Diff,
    Influence,
    KnobLimit,
    Matrix,
    Pairing,
    Point,
    Review,
    Sensitivity,
    Shift,
    Sweep,
    Trial,
    Tuned,
)

__all__ = [
    "Account", "Adjustment", "Advice", "Balance", "Change", "Check", "Count", "Crossing", "Diff",
    "Draws", "Encounter", "ExactOdds", "Fate", "FinalHp", "Influence", "KnobLimit", "KnockOuts",
    "Layer", "Level", "Mark", "Marks", "Matrix", "Measure", "MeasuredValue", "Move", "Node", "Odds",
    "Pairing", "Point", "Result", "Review", "Rule", "Sensitivity", "Shift", "Smart", "Step",
    "Strategy", "Summary", "Sweep", "Table", "Teammate", "Tree", "Trial", "Tuned", "Walk",
    "Weighted", "Win",
]  # fmt: skip
