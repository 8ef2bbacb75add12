#!/usr/bin/env python3
"""A benchmark that needs no GPU: checksums of a buffer, taken in chunks."""

import random
import zlib

import warpwatch as ww


def make_input(size: int) -> bytes:
    return random.Random(1).randbytes(size)


@ww.benchmark(
    axes={"Bytes": [2**16, 2**20]},
    quick={"Bytes": [2**16]},
    policies={"default": {"chunk": 4096}, "large": {"chunk": 65536}},
    space={"chunk": [2**n for n in range(8, 18)]},
    items="Bytes",
    runs_on="host",
)
def crc32(state: ww.State, Bytes: int, chunk: int) -> None:
    """CRC-32 of a buffer, chunk by chunk."""
    data = memoryview(state.shared("data", lambda: make_input(Bytes)))

    def checksum() -> int:
        value = 0
        for start in range(0, Bytes, chunk):
            value = zlib.crc32(data[start : start + chunk], value)
        return value

    state.measure(checksum, check=lambda value: value == zlib.crc32(data), bytes=Bytes)


@crc32.policy("whole", role="peer")
def crc32_in_one_call(state: ww.State, Bytes: int) -> None:
    data = state.shared("data", lambda: make_input(Bytes))
    state.measure(lambda: zlib.crc32(data), bytes=Bytes)


if __name__ == "__main__":
    ww.main()
