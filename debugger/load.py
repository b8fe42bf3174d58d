# Gives gdb and cuda-gdb the command `cuscope`. Start them with: -x $(cuscope --gdb-script)
# ruff: noqa: E402, F401

# A debugger without Python takes this name for a command, and prints it in its error.
this_debugger_has_no_python_see_the_other_script_in_this_folder = None

import os
import sys

sys.path.insert(0, os.path.dirname(os.path.abspath(os.path.expanduser(__file__))))

import cuscope_gdb.command
