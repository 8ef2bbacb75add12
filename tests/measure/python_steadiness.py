#!/usr/bin/env python3
"""python_steadiness.py [RUNS]: how the time of a Triton kernel varies from run to run, as the
harness and as triton.testing.do_bench report it.

The runs start together, since importing takes most of their time. A lock lets only one process at a
time have a CUDA context.
"""

import ctypes
import fcntl
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples/python"
SIZES = (2**16, 2**20, 2**24)
OPTIONS = ("-q", "-d", "0", "--policy", "default", "--kernels", "off", "--json", "stdout")


def take_gpu(lock: str) -> None:
    """First does the slow steps that need no context, such as Triton's hash of its own files."""
    import triton.runtime.cache

    getattr(triton.runtime.cache, "triton_key", str)()
    ctypes.CDLL("libcuda.so.1").cuInit(0)
    fcntl.flock(os.open(lock, os.O_RDONLY), fcntl.LOCK_EX)


def run_harness(lock: str) -> None:
    is_worker = "WARPWATCH_WORKER" in os.environ
    import triton_add  # noqa: F401

    import warpwatch as ww

    if is_worker:
        take_gpu(lock)
    ww.main(OPTIONS)


def run_do_bench(lock: str) -> None:
    import torch
    import triton.testing
    from triton_add import add_kernel

    def median_ns(n: int) -> float:
        x, y = torch.rand(2, n, device="cuda")
        out = torch.empty_like(x)
        kernel = add_kernel[(n // 1024,)]
        ms = triton.testing.do_bench(lambda: kernel(x, y, out, n, 1024), return_mode="median")
        return 1e6 * float(ms)

    take_gpu(lock)
    results = [{"policy": "default", "samples_ns": [median_ns(n)]} for n in SIZES]
    print(json.dumps({"results": results}), flush=True)


def report(method: str, runs: int, lock: str) -> None:
    command = [sys.executable, __file__, method, lock]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(runs)]
    documents = [json.loads(process.communicate()[0]) for process in started]
    results = [[r for r in run["results"] if r["policy"] == "default"] for run in documents]
    for size, repeated in zip(SIZES, zip(*results, strict=True), strict=True):
        us = [statistics.median(result["samples_ns"]) / 1000 for result in repeated]
        mean = statistics.mean(us)
        print(
            f"{method:8} N={size:<8} mean {mean:7.3f} µs, deviation "
            f"{statistics.stdev(us) / mean:.2%}, from {min(us):.3f} to {max(us):.3f}",
            flush=True,
        )


def main() -> None:
    methods = {"harness": run_harness, "do_bench": run_do_bench}
    if len(sys.argv) == 3:
        sys.path.insert(0, str(EXAMPLES))
        methods[sys.argv[1]](sys.argv[2])
        return
    with tempfile.NamedTemporaryFile() as lock:
        for method in methods:
            report(method, int(sys.argv[1]) if sys.argv[1:] else 8, lock.name)


if __name__ == "__main__":
    main()
