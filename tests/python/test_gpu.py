"""Scripts that use PyTorch, Triton and CuPy on a GPU. They skip without those."""

import importlib.util
import statistics
import sys
from pathlib import Path

import pytest

from scripts import EXAMPLES, Result, commit, execute, measure

pytestmark = pytest.mark.skipif(
    not Path("/dev/nvidiactl").exists()
    or not all(map(importlib.util.find_spec, ("torch", "triton", "cupy"))),
    reason="needs a GPU, PyTorch, Triton and CuPy",
)

# Enough for several streams.
ON_GPU = ("-d", "0", "--target-samples", "128")


def median_us(result: Result) -> float:
    return float(statistics.median(result["samples_ns"])) / 1000


def peak(result: Result) -> int:
    return int(result["metrics"]["peak_memory"]["value"])


def test_the_triton_example_runs_and_has_its_kernels() -> None:
    outcome = measure(EXAMPLES / "triton_add.py", *ON_GPU, "-a", "N=2^16")
    assert [result["status"] for result in outcome.results] == ["ok"] * 4
    (kernel,) = outcome.of("default")["kernels"]
    assert kernel["name"] == "add_kernel"
    assert kernel["code_hash"] != outcome.of("small")["kernels"][0]["code_hash"]
    assert {"torch", "triton"} <= outcome.run["environment"].keys()


def test_the_softmax_example_runs_and_has_its_peak_memory() -> None:
    outcome = measure(EXAMPLES / "torch_softmax.py", *ON_GPU)
    assert [result["status"] for result in outcome.results] == ["ok"] * 8
    fused, composed = outcome.results[:2]
    assert peak(fused) == 4096 * 256 * 2 < peak(composed)


def test_pytorch_works_on_the_harnesss_streams() -> None:
    script = """
    import torch
    x = torch.rand(1024, 1024, device="cuda")

    @ww.benchmark
    def slow_host(state):
        def work():
            assert torch.cuda.current_stream().cuda_stream == state.stream
            time.sleep(0.005)
            return x + 1
        state.measure(work)

    @ww.benchmark
    def waits(state):
        state.measure(lambda: x.sum().item())

    @ww.benchmark
    def backward(state):
        w = x.clone().requires_grad_()
        y = (x @ w).sum()
        state.measure(lambda: y.backward(retain_graph=True), reset=lambda: setattr(w, "grad", None))

    @ww.benchmark
    def pinned(state):
        host = torch.empty(2**20, pin_memory=True)
        state.measure(lambda: host.to("cuda", non_blocking=True))

    @ww.benchmark
    def graph(state):
        captured = torch.cuda.CUDAGraph()
        x @ x
        with torch.cuda.graph(captured):
            y = x @ x
        state.measure(captured.replay, check=lambda: torch.allclose(y, x @ x))

    @ww.benchmark
    def too_large(state):
        torch.empty(2**40, device="cuda")
    """
    outcome = measure(script, *ON_GPU)
    assert [result["status"] for result in outcome.results] == ["ok"] * 5 + ["skipped"]
    assert [r["benchmark"] for r in outcome.results[:5] if "message" in r] == ["waits"]
    assert median_us(outcome.of("slow_host")) < 5000
    assert peak(outcome.of("slow_host")) == 2**22
    assert outcome.of("slow_host")["kernels"][0]["code_hash"]


def test_a_mode_that_would_not_apply_to_the_samples_is_refused() -> None:
    script = """
    import torch

    @ww.benchmark
    @torch.no_grad()
    def decorated(state):
        state.measure(int)
    """
    outcome = measure(script, *ON_GPU, "--kernels", "off", code=1)
    assert "no longer applies" in outcome.of("decorated")["message"]


def test_cupy_works_on_the_harnesss_streams() -> None:
    script = """
    import cupy

    @ww.benchmark
    def doubles(state):
        x = cupy.ones(2**20, dtype=cupy.float32)
        def work():
            assert cupy.cuda.get_current_stream().ptr == state.stream
            return x + x
        state.measure(work, check=lambda y: (y == 2).all())

    @ww.benchmark
    def too_large(state):
        cupy.empty(2**40)
    """
    outcome = measure(script, *ON_GPU)
    assert [result["status"] for result in outcome.results] == ["ok", "skipped"]
    assert peak(outcome.of("doubles")) == 2**22
    assert outcome.of("doubles")["kernels"][0]["code_hash"]
    assert "Warning" not in outcome.stderr


def test_a_slowed_triton_kernel_is_flagged_with_what_differs() -> None:
    source = (EXAMPLES / "triton_add.py").read_text()
    store = "    tl.store("
    loop = "    for _ in range(64):\n        total += 0.0 * tl.sin(total)\n"
    night = ("warpwatch", "run", f"{sys.executable} add.py", "--", "-d", "0", "--rounds", "4")
    options = ("-a", "N=2^24", "--policy", "default")
    Path("add.py").write_text(source)
    commit("Add a kernel")
    execute(0, *night, *options)
    Path("add.py").write_text(source.replace(store, loop + store))
    commit("Slow it")
    report = execute(1, *night, *options).stdout
    print(report)
    assert "cause: code" in report
    assert "detail: add_kernel: " in report
