"""Sends arrays to the viewer, through cuscope's C interface in the debugger's own process."""

from __future__ import annotations

import ctypes
import functools
from pathlib import Path

import gdb

from .array import Array

PATIENCE_MILLISECONDS = 10_000


@functools.lru_cache(maxsize=None)  # noqa: UP033
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(Path(__file__).parents[2] / "libcuscope.so"))
    text, address, numbers = ctypes.c_char_p, ctypes.c_void_p, ctypes.POINTER(ctypes.c_int64)
    library.cuscope_debugger_show.argtypes = [text, address, text, ctypes.c_int, numbers, numbers, text, ctypes.c_int]
    library.cuscope_debugger_show.restype = text
    return library


def show(name: str, array: Array, contents: bytes, is_asked_for: bool) -> None:
    """It waits for the viewer, so that no stop is skipped. The viewer selects what is asked for."""
    numbers = ctypes.c_int64 * len(array.shape)
    start = (ctypes.cast(ctypes.c_char_p(contents), ctypes.c_void_p).value or 0) + array.offset
    refusal = _library().cuscope_debugger_show(
        name.encode(errors="replace")[:255],
        start,
        array.type.encode(),
        len(array.shape),
        numbers(*array.shape),
        numbers(*array.strides),
        array.axes.encode(),
        is_asked_for,
    )
    if refusal is not None:
        raise gdb.GdbError(refusal.decode(errors="replace"))
    if not _library().cuscope_flush(PATIENCE_MILLISECONDS):
        raise gdb.GdbError("no viewer has taken it: start one with cuscope --listen")
