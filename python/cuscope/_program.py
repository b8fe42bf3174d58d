import os
from pathlib import Path

from . import _native

PROGRAM = Path(_native.__file__).with_name("cuscope.exe" if os.name == "nt" else "cuscope")
