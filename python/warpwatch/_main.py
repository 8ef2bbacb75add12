"""Handing the script over to the harness."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from ctypes import c_char_p
from typing import Any, NoReturn

from . import _native
from ._benchmark import declared
from ._hooks import Hooks

# Before the script can change it.
_SCRIPT = sys.argv[0] if sys.argv else ""


def begin_if_worker() -> None:
    """Is called on import, so that the harness sees the kernels that a script loads early."""
    if "WARPWATCH_WORKER" in os.environ:
        _native.library().ww_bench_init()
        del os.environ["WARPWATCH_WORKER"]  # the programs that the script starts are no workers
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)  # or a crash would lose what was printed


def _worker_command() -> list[str]:
    """This interpreter's command line, with a path to the script that holds in any directory."""
    script = sys.modules["__main__"]
    path = getattr(script, "__file__", "")
    if _SCRIPT != "-c" and not (script.__spec__ or os.path.isfile(path)):
        raise RuntimeError(
            "warpwatch measures by starting the script again, so save the benchmarks in a file"
        )
    words = sys.orig_argv[1:]
    if path and not script.__spec__ and _SCRIPT in words:
        words[words.index(_SCRIPT)] = path
    return [sys.executable, *words]


def _words(texts: Sequence[str]) -> Any:
    return _native.table(c_char_p, [os.fsencode(text) for text in texts])


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Gives the script the harness's command line for all its benchmarks, and exits.

    Each round is measured by running the script again, up to this call.

    Args:
        arguments: The harness's options, if they are not all of the script's own.
    """
    argv = [sys.argv[0], *(sys.argv[1:] if arguments is None else arguments)]
    command = _worker_command()
    rows = (_native.Benchmark * len(declared))()
    hooks = [Hooks(benchmark, row) for benchmark, row in zip(declared, rows, strict=True)]
    # The harness would otherwise load every kernel of every library that a framework links.
    os.environ.setdefault("CUDA_MODULE_LOADING", "LAZY")
    gc.freeze()  # which spares each collection between states the frameworks' own objects
    sys.stdout.flush()
    run = _native.library().ww_bench_run
    sys.exit(run(rows, len(hooks), len(argv), _words(argv), _words(command)))
