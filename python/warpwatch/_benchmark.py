"""Declaring benchmarks."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, overload

from . import _native
from ._values import Axis, Field, Values

Function = Callable[..., object]
Role = Literal["candidate", "alternative", "peer", "ceiling"]
RunsOn = Literal["gpu", "host", "any"]

_F = TypeVar("_F", bound=Function)


@dataclass
class OwnPolicy:
    """A policy with a function of its own, and so without fields."""

    name: str
    function: Function
    role: int


@dataclass
class Benchmark:
    """What `benchmark` makes of a function."""

    name: str
    function: Function
    axes: list[Axis]
    fields: list[Field]
    policies: dict[str, Mapping[str, object]]
    items: Callable[[Mapping[str, Any]], int] | None
    runs_on: int
    copy_ceiling: bool
    synchronizes: bool
    own_policies: list[OwnPolicy] = field(default_factory=list)

    def policy(self, name: str, *, role: Role = "peer") -> Callable[[_F], _F]:
        """Adds a policy that runs other code. Its function takes the state and the axes."""

        def add(function: _F) -> _F:
            _check_parameters(function, [axis.name for axis in self.axes])
            role_value = _native.enum_value(_native.ROLES, role, "`role`")
            self.own_policies.append(OwnPolicy(name, function, role_value))
            return function

        return add


declared: list[Benchmark] = []


def _check_parameters(function: Function, names: list[str]) -> None:
    subject = getattr(function, "__name__", "the function")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{name!r} is both an axis and a field of {subject}")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"{subject} must be a plain function")
    try:
        inspect.signature(function).bind(None, **dict.fromkeys(names))
    except TypeError as error:
        wanted = ", ".join(["state", *names])
        raise TypeError(f"{subject} must take ({wanted}): {error}") from None


def _declare_axes(axes: Mapping[str, Values], quick: Mapping[str, Iterable[object]]) -> list[Axis]:
    for name in quick.keys() - axes.keys():
        raise ValueError(f"`quick` names {name!r}, which is not an axis")
    return [Axis(name, values, quick.get(name)) for name, values in axes.items()]


def _declare_fields(
    policies: Mapping[str, Mapping[str, object]], space: Mapping[str, Values]
) -> list[Field]:
    first, *_ = policies
    names = dict.fromkeys([*policies[first], *space])
    for policy, values in policies.items():
        for name in values.keys() - names.keys():
            raise ValueError(f"the policy {policy!r} sets {name!r}, which {first!r} does not")
    return [
        Field(name, space.get(name), [row[name] for row in policies.values() if name in row])
        for name in names
    ]


def _count_items(
    items: str | Callable[..., int], axes: Iterable[str]
) -> Callable[[Mapping[str, Any]], int]:
    names = [items] if isinstance(items, str) else list(inspect.signature(items).parameters)
    for name in set(names).difference(axes):
        raise ValueError(f"`items` names {name!r}, which is not an axis")
    count = int if isinstance(items, str) else items
    return lambda values: count(*(values[name] for name in names))


@overload
def benchmark(function: Function, /) -> Benchmark: ...
@overload
def benchmark(
    *,
    name: str | None = None,
    axes: Mapping[str, Values] | None = None,
    quick: Mapping[str, Iterable[object]] | None = None,
    policies: Mapping[str, Mapping[str, object]] | None = None,
    space: Mapping[str, Values] | None = None,
    items: str | Callable[..., int] | None = None,
    runs_on: RunsOn = "gpu",
    copy_ceiling: bool = False,
    synchronizes: bool = False,
) -> Callable[[Function], Benchmark]: ...
def benchmark(
    function: Function | None = None,
    /,
    *,
    name: str | None = None,
    axes: Mapping[str, Values] | None = None,
    quick: Mapping[str, Iterable[object]] | None = None,
    policies: Mapping[str, Mapping[str, object]] | None = None,
    space: Mapping[str, Values] | None = None,
    items: str | Callable[..., int] | None = None,
    runs_on: RunsOn = "gpu",
    copy_ceiling: bool = False,
    synchronizes: bool = False,
) -> Benchmark | Callable[[Function], Benchmark]:
    """Declares a function as a benchmark.

    In each round it is called once for each state and policy, with a `State`, and with the axes
    and the policy's fields as keyword arguments. It makes its inputs and calls `State.measure`.

    Args:
        name: The function's name by default.
        axes: The values of each axis. Every combination is a state.
        quick: Other values for some axes, which --quick uses.
        policies: The fields of each policy. One that is left out is as in the first policy.
        space: Further values of fields, which --tune searches and --policy accepts.
        items: The size of a state, by which tunings are chosen: an axis, or a function of axes.
        runs_on: The kind of device that the function can use.
        copy_ceiling: Adds a policy that only copies as many bytes as the work moves.
        synchronizes: The work waits for the GPU, so the host's time is part of its own.
    """

    def declare(function: Function) -> Benchmark:
        rows = dict(policies or {"default": {}})
        fields = _declare_fields(rows, space or {})
        first, *_ = rows
        rows[first] = {one.name: one.first() for one in fields} | dict(rows[first])
        _check_parameters(function, [*(axes or {}), *(one.name for one in fields)])
        made = Benchmark(
            name or function.__name__,
            function,
            _declare_axes(axes or {}, quick or {}),
            fields,
            rows,
            None if items is None else _count_items(items, axes or {}),
            _native.enum_value(_native.RUNS_ON, runs_on, "`runs_on`"),
            copy_ceiling,
            synchronizes,
        )
        declared.append(made)
        return made

    return declare if function is None else declare(function)
