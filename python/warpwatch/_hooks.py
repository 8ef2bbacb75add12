"""A benchmark as the harness takes it: a table, and the hooks that it calls."""

import functools
import gc
import inspect
from collections.abc import Callable
from ctypes import c_int, cast, pointer, sizeof
from typing import Any

from . import _failures, _frameworks, _native
from ._benchmark import Benchmark, Function
from ._state import State
from ._trial import Trial


def _hook(function: Callable[[int], None]) -> Any:
    """ctypes would only print an exception, and then return as if all were well."""

    def call(handle: int, _data: int, err: int) -> int:
        try:
            function(handle)
        except BaseException as error:
            _failures.fill(_native.Err.from_address(err), error)
            return -1
        return 0

    return _native.Hook(call)


class Hooks:
    """Fills a row of the harness's table. Both must live for as long as the harness runs."""

    _current: Trial

    def __init__(self, benchmark: Benchmark, row: _native.Benchmark) -> None:
        self._library = _native.library()
        self._benchmark, self._row = benchmark, row
        self._shared: dict[int, dict[str, object]] = {}  # by the address of the ww_state
        self._trials: dict[int, Trial] = {}  # by the address of the policy's data
        self._check_hook = _hook(self._check)
        row.name = benchmark.name.encode()
        row.description = (inspect.getdoc(benchmark.function) or "").split("\n")[0].encode() or None
        row.runs_on, row.synchronizes = benchmark.runs_on, benchmark.synchronizes
        row.axes = _native.table(_native.Axis, [axis.row() for axis in benchmark.axes])
        row.policy_data_size, row.keeps_streams = 1, True
        row.set_up, row.tear_down = _hook(self._set_up), _hook(self._tear_down)
        row.prepare, row.release = _hook(self._prepare_fields), _hook(self._release)
        row.reset, row.launch = _hook(self._reset), _hook(self._launch)
        row.policies = _native.table(_native.BenchPolicy, self._policy_rows())
        if benchmark.fields:
            row.policy_type = pointer(self._policy_type())

    def _policy_type(self) -> _native.PolicyType:
        rows = [field.row(position) for position, field in enumerate(self._benchmark.fields)]
        fields = _native.table(_native.PolicyField, rows)
        return _native.PolicyType(self._benchmark.name.encode(), len(rows) * sizeof(c_int), fields)

    def _policy_rows(self) -> list[_native.BenchPolicy]:
        rows = []
        for name, values in self._benchmark.policies.items():
            fields = [
                f.assignment(values[f.name]) for f in self._benchmark.fields if f.name in values
            ]
            rows.append(_native.BenchPolicy(name.encode(), ",".join(fields).encode() or None))
        for own in self._benchmark.own_policies:
            row = _native.BenchPolicy(own.name.encode(), role=own.role)
            row.prepare = _hook(functools.partial(self._prepare, own.function, {}))
            row.launch, row.release = _hook(self._launch), _hook(self._release)
            rows.append(row)
        if self._benchmark.copy_ceiling:
            row = _native.BenchPolicy(b"copy", role=_native.ROLES.index("ceiling"))
            row.prepare = cast(self._library.ww_copy_ceiling_prepare, _native.Hook)
            row.launch = cast(self._library.ww_copy_ceiling_launch, _native.Hook)
            rows.append(row)
        return rows

    def _axes(self, handle: int) -> dict[str, object]:
        text = self._library.ww_state_string
        axes = self._benchmark.axes
        return {axis.name: axis.value(text(handle, axis.name.encode()).decode()) for axis in axes}

    def _key(self, handle: int) -> int:
        return int(self._library.ww_state_policy_data(handle))

    def _set_up(self, handle: int) -> None:
        self._shared[handle] = {}
        if self._benchmark.items:
            items = int(self._benchmark.items(self._axes(handle)))
            self._library.ww_state_set_items(handle, max(items, 0))

    def _prepare_fields(self, handle: int) -> None:
        stored = self._library.ww_state_policy(handle)
        fields = {f.name: f.value(stored[i]) for i, f in enumerate(self._benchmark.fields)}
        self._prepare(self._benchmark.function, fields, handle)

    def _prepare(self, function: Function, fields: dict[str, object], handle: int) -> None:
        state = State(handle, self._shared[handle])
        if state.stream:
            _frameworks.use_stream(state.stream)
        function(state, **self._axes(handle), **fields)
        trial = self._trials[self._key(handle)] = Trial(state)
        # Only now, since the tuner warns of a benchmark that has no such hook.
        if trial.has_check:
            self._row.check = self._check_hook
        for name, version in _frameworks.versions().items():
            self._library.ww_state_set_environment(handle, name.encode(), version.encode())

    def _reset(self, handle: int) -> None:
        self._current = self._trials[self._key(handle)]
        self._current.reset()

    def _launch(self, _handle: int) -> None:
        """On the host this is timed, so the reset before it has already found the trial."""
        self._current.launch()

    def _check(self, handle: int) -> None:
        self._trials[self._key(handle)].check()

    def _release(self, handle: int) -> None:
        del self._trials[self._key(handle)]
        if not self._trials:
            vars(self).pop("_current", None)
            self._free_memory(handle)

    def _tear_down(self, handle: int) -> None:
        del self._shared[handle]
        self._free_memory(handle)

    def _free_memory(self, handle: int) -> None:
        gc.collect()
        if self._library.ww_state_stream(handle):
            _frameworks.empty_caches(workspaces=True)
