"""What a benchmark's function is given."""

import ast
import functools
import inspect
import json
import linecache
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, TypeVar, cast

from . import _frameworks, _native
from ._failures import Failure, Skip

_T = TypeVar("_T")

CONTEXT_HAS_ENDED = (
    "the work is timed after the benchmark's function has returned, when {} no longer applies; "
    "move that into the function that you give to `measure`"
)


@dataclass
class Measurement:
    """The arguments of `State.measure`."""

    work: Callable[[], object]
    check: Callable[..., object] | None
    check_takes_result: bool
    reset: Callable[[], object] | None
    modes: tuple[Any, ...]


@functools.cache
def _is_in_with_block(file: str, line: int) -> bool:
    """Whether the line is in a `with` block of the innermost function around it."""
    around = [
        node
        for node in ast.walk(ast.parse("".join(linecache.getlines(file))))
        if isinstance(node, ast.With | ast.FunctionDef)
        and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return bool(around) and isinstance(around[-1], ast.With)


def _needs_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind()
    except (TypeError, ValueError):  # the second is for a built-in without a signature
        return True
    return False


def _count(name: str, value: float, limit: float) -> float:
    if not 0 <= value < limit:
        raise ValueError(f"`{name}` must be from 0 to {limit:.3g}, not {value!r}")
    return value


class State:
    """One benchmark with one value on each axis, on one device, under one policy."""

    def __init__(self, handle: int, shared: dict[str, object]) -> None:
        self._library = _native.library()
        self._handle = handle
        self._shared = shared
        self._measurement: Measurement | None = None

    @property
    def device(self) -> Literal["cuda", "cpu"]:
        """Where the work belongs, as PyTorch spells it."""
        device = self._library.ww_state_device(self._handle)
        return "cuda" if self._library.ww_device_describe(device)[0] else "cpu"

    @property
    def stream(self) -> int:
        """The `cudaStream_t` for the work, or 0 on the host. It changes, so ask in the work."""
        return self._library.ww_state_stream(self._handle) or 0

    def shared(self, name: str, make: Callable[[], _T]) -> _T:
        """Calls `make` for the state's first policy, and gives all its policies that value."""
        if name not in self._shared:
            self._shared[name] = make()
        return cast(_T, self._shared[name])

    def measure(
        self,
        work: Callable[[], _T],
        *,
        check: Callable[[], object] | Callable[[_T], object] | None = None,
        reset: Callable[[], object] | None = None,
        bytes: int = 0,
        flops: float = 0,
        repeats: int = 1,
    ) -> _T:
        """Runs `work` once, which compiles it, and returns its result.

        The harness checks and times `work` after the benchmark's function has returned.

        Args:
            work: Queues the work on the current stream. It must be repeatable.
            check: Is called after `work` has finished, with its result if it takes an argument.
                The result is wrong if it raises, or returns something false other than None.
            reset: Is called before each sample, outside the timer.
            bytes: The bytes that `work` reads, plus those that it writes.
            flops: Its floating-point operations.
            repeats: How often `work` repeats itself. The times, like `bytes` and `flops`, are
                then those of one repetition.
        """
        caller = sys._getframe(1)
        if self._measurement:
            raise Failure("`measure` was called twice; use an axis or a policy for other work")
        if _is_in_with_block(caller.f_code.co_filename, caller.f_lineno):
            raise Failure(CONTEXT_HAS_ENDED.format(f"the `with` around line {caller.f_lineno}"))
        if not callable(work):
            raise Failure(f"`measure` needs a function to call, not a {type(work).__name__}")
        self._library.ww_state_set_bytes(self._handle, int(_count("bytes", bytes, 2**63)))
        self._library.ww_state_set_flops(self._handle, float(_count("flops", flops, 1e24)))
        self._library.ww_state_set_repeats(self._handle, int(_count("repeats", repeats, 2**32)))
        takes_result = check is not None and _needs_argument(check)
        self._measurement = Measurement(work, check, takes_result, reset, _frameworks.modes())
        if self.stream:  # the function may have imported a framework
            _frameworks.use_stream(self.stream)
        if reset:
            reset()
        return work()

    def skip(self, reason: str) -> NoReturn:
        """Records this policy as skipped in this state."""
        raise Skip(reason)

    def report(self, **parameters: object) -> None:
        """Records what a library chose, so that a regression can be traced to a change in it."""
        for key, value in parameters.items():
            text = json.dumps(value, default=str).encode()
            self._library.ww_state_report(self._handle, key.encode(), b"%s", text)

    def metric(
        self,
        name: str,
        value: float,
        unit: str = "",
        better: Literal["lower", "higher", "none"] = "lower",
    ) -> None:
        """Records a value besides the time. With `better="none"` it is charted but not judged."""
        direction = _native.enum_value(_native.BETTER, better, "`better`")
        self._library.ww_state_report_metric(
            self._handle, name.encode(), float(value), unit.encode(), direction
        )
