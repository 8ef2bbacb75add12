"""Python values on axes and in policies, which the harness knows only as text and as integers."""

import enum
import numbers
import re
from collections.abc import Iterable, Mapping, Set
from ctypes import c_char_p, c_int, sizeof
from typing import Any

from . import _native

Values = Iterable[object] | Mapping[str, object]
"""A list of values, or a dict that gives each a name."""

_SHOWN_AS_POWERS_FROM = 2**13
_INT_LIMIT = 2**31
_DECIMAL = re.compile(r"-?[\d.]+(e[+-]\d+)?")


def label_of(value: object) -> str:
    """The text that stands for a value in series, tables and options."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, tuple | list):
        return "x".join(map(label_of, value))
    if isinstance(value, float):
        return f"{value:.15g}"
    return getattr(value, "__name__", None) or str(value).removeprefix("torch.")


def _add(owner: str, named: dict[str, object], label: str, value: object) -> None:
    # An address would differ in each worker, and the other characters are the options' syntax.
    if not label or label != label.strip() or any(part in label for part in (",", "=", " at 0x")):
        raise ValueError(f"{owner} cannot have a value called {label!r}; name its values in a dict")
    known = named.setdefault(label, value)
    if known is not value and known != value:
        raise ValueError(f"{owner} has two values called {label!r}; name its values in a dict")


def _by_label(owner: str, values: Values) -> dict[str, object]:
    if isinstance(values, str | bytes | Set) or not isinstance(values, Iterable):
        raise TypeError(f"{owner} needs a list of values, not {values!r}")
    pairs = values.items() if isinstance(values, Mapping) else ((label_of(v), v) for v in values)
    named: dict[str, object] = {}
    for label, value in pairs:
        _add(owner, named, str(label), value)
    if not named:
        raise ValueError(f"{owner} has no values")
    return named


def _are_numbers(named: dict[str, object], kind: type = numbers.Real) -> bool:
    """Whether the harness can read each label as its value, which it cannot for `inf` or `True`."""
    return all(
        isinstance(value, kind) and label == label_of(value) and _DECIMAL.fullmatch(label)
        for label, value in named.items()
    )


def _label_among(owner: str, named: dict[str, object], value: object) -> str:
    """The label of a value that is given by itself or by its name. A new value is added."""
    if isinstance(value, str) and value in named:
        return value
    for label, known in named.items():
        if known is value or (type(known) is type(value) and known == value):
            return label
    _add(owner, named, label_of(value), value)
    return label_of(value)


class Axis:
    def __init__(self, name: str, values: Values, quick: Iterable[object] | None) -> None:
        owner = f"the axis {name!r}"
        self.name = name
        self._named = _by_label(owner, values)
        self._labels = list(self._named)
        self._quick = self._labels
        if quick is not None:
            given = _by_label(f"`quick` for {owner}", quick).values()
            self._quick = [_label_among(owner, self._named, value) for value in given]
        self._kind = self._find_kind()

    def _find_kind(self) -> int:
        if not _are_numbers(self._named):
            return _native.AXIS_STRING
        if not _are_numbers(self._named, numbers.Integral):
            return _native.AXIS_FLOAT
        integers = [int(label) for label in self._named]
        are_powers = all(n > 0 and n.bit_count() == 1 for n in integers)
        is_large = max(integers) >= _SHOWN_AS_POWERS_FROM
        return _native.AXIS_POW2 if are_powers and is_large else _native.AXIS_INT

    def _list(self, labels: list[str]) -> bytes:
        if self._kind == _native.AXIS_POW2:
            labels = [str(int(label).bit_length() - 1) for label in labels]
        return f"[{','.join(labels)}]".encode()

    def row(self) -> _native.Axis:
        lists = self._list(self._labels), self._list(self._quick)
        return _native.Axis(self.name.encode(), self._kind, *lists)

    def value(self, text: str) -> object:
        """The value for the harness's text, which -a may have made any number or string."""
        if self._kind == _native.AXIS_FLOAT:
            # A label is rounded, and an int among floats must stay one.
            declared = {float(label): value for label, value in self._named.items()}
            return declared.get(float(text), float(text))
        if self._kind != _native.AXIS_STRING:
            return int(text)
        if text in self._named:
            return self._named[text]
        if all(label == value for label, value in self._named.items()):
            return text
        known = ", ".join(self._named)
        raise ValueError(f"the axis {self.name!r} has no value {text!r}; it has {known}")


class Field:
    """A member of a policy. In C it is an int: the value in a range, or else an index."""

    def __init__(self, name: str, space: Values | None, used: list[object]) -> None:
        self.name = name
        self._owner = f"the field {name!r}"
        self._range = space if isinstance(space, range) and self._fits(space, used) else None
        self._named = {} if self._range or space is None else _by_label(self._owner, space)
        for value in used:
            self.text(value)
        # Files of tunings give a switch as 0 or 1.
        self._is_switch = not self._range and set(self._named) <= {"False", "True"}
        self._is_switch &= all(isinstance(value, bool) for value in self._named.values())

    @staticmethod
    def _fits(space: range, used: list[object]) -> bool:
        """Whether the harness can express the range, which has to consist of multiples."""
        is_small = -_INT_LIMIT <= space.start < space.stop <= _INT_LIMIT
        has_all = all(type(value) is int and value in space for value in used)
        return is_small and has_all and space.step > 0 and space.start % space.step == 0

    def text(self, value: object) -> str:
        if self._range:
            return str(value)
        return _label_among(self._owner, self._named, value)

    def assignment(self, value: object) -> str:
        text = str(int(bool(value))) if self._is_switch else self.text(value)
        return f"{self.name}={text}"

    def first(self) -> object:
        return self._range[0] if self._range else next(iter(self._named.values()))

    def row(self, position: int) -> _native.PolicyField:
        row = _native.PolicyField(self.name.encode(), position * sizeof(c_int))
        if self._range:
            row.min, row.max, row.step = self._range[0], self._range[-1], self._range.step
        elif self._is_switch:
            row.min, row.max = "False" not in self._named, "True" in self._named
        else:
            row.choices = _native.table(c_char_p, [label.encode() for label in self._named])
            row.numeric = _are_numbers(self._named)
        return row

    def value(self, stored: int) -> Any:
        if self._range:
            return stored
        return bool(stored) if self._is_switch else list(self._named.values())[stored]
