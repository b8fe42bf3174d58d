"""Gives gdb and cuda-gdb the command `cuscope`. Start them with: -x $(cuscope --gdb-script)"""

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(os.path.expanduser(__file__))))

import cuscope_gdb.command  # noqa: E402, F401
