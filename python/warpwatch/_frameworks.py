"""Makes PyTorch and CuPy work on the harness's stream. Triton follows PyTorch's stream.

Nothing here imports a framework: only those that the script has imported are told.
"""

import contextlib
import platform
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any


@dataclass
class Peak:
    bytes: int = 0


class _Torch:
    def __init__(self, torch: ModuleType) -> None:
        self._torch, self._cuda = torch, torch.cuda

    def use_stream(self, stream: int) -> None:
        self._cuda.set_stream(self._cuda.ExternalStream(stream))

    def empty_cache(self) -> None:
        self._cuda.empty_cache()

    def free_workspaces(self) -> None:
        # PyTorch keeps tens of megabytes for each stream, and has no public way to free them.
        getattr(self._torch._C, "_cuda_clearCublasWorkspaces", lambda: None)()

    @contextlib.contextmanager
    def add_peak(self, peak: Peak) -> Iterator[None]:
        # The allocated bytes would depend on which blocks happen to be in the cache.
        self._cuda.reset_peak_memory_stats()
        before = self._cuda.memory_stats().get("requested_bytes.all.current", 0)
        yield
        peak.bytes += self._cuda.memory_stats().get("requested_bytes.all.peak", 0) - before


@dataclass
class _ForeignStream:
    handle: int

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.handle


class _CuPy:
    def __init__(self, cupy: ModuleType) -> None:
        self._cupy, self._cuda = cupy, cupy.cuda

    def use_stream(self, stream: int) -> None:
        if hasattr(self._cuda.Stream, "from_external"):  # since CuPy 14
            self._cuda.Stream.from_external(_ForeignStream(stream)).use()
        else:
            self._cuda.ExternalStream(stream).use()

    def empty_cache(self) -> None:
        self._cupy.get_default_memory_pool().free_all_blocks()

    def free_workspaces(self) -> None:
        """CuPy has none for each stream."""

    @contextlib.contextmanager
    def add_peak(self, peak: Peak) -> Iterator[None]:
        totals = [0]
        methods = {
            "name": "warpwatch",
            "malloc_postprocess": lambda _, **call: totals.append(totals[-1] + call["mem_size"]),
            "free_postprocess": lambda _, **call: totals.append(totals[-1] - call["mem_size"]),
        }
        with type("PeakHook", (self._cuda.MemoryHook,), methods)():
            yield
        peak.bytes += max(totals)


def _on_gpu() -> list[_Torch | _CuPy]:
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    found: list[_Torch | _CuPy] = [_Torch(torch)] if torch and torch.cuda.is_available() else []
    return [*found, _CuPy(cupy)] if cupy else found


def use_stream(stream: int) -> None:
    for framework in _on_gpu():
        framework.use_stream(stream)


def empty_caches(*, workspaces: bool = False) -> None:
    """Frees cached memory, which only the stream that allocated it could use again."""
    for framework in _on_gpu():
        if workspaces:
            framework.free_workspaces()
        framework.empty_cache()


@contextlib.contextmanager
def peak_memory() -> Iterator[Peak | None]:
    """Gives the most memory that the block holds beyond what was in use, if that can be known."""
    frameworks, peak = _on_gpu(), Peak()
    with contextlib.ExitStack() as stack:
        for framework in frameworks:
            stack.enter_context(framework.add_peak(peak))
        yield peak if frameworks else None


def modes() -> tuple[Any, ...]:
    """The settings that decorators such as `torch.no_grad` change, and that change the work."""
    torch = sys.modules.get("torch")
    if not torch:
        return ()
    return torch.is_grad_enabled(), torch.is_inference_mode_enabled(), torch.is_autocast_enabled()


def versions() -> dict[str, str]:
    names = ("torch", "triton", "cupy")
    loaded = {name: getattr(sys.modules.get(name), "__version__", None) for name in names}
    known = {name: str(version) for name, version in loaded.items() if version}
    return {"python": platform.python_version(), **known}
