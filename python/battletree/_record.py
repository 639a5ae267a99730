"""Typed, read-only views of the engine's JSON."""

import functools
import inspect
import types
import typing
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Self

Json = dict[str, Any]


class Record:
    """Each annotation of a subclass is an attribute, read from its key when it is first used.

    So an answer costs nothing for the parts of it that nobody looks at.
    """

    # Where an attribute is, if not under its own name. A dot goes into an object.
    _keys: ClassVar[Mapping[str, str]] = {}
    _data: Json

    def __init__(self, data: Json) -> None:
        vars(self)["_data"] = data

    def __init_subclass__(cls) -> None:
        for name, hint in inspect.get_annotations(cls).items():
            if not name.startswith("_"):
                attribute = functools.cached_property(_getter(cls._keys.get(name, name), hint))
                attribute.__set_name__(cls, name)
                setattr(cls, name, attribute)

    def to_dict(self) -> dict[str, Any]:
        """A copy of the JSON that the command gives for this."""
        return typing.cast(Json, _copy(self._data))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and (type(self), self._data) == (type(other), other._data)

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in attributes(type(self)))
        return f"{type(self).__name__}({', '.join(shown)})"

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self._data,)

    if not typing.TYPE_CHECKING:  # A checker would take it to allow any attribute.

        def __setattr__(self, name, value):
            raise AttributeError(f"a {type(self).__name__} cannot be changed")


def attributes(kind: type) -> dict[str, Any]:
    """The types of a record's attributes, by name."""
    hints = typing.get_type_hints(kind)
    return {name: hint for name, hint in hints.items() if not name.startswith("_")}


def _getter(place: str, hint: Any) -> Callable[[Record], Any]:
    *path, last = place.split(".")
    read = _reader(hint)

    def get(record: Record) -> Any:
        data = record._data
        for key in path:
            data = data[key]
        return read(data.get(last))

    return get


def _reader(hint: Any) -> Callable[[Any], Any]:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union) and parts[1:] == (type(None),):
        some = _reader(parts[0])
        return lambda value: None if value is None else some(value)
    if origin is tuple:
        each = _reader(parts[0])
        return lambda values: tuple(map(each, values))
    if origin is Mapping:
        return types.MappingProxyType
    if hint is Fraction:
        return fraction
    if hint is int:
        return integer
    return hint if hint is float or _is_record(hint) else lambda value: value


def _is_record(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Record)


def integer(digits: str | int) -> int:
    """`int` alone refuses text of more than 4,300 digits."""
    return int(Decimal(digits))


@functools.lru_cache(maxsize=4096)
def fraction(text: str) -> Fraction:
    above, _, below = text.partition("/")
    return Fraction(integer(above), integer(below or "1"))


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value
