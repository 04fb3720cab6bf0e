"""The `decider` command of an installed wheel. `python -m retry_decider` runs it too."""

import os
import signal
import subprocess
import sys

from ._binary import PACKAGED


def main() -> None:
    if not PACKAGED.exists():
        sys.exit("This install has no decider program. Install a wheel, or install from source with Go on the PATH.")
    command = [str(PACKAGED), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows cannot replace a process. Ctrl-C reaches the program too, and we wait while it shuts down.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call(command))
    os.execv(PACKAGED, command)


if __name__ == "__main__":
    main()
