"""Scripts on the host: their workers, their results and their failures."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import EXAMPLES, execute, measure, write

ON_HOST = '@ww.benchmark(runs_on="host")\ndef subject(state):\n    '


def test_the_host_example_is_checked_and_timed_under_each_policy() -> None:
    outcome = measure(EXAMPLES / "host.py", "--rounds", "2", "--cache", "both")
    assert len(outcome.results) == 12
    assert {result["status"] for result in outcome.results} == {"ok"}
    assert {result["bytes"] for result in outcome.results} == {2**16, 2**20}
    assert {r["policy"] for r in outcome.results if r.get("role") == "peer"} == {"whole"}
    assert outcome.run["environment"]["python"] == sys.version.split()[0]


def test_each_round_has_a_worker_of_its_own_that_ends_as_python_does() -> None:
    script = f"""
import atexit
atexit.register(lambda: open(f"{{os.getpid()}}.ended", "w").close())
{ON_HOST}print("worker", os.getpid(), "WARPWATCH_WORKER" in os.environ)
    state.measure(lambda: None)
"""
    outcome = measure(script, "--rounds", "3")
    lines = {line for line in outcome.stderr.splitlines() if line.startswith("worker")}
    assert [line.split()[2] for line in lines] == ["False"] * 3
    assert len(list(Path().glob("*.ended"))) == 4
    assert "worker" not in outcome.stdout


@pytest.mark.parametrize("start", [["-O", "bench.py"], ["-O", "-m", "bench"]])
def test_workers_get_the_interpreters_options_and_the_scripts_own(start: list[str]) -> None:
    write(
        f"{ON_HOST}state.report(own=own, debug=__debug__)\n    state.measure(lambda: None)\n"
        "own = sys.argv.pop(1)\n"
    )
    done = execute(0, sys.executable, *start, "mine", "--quick", "--json", "stdout")
    assert json.loads(done.stdout)["results"][0]["policy_params"] == {"own": "mine", "debug": False}


def test_a_script_may_change_its_directory() -> None:
    outcome = measure(f"os.chdir('/')\n{ON_HOST}state.measure(lambda: None)")
    assert outcome.of("subject")["status"] == "ok"


def test_a_script_that_cannot_be_started_again_is_told_so() -> None:
    done = subprocess.run(
        [sys.executable], input="import warpwatch; warpwatch.main()", capture_output=True, text=True
    )
    assert "save the benchmarks in a file" in done.stderr


def test_a_gpu_benchmark_is_skipped_on_the_host() -> None:
    result = measure("@ww.benchmark\ndef subject(state): pass", "-d", "host").of("subject")
    assert (result["status"], result["message"]) == ("skipped", "it needs a GPU")


def test_policies_share_inputs_and_have_their_own_counts_and_metrics() -> None:
    script = """
    made = []

    @ww.benchmark(runs_on="host", space={"n": [1]}, policies={"default": {}, "two": {"n": 2}},
                  copy_ceiling=True)
    def subject(state, n):
        state.shared("input", lambda: made.append(n))
        state.metric("made", len(made), "B")
        state.measure(lambda: None, bytes=1000 * n, flops=n)

    @subject.policy("peer")
    def peer(state):
        state.measure(lambda: None)
    """
    outcome = measure(script)
    counts = {result["policy"]: result["bytes"] for result in outcome.results}
    assert counts == {"default": 1000, "two": 2000, "peer": 1000, "copy": 1000}
    assert outcome.of("two")["metrics"]["made"] == {"value": 1, "unit": "B", "better": "lower"}
    assert "flops" in outcome.of("two")["metrics"]


def test_reset_precedes_every_launch_and_is_not_timed() -> None:
    script = f"""{ON_HOST}stack = []
    state.measure(stack.pop, reset=lambda: (time.sleep(0.02), stack.append(1)),
                  check=lambda: not stack)"""
    assert min(measure(script).of("subject")["samples_ns"]) < 0.02e9


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("state.skip('no tensor cores')", "skipped", "no tensor cores"),
        ("bytearray(2**60)", "skipped", "MemoryError"),
        ("raise RuntimeError('CUDA error: out of memory')", "skipped", "out of memory"),
        ("state.measure(lambda: 1, check=lambda x: x == 2)", "wrong", "its check returned False"),
        ("state.measure(lambda: 1, check=lambda: 1 / 0)", "wrong", "ZeroDivisionError"),
        ("n = iter(range(9)); state.measure(lambda: next(n))", "crashed", "StopIteration"),
        ("sys.exit(3)", "crashed", "SystemExit: 3"),
        ("os.abort()", "crashed", "signal 6"),
        ("pass", "crashed", "without calling `state.measure`"),
        ("state.measure(int); state.measure(int)", "crashed", "called twice"),
        ("state.measure(int())", "crashed", "needs a function to call"),
        ("state.measure(int, bytes=-1)", "crashed", "`bytes` must be from 0"),
        ("state.metric('m', float('nan')); state.measure(int)", "crashed", "a finite value"),
        ("with open('/dev/null'): state.measure(int)", "crashed", "the `with` around line 6"),
        ("raise ValueError('é\\0\\udc80' * 900)", "crashed", "line 6, in subject"),
    ],
)
def test_a_failure_costs_only_its_own_state(body: str, status: str, message: str) -> None:
    script = f"{ON_HOST}{body}\n{ON_HOST.replace('subject', 'after')}state.measure(int)"
    outcome = measure(script, code=int(status != "skipped"))
    assert outcome.of("subject")["status"] == status
    assert message in outcome.of("subject")["message"]
    assert outcome.of("after")["status"] == "ok"


def test_an_exception_is_recorded_with_the_scripts_traceback() -> None:
    outcome = measure(f"def inner(): return {{}}['k']\n{ON_HOST}state.measure(inner)", code=1)
    message = outcome.of("subject")["message"]
    assert message.startswith("KeyError: 'k'\nTraceback")
    assert "line 7, in subject" in message
    assert "line 4, in inner" in message
    assert "_hooks.py" not in message
    assert "line 4, in inner\n        def inner" in outcome.stderr


def test_ctrl_c_keeps_what_was_measured() -> None:
    script = write(f"""
import threading
threading.Thread(target=time.sleep, args=[99], daemon=True).start()  # as NumPy has some
{ON_HOST}state.measure(int)
{ON_HOST.replace("subject", "slow")}print("waiting"); time.sleep(99)
""")
    command = [sys.executable, str(script), "--json", "run.json"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        assert "waiting\n" in process.stderr
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "Interrupted; keeping what was measured.\n"
    assert process.returncode == 130
    (result,) = json.loads(Path("run.json").read_text())["results"]
    assert (result["benchmark"], result["status"]) == ("subject", "ok")
