"""The `cuscope` command."""

import os
import sys

from . import _PROGRAM


def main() -> None:
    os.execv(_PROGRAM, ["cuscope", *sys.argv[1:]])


if __name__ == "__main__":
    main()
