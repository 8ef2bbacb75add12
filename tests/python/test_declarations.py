"""How Python's values reach the harness and come back, and what a wrong declaration is told."""

import ctypes
import json
import re
import sys
from pathlib import Path
from typing import Any

import pytest

import warpwatch as ww
from scripts import COMPILER, SOURCE, execute, measure, write
from warpwatch import _native

ECHO = """
    import enum

    class Layout(enum.IntEnum):
        ROWS = 0

    @ww.benchmark(runs_on="host", {})
    def echo(state, **given):
        state.report(given=" ".join(map(repr, given.values())))
        state.measure(lambda: None)
"""


@pytest.mark.parametrize(
    ("values", "options", "stored", "given"),
    [
        ("[2**20]", [], "1048576", "1048576"),
        ("[2**20]", ["-a", "A=1000"], "1000", "1000"),
        ("range(-3, -2)", [], "-3", "-3"),
        ("[0.25]", [], "0.25", "0.25"),
        ("[0.25]", ["-a", "A=2"], "2", "2.0"),
        ("[1 / 3]", [], "0.333333333333333", repr(1 / 3)),
        ("[0, 0.5]", ["-a", "A=0"], "0", "0"),
        ("[1, float('inf')]", ["-a", "A=inf"], "inf", "inf"),
        ("[True]", [], "True", "True"),
        ("[None]", [], "None", "None"),
        ("['é: [x]']", [], "é: [x]", "'é: [x]'"),
        ("['a']", ["-a", "A=other"], "other", "'other'"),
        ("[(2, 3)]", [], "2x3", "(2, 3)"),
        ("[float]", [], "float", "<class 'float'>"),
        ("Layout", [], "ROWS", "<Layout.ROWS: 0>"),
        ("{'small': 8, 'large': 9}", ["-a", "A=large"], "large", "9"),
    ],
)
def test_an_axis_gives_back_its_value(
    values: str, options: list[str], stored: str, given: str
) -> None:
    result = measure(ECHO.format(f"axes={{'A': {values}}}"), *options).of("echo")
    assert (result["axes"]["A"], result["policy_params"]["given"]) == (stored, given)


def test_an_unknown_name_on_an_axis_of_objects_is_explained() -> None:
    result = measure(ECHO.format("axes={'A': [int, float]}"), "-a", "A=str", code=1).of("echo")
    assert "the axis 'A' has no value 'str'; it has int, float" in result["message"]


def test_quick_takes_its_own_values() -> None:
    script = ECHO.format("axes={'A': [2**20, 2**24]}, quick={'A': [100]}")
    assert measure(script, "--quick").of("echo")["axes"] == {"A": "100"}


def test_fields_are_inherited_overridden_and_stored_with_their_types() -> None:
    script = ECHO.format(
        "policies={'default': {'n': 64, 'on': True, 'f': abs}, 'other': {'on': False, 'f': min}},"
        "space={'n': [32, 64], 'r': range(8, 65, 8), 'x': [0.1, 0.5]}"
    )
    outcome = measure(script, "--policy", "default", "--policy", "other,n=32,r=24,x=0.5")
    assert [result["policy_params"] for result in outcome.results] == [
        {"n": 64, "on": 1, "f": "abs", "r": 8, "x": 0.1, "given": f"64 True {abs} 8 0.1"},
        {"n": 32, "on": 0, "f": "min", "r": 24, "x": 0.5, "given": f"32 False {min} 24 0.5"},
    ]
    refusal = execute(2, sys.executable, "bench.py", "--policy", "default,n=33").stderr
    assert re.match(r"bench\.py: .*'n' must be one of 32, 64", refusal)


def test_the_docstring_describes_the_benchmark() -> None:
    script = write('@ww.benchmark\ndef idle(state):\n    """Does nothing.\n\n    Really."""')
    listing = json.loads(execute(0, sys.executable, script, "--list", "--json").stdout)
    assert listing["benchmarks"][0]["description"] == "Does nothing."


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "takes_n must take (state): missing a required argument: 'N'"),
        ({"axes": {"N": 5}}, "the axis 'N' needs a list of values"),
        ({"axes": {"N": "[1:4]"}}, "the axis 'N' needs a list of values"),
        ({"axes": {"N": {"a", "b"}}}, "the axis 'N' needs a list of values"),
        ({"axes": {"N": []}}, "the axis 'N' has no values"),
        ({"axes": {"N": ["a,b"]}}, "cannot have a value called 'a,b'"),
        ({"axes": {"N": [object()]}}, "name its values in a dict"),
        ({"axes": {"N": [lambda: 1, lambda: 2]}}, "two values called '<lambda>'"),
        ({"axes": {"N": [1]}, "quick": {"M": [1]}}, "`quick` names 'M'"),
        ({"axes": {"N": [1]}, "items": "M"}, "`items` names 'M'"),
        ({"axes": {"N": [1]}, "space": {"N": [1]}}, "'N' is both an axis and a field"),
        ({"axes": {"N": [1]}, "runs_on": "cuda"}, "must be one of 'any', 'gpu', 'host'"),
        ({"policies": {"a": {"N": 1}, "b": {"M": 2}}}, "'b' sets 'M', which 'a' does not"),
    ],
)
def test_a_wrong_declaration_is_refused_at_once(arguments: dict[str, Any], message: str) -> None:
    def takes_n(state: ww.State, N: int) -> None:
        pass

    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        ww.benchmark(**arguments)(takes_n)


def test_the_structs_and_constants_are_those_of_the_headers() -> None:
    claims = [f"sizeof ((ww_err *)0)->message == {_native.MESSAGE_BYTES}"]
    for name, value in vars(_native).items():
        if name.startswith(("ERR_", "AXIS_")):
            claims.append(f"WW_{name} == {value}")
        elif isinstance(value, type) and ctypes.Structure in value.__bases__:
            struct = "ww" + re.sub("[A-Z]", r"_\g<0>", name).lower()
            claims.append(f"sizeof({struct}) == {ctypes.sizeof(value)}")
            for member, _ in vars(value)["_fields_"]:
                claims.append(f"offsetof({struct}, {member}) == {getattr(value, member).offset}")
    enums = {"ON": _native.RUNS_ON, "ROLE": _native.ROLES, "BETTER": _native.BETTER}
    for prefix, names in enums.items():
        claims += [f"WW_{prefix}_{name.upper()} == {i}" for i, name in enumerate(names)]
    claims.append("offsetof(ww_device_info, is_gpu) == 0")
    lines = [f'_Static_assert({claim}, "{claim}");' for claim in claims]
    Path("claims.c").write_text("\n".join(["#include <warpwatch/bench.h>", *lines]))
    execute(0, COMPILER, "-fsyntax-only", f"-I{SOURCE}/include", "claims.c")
