"""Writing a script of benchmarks and running it, as a user does."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).parents[2]
EXAMPLES = SOURCE / "examples/python"
COMPILER = os.environ.get("CC", "cc")
BRIEFLY = ("--rounds", "1", "--target-samples", "10")

Result = dict[str, Any]


@dataclass
class Outcome:
    stdout: str
    stderr: str
    run: dict[str, Any]

    @property
    def results(self) -> list[Result]:
        return list(self.run["results"])

    def of(self, name: str) -> Result:
        """The one result of that benchmark or policy."""
        (result,) = (r for r in self.results if name in (r["benchmark"], r["policy"]))
        return result


def execute(code: int, *words: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(words, capture_output=True, text=True, timeout=240)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def write(body: str, name: str = "bench.py") -> Path:
    path = Path(name)
    head = f"#!{sys.executable}\nimport os, sys, time\nimport warpwatch as ww\n"
    path.write_text(f"{head}{textwrap.dedent(body)}\nww.main()\n")
    path.chmod(0o755)
    return path


def measure(script: str | Path, *options: str, code: int = 0) -> Outcome:
    """`script` is a file, or the body of one."""
    path = script if isinstance(script, Path) else write(script)
    output = Path("run.json").absolute()
    done = execute(code, sys.executable, path, *BRIEFLY, "--json", output, *options)
    return Outcome(done.stdout, done.stderr, json.loads(output.read_text()))


def commit(message: str) -> None:
    if not Path(".git").exists():
        execute(0, "git", "init", "-q", "-b", "main")
    execute(0, "git", "add", "*.py")
    execute(0, "git", "-c", "user.name=Test", "-c", "user.email=t@test", "commit", "-m", message)
