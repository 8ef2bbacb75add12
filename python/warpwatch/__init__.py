"""Benchmarks in Python, measured by warpwatch's harness (docs/python.md)."""

from ._benchmark import Benchmark, benchmark
from ._main import begin_if_worker as _begin_if_worker
from ._main import main
from ._state import State

__all__ = ["Benchmark", "State", "benchmark", "main"]

_begin_if_worker()
