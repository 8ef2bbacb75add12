"""The part of libwarpwatch that is used. The structs mirror those in include/warpwatch."""

import functools
import importlib.util
import sys
from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

LIBRARY = "libwarpwatch.so.1"

ERR_FAILED, ERR_UNSUPPORTED = range(2)
AXIS_INT, AXIS_POW2, AXIS_FLOAT, AXIS_STRING = range(4)
RUNS_ON = ("any", "gpu", "host")
ROLES = ("candidate", "alternative", "peer", "ceiling")
BETTER = ("lower", "higher", "none")

MESSAGE_BYTES = 1024

Hook = CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)


class Err(Structure):
    _fields_ = (("kind", c_int), ("message", c_char * MESSAGE_BYTES))


class Axis(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("kind", c_int),
        ("values", c_char_p),
        ("quick_values", c_char_p),
    )


class PolicyField(Structure):
    _fields_ = (
        ("key", c_char_p),
        ("offset", c_size_t),
        ("min", c_int),
        ("max", c_int),
        ("step", c_int),
        ("choices", POINTER(c_char_p)),
        ("applies", c_void_p),
        ("gpu_only", c_bool),
        ("numeric", c_bool),
    )


class PolicyType(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("size", c_size_t),
        ("fields", POINTER(PolicyField)),
        ("check", c_void_p),
        ("blocks", c_void_p),
        ("may_fit", c_void_p),
    )


class BenchPolicy(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("fields", c_char_p),
        ("role", c_int),
        ("runs_on", c_int),
        ("prepare", Hook),
        ("launch", Hook),
        ("release", Hook),
        ("on_request", c_bool),
    )


class Benchmark(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("description", c_char_p),
        ("runs_on", c_int),
        ("axes", POINTER(Axis)),
        ("policies", POINTER(BenchPolicy)),
        ("policy_type", POINTER(PolicyType)),
        ("data_size", c_size_t),
        ("policy_data_size", c_size_t),
        ("synchronizes", c_bool),
        ("timed_by_hand", c_bool),
        ("set_up", Hook),
        ("prepare", Hook),
        ("reference", Hook),
        ("launch", Hook),
        ("check", Hook),
        ("release", Hook),
        ("tear_down", Hook),
        ("launch_ns", c_void_p),
        ("reset", Hook),
        ("keeps_streams", c_bool),
    )


_WORDS = POINTER(c_char_p)

# Each function's result, and then its parameters.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "ww_bench_init": (None,),
    "ww_bench_run": (c_int, POINTER(Benchmark), c_size_t, c_int, _WORDS, _WORDS),
    "ww_device_describe": (POINTER(c_bool), c_void_p),  # its first member is `is_gpu`
    "ww_state_device": (c_void_p, c_void_p),
    "ww_state_policy": (POINTER(c_int), c_void_p),
    "ww_state_policy_data": (c_void_p, c_void_p),
    "ww_state_report": (None, c_void_p, c_char_p, c_char_p),
    "ww_state_report_metric": (None, c_void_p, c_char_p, c_double, c_char_p, c_int),
    "ww_state_set_bytes": (None, c_void_p, c_uint64),
    "ww_state_set_environment": (None, c_void_p, c_char_p, c_char_p),
    "ww_state_set_flops": (None, c_void_p, c_double),
    "ww_state_set_items": (None, c_void_p, c_uint64),
    "ww_state_set_repeats": (None, c_void_p, c_uint),
    "ww_state_stream": (c_void_p, c_void_p),
    "ww_state_string": (c_char_p, c_void_p, c_char_p),
}


def table(row_type: Any, rows: list[Any]) -> Any:
    """A C array of the rows, and a zeroed one that ends it."""
    return (row_type * (len(rows) + 1))(*rows)


def enum_value(names: tuple[str, ...], name: str, what: str) -> int:
    if name not in names:
        raise ValueError(f"{what} must be one of {', '.join(map(repr, names))}, not {name!r}")
    return names.index(name)


def packaged_file(path: str) -> Path | None:
    """One of the files that the wheel's build has added to the package."""
    places = (Path(folder, "native", path) for folder in sys.modules["warpwatch"].__path__)
    return next((place for place in places if place.exists()), None)


def _load_cuda_wheels() -> None:
    """Loads the NVRTC and CUPTI that pip has installed, so that the harness needs no toolkit."""
    wheels = importlib.util.find_spec("nvidia")
    for folder in (wheels and wheels.submodule_search_locations) or ():
        for name in ("libnvrtc-builtins.so.*", "libnvrtc.so.*", "libcupti.so.*"):
            for path in Path(folder).glob(f"*/lib/{name}"):
                CDLL(str(path))


@functools.cache
def library() -> CDLL:
    """The package's own library, or else the one that the dynamic loader finds."""
    _load_cuda_wheels()
    loaded = CDLL(str(packaged_file(f"lib/{LIBRARY}") or LIBRARY))
    for name, (result, *parameters) in _PROTOTYPES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, parameters
    return loaded
