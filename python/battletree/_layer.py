"""The nodes of a level, found as they are asked for."""

import itertools
import json
from collections import deque
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from . import _engine
from ._record import Json, Record
from ._result import Row, frame, table

if TYPE_CHECKING:
    import pandas

_NODES_SHOWN = 20


class Node(Record):
    """A node of the tree. Its tuples go fighter by fighter."""

    _keys = {"probability": "exact"}
    level: int
    hp: tuple[int, ...]
    pp: tuple[int, ...]
    probability: Fraction
    stats: tuple[Mapping[str, int | str], ...] | None
    """All that can change, unless the fight is a plain duel."""
    turn: str | None
    """Who acts next, unless the fight is over or is a plain duel."""


class Layer(Iterator[Node]):
    """An iterator over the nodes of a level, in tree order and in constant memory."""

    def __init__(self, stream: _engine.Stream) -> None:
        self._stream: _engine.Stream | None = stream
        self._fighters: list[str] = []
        self._ready: deque[Json] = deque()
        self._unfinished = b""

    def __next__(self) -> Node:
        while not self._ready:
            if not self._read():
                raise StopIteration
        return Node(self._ready.popleft())

    def _read(self) -> bool:
        """Takes in some more nodes, unless there are none."""
        if self._stream is None:
            raise RuntimeError("this layer was cut short; ask the book for it again")
        try:
            return self._take(self._stream.read())
        except BaseException:
            # This cancels the work, though a traceback may keep the layer alive.
            self._stream = None
            raise

    def _take(self, piece: bytes | None) -> bool:
        """The JSON has a line that opens it, a line for each node, and a line that closes it."""
        if piece is None:
            return False
        *lines, self._unfinished = (self._unfinished + piece).split(b"\n")
        if lines and not self._fighters:
            self._fighters = json.loads(lines.pop(0) + b"]}")["fighters"]
        nodes = b"".join(line for line in lines if line.startswith(b"{"))
        self._ready += json.loads(b"[" + nodes.removesuffix(b",") + b"]")
        return True

    def to_pandas(self) -> "pandas.DataFrame":
        """Takes all the remaining nodes into a frame."""
        return frame(map(self._row, self))

    def _row(self, node: Node) -> Row:
        stats = node.stats or [
            {"HP": hp, "PP": pp} for hp, pp in zip(node.hp, node.pp, strict=True)
        ]
        row: Row = {"level": node.level}
        for fighter, own in zip(self._fighters, stats, strict=True):
            row |= {f"{fighter}_{name}": value for name, value in own.items()}
        return row | ({"turn": node.turn} if node.stats else {}) | {"probability": node.probability}

    def _repr_html_(self) -> str:
        while len(self._ready) <= _NODES_SHOWN and self._read():
            pass
        rows = [self._row(Node(data)) for data in itertools.islice(self._ready, _NODES_SHOWN)]
        which = "The next" if len(self._ready) > _NODES_SHOWN else "All"
        return table(rows, f"{which} {len(rows)} nodes")
