"""Shows a program's arrays in cuscope, from gdb or cuda-gdb. To teach it a container, add a row to `CONTAINERS`."""

from .array import Array
from .containers import CONTAINERS

__all__ = ["CONTAINERS", "Array"]
