"""The tree that `cmake --install` makes, which the wheel holds."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PREFIX = Path(__file__).parent / "prefix"
PROGRAM = PREFIX / "bin/photofinish"


def become_program() -> NoReturn:
    # Python ignores these, and a program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    # Scripts are raced by the Python that has this package, even if it is not on the PATH.
    os.environ.setdefault("PHOTOFINISH_PYTHON", sys.executable)
    os.execv(PROGRAM, ["photofinish", *sys.argv[1:]])
