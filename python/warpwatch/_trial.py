"""One policy in one state, from the call of its function to its last launch."""

from . import _frameworks
from ._failures import Failure
from ._state import CONTEXT_HAS_ENDED, State


class Trial:
    def __init__(self, state: State) -> None:
        """`state` is the one that the benchmark's function has been called with."""
        if not state._measurement:
            raise Failure("the benchmark returned without calling `state.measure`")
        if state._measurement.modes != _frameworks.modes():
            raise Failure(CONTEXT_HAS_ENDED.format("its no_grad, inference_mode or autocast"))
        self._state, self._given = state, state._measurement
        self._stream = state.stream
        self._knows_peak = not state.stream
        self._result: object = None

    @property
    def has_check(self) -> bool:
        return self._given.check is not None

    def reset(self) -> None:
        self._result = None
        stream = self._state.stream
        if stream:
            _frameworks.use_stream(stream)
        if stream != self._stream:
            # A framework allocates anew on each stream, which must not happen in a sample.
            self._stream = stream
            _frameworks.empty_caches()
            self._reset_work()
            self._given.work()
        self._reset_work()

    def _reset_work(self) -> None:
        if self._given.reset:
            self._given.reset()

    def launch(self) -> None:
        if not self._knows_peak:
            self._launch_for_peak()
        elif self._given.check_takes_result:
            self._result = None  # so that the work can have its memory
            self._result = self._given.work()
        else:
            self._given.work()

    def _launch_for_peak(self) -> None:
        """The harness never times its first launch."""
        self._knows_peak = True
        with _frameworks.peak_memory() as peak:
            self.launch()
        if peak:
            self._state.metric("peak_memory", peak.bytes, "B")

    def check(self) -> None:
        check, result = self._given.check, self._result
        self._result = None
        if check:
            verdict = check(result) if self._given.check_takes_result else check()
            if verdict is not None and not verdict:
                raise Failure(f"its check returned {verdict}")
