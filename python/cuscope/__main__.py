"""The `cuscope` command."""

import os
import subprocess
import sys

from ._program import PROGRAM


def main() -> None:
    if sys.platform == "win32":  # There, execv would return to the shell at once, with a status of 0.
        sys.exit(subprocess.call([PROGRAM, *sys.argv[1:]]))
    os.execv(PROGRAM, ["cuscope", *sys.argv[1:]])


if __name__ == "__main__":
    main()
