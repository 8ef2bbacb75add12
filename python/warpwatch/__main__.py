"""Starts the `warpwatch` program that the package carries."""

import os
import signal
import sys
from typing import NoReturn

from ._native import packaged_file


def main() -> NoReturn:
    program = packaged_file("bin/warpwatch")
    if not program:
        sys.exit("warpwatch: this package has no program, since pip did not install it")
    # Python ignores these two, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
