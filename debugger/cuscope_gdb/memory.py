"""Reads the program's memory, on the host or on a GPU."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile

import gdb

from .expression import setting


def read(start: gdb.Value, size: int) -> bytes:
    """Throws a gdb.error if some of it is not there."""
    address = int(start)
    if address == 0 and "@" not in str(start.type):
        raise gdb.GdbError("the pointer is null")
    # Inside a kernel, cuda-gdb's types say which memory they are in.
    if space := re.search(r"@(shared|local)", str(start.type).split("*")[0]):
        return _dump(f"*({space[0]} unsigned char*){address}@{size}")
    can_try_the_gpu = _can_try_the_gpu()
    if can_try_the_gpu:
        with contextlib.suppress(RuntimeError):
            return bytes(gdb.cuda.read_global_memory(address, size))
    if "@generic" in str(start.type):
        gdb.set_convenience_variable("_cuscope_start", start)
        return _dump(f"*$_cuscope_start@{-(-size // start.type.strip_typedefs().target().sizeof)}")[:size]

    inferior = gdb.selected_inferior()
    if (reserved := _first_reserved(inferior, address, address + size)) is not None:
        if hasattr(gdb, "cuda") and not can_try_the_gpu:
            return bytes(gdb.cuda.read_global_memory(address, size))
        advice = "the shape may be too large" if hasattr(gdb, "cuda") else "device memory needs cuda-gdb"
        raise gdb.GdbError(f"the memory at {reserved:#x} is not the host's to read: {advice}")
    inferior.read_memory(address + size - 1, 1)
    return bytes(inferior.read_memory(address, size))


def _can_try_the_gpu() -> bool:
    """cuda-gdb 13.0 refuses an address that the GPU does not have. 12.9 gives zeros for it."""
    if not hasattr(gdb, "cuda"):
        return False
    try:
        gdb.cuda.read_global_memory(1, 1)
    except RuntimeError:
        return True
    return False


def _dump(expression: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder, setting("max-value-size", "unlimited"):
        gdb.execute(f"dump binary value {os.path.join(folder, 'dump')} {expression}")
        with open(os.path.join(folder, "dump"), "rb") as file:
            return file.read()


def _first_reserved(inferior: gdb.Inferior, start: int, end: int) -> int | None:
    """CUDA reserves the addresses of device memory in the process, where a debugger would read them as zeros."""
    if inferior.connection is None or not inferior.connection.type.startswith("native"):
        return None
    with open(f"/proc/{inferior.pid}/maps", "rb") as mappings:
        for line in mappings:
            addresses, rights = line.split()[:2]
            low, high = (int(address, 16) for address in addresses.split(b"-"))
            if low < end and start < high and (not rights.startswith(b"r") or b"/dev/nvidia-uvm" in line):
                return max(low, start)
    return None
