"""Finding the GPU and CUDA's libraries, with stand-ins for the driver and NVRTC."""

import sys
from pathlib import Path

import pytest

from scripts import COMPILER, EXAMPLES, SOURCE, execute, measure, write

SCRIPT = """
    print("visible:", os.environ.get("CUDA_VISIBLE_DEVICES"), file=sys.stderr)

    @ww.benchmark
    def idle(state):
        state.measure(int)
"""


def build(library: str, *sources: str) -> None:
    paths = [SOURCE / "tests/kernels/stand_ins" / source for source in sources]
    options = ["-shared", "-fPIC", "-DMAJOR=13", f"-I{SOURCE}", f"-I{SOURCE}/include"]
    execute(0, COMPILER, *options, f"-Wl,-soname,{Path(library).name}", "-o", library, *paths)


@pytest.fixture(autouse=True)
def _stand_ins(monkeypatch: pytest.MonkeyPatch) -> None:
    """There are three GPUs, and NVRTC is where pip puts it."""
    Path("nvidia/cu13/lib").mkdir(parents=True)
    build("nvidia/cu13/lib/libnvrtc.so.13", "nvrtc.c")
    build("libcuda.so.1", "driver.c", "unsupported.c")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=":")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path.cwd()), prepend=":")
    monkeypatch.setenv("DRIVER_VERSION", "13000")
    monkeypatch.setenv("DRIVER_GPUS", "3")
    for name in ("CUDA_HOME", "CUDA_VISIBLE_DEVICES"):
        monkeypatch.delenv(name, raising=False)


def test_the_nvrtc_that_pip_has_installed_is_used() -> None:
    assert measure(EXAMPLES / "host.py", "-d", "0").run["environment"]["toolkit"] == "13.99"


@pytest.mark.parametrize(("given", "seen"), [(None, "2,0,1"), ("5,GPU-a,7", "7,5,GPU-a")])
def test_the_measured_gpu_is_the_workers_first(
    given: str | None, seen: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    if given:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", given)
    # The stand-in cannot create a context.
    assert f"visible: {seen}\n" in execute(2, sys.executable, write(SCRIPT), "-d", "2").stderr
