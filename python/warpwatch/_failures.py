"""From an exception to the error that a hook returns."""

import os
import sys
import traceback

from . import _native

_HEADLINE_BYTES = 300
_OUT_OF_MEMORY_TEXTS = ("out of memory", "_STATUS_ALLOC_FAILED")
_OUT_OF_MEMORY_TYPES = ("OutOfMemoryError", "OutOfResources")  # the second is Triton's


class Skip(BaseException):
    """Not an Exception, so that a benchmark's own handlers let it through."""


class Failure(Exception):
    """A failure that its message explains without a traceback."""


def _is_out_of_memory(error: BaseException) -> bool:
    if isinstance(error, MemoryError) or type(error).__name__ in _OUT_OF_MEMORY_TYPES:
        return True
    return isinstance(error, RuntimeError) and any(t in str(error) for t in _OUT_OF_MEMORY_TEXTS)


def _encode(text: str) -> bytes:
    return text.replace("\0", " ").encode(errors="replace")


def _headline(error: BaseException) -> bytes:
    text = ": ".join(filter(None, (type(error).__name__, " ".join(str(error).split()))))
    return _encode(text)[:_HEADLINE_BYTES]


def _describe(error: BaseException) -> bytes:
    """The cause in one line, and then as much of the traceback as fits. The rest is printed."""
    report = traceback.TracebackException.from_exception(error)
    package = os.path.dirname(__file__)
    report.stack[:] = [one for one in report.stack if os.path.dirname(one.filename) != package]
    headline, whole = _headline(error), "".join(report.format())
    if not report.stack:
        return headline
    if len(headline) + len(_encode(whole)) < _native.MESSAGE_BYTES - 1:
        return headline + b"\n" + _encode(whole.rstrip())
    print(whole, end="", file=sys.stderr)
    return headline + b"\n" + _encode("".join(report.stack.format()).rstrip())


def fill(err: _native.Err, error: BaseException) -> None:
    is_skip = isinstance(error, Skip) or _is_out_of_memory(error)
    if isinstance(error, Skip | Failure):
        message = _encode(str(error))
    else:
        message = _headline(error) if is_skip else _describe(error)
    err.kind = _native.ERR_UNSUPPORTED if is_skip else _native.ERR_FAILED
    err.message = message[: _native.MESSAGE_BYTES - 1].decode(errors="ignore").encode()
