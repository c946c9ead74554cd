"""The `carom` command, which is the C++ program itself."""

import os
import signal
import sys

from carom.program import PROGRAM


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(PROGRAM, ["carom", *sys.argv[1:]])


if __name__ == "__main__":
    main()
