"""Scripts under `warpwatch run`, `warpwatch ab` and --tune."""

import json
import sys
from pathlib import Path

from scripts import commit, execute, measure, write

SLEEPS = """
    @ww.benchmark(runs_on="host")
    def sleeps(state):
        state.measure(lambda: time.sleep({}))
"""
OPTIONS = ("--", "--rounds", "1", "--target-samples", "10")


def test_run_finds_the_commit_that_broke_a_script() -> None:
    write(SLEEPS.format(0.001))
    commit("Add a benchmark")
    execute(0, "warpwatch", "run", f"{sys.executable} bench.py", *OPTIONS)
    write(SLEEPS.format(-1))
    commit("Break it")
    report = execute(1, "warpwatch", "run", f"{sys.executable} bench.py", *OPTIONS).stdout
    assert "sleep length must be non-negative" in report


def test_ab_finds_the_slower_script() -> None:
    old, new = write(SLEEPS.format(0.002), "old.py"), write(SLEEPS.format(0.04), "new.py")
    assert "1 regression" in execute(1, "warpwatch", "ab", old, new, *OPTIONS).stdout


def test_tune_finds_the_fast_variant_that_is_right() -> None:
    script = """
    @ww.benchmark(runs_on="host", axes={"N": [100]}, items="N",
                  policies={"default": {"ms": 8}}, space={"ms": [0, 0.5, 8]})
    def sleeps(state, N, ms):
        state.measure(lambda: time.sleep(ms / 1000), check=lambda: ms > 0)
    """
    done = execute(0, sys.executable, write(script), "--tune", "tuned.json", "--budget", "20")
    assert "no check" not in done.stderr
    assert '"ms": 0.5' in json.dumps(json.loads(Path("tuned.json").read_text()))
    assert measure(script, "--tunings", "tuned.json").of("sleeps")["policy_params"] == {"ms": 0.5}
