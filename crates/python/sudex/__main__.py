"""The `sudex` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Run the command line in a process that is set up as the binary's would be."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # A closed standard stream must not lend its number to a file that the command opens.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    return _native.command(sys.executable, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
