"""Where an array lies in the program's memory."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import gdb

from .elements import SIZES, numbers_in


def packed_strides(shape: Sequence[int], element_bytes: int) -> list[int]:
    return [math.prod(shape[axis + 1 :]) * element_bytes for axis in range(len(shape))]


class Array:
    """`data` points to the first element, and the `shape` has the outermost axis first.

    `strides` count bytes, and by default leave no gaps. The `type`, such as "f32", is by default that of the pointer,
    and an element such as float3 then adds an axis. `axes` says what each axis is, as in "hwc".
    """

    def __init__(
        self,
        data: gdb.Value,
        shape: Sequence[Any],
        strides: Sequence[Any] | None = None,
        type: str | None = None,
        axes: str = "",
    ) -> None:
        if type is not None and type not in SIZES:
            raise gdb.GdbError(f"{type} is not an element type: they are {', '.join(SIZES)}")
        self.data = data
        self.offset = 0
        self.is_type_given = type is not None
        self.type, inner = numbers_in(data.type.strip_typedefs().target()) if type is None else (type, [])
        self.shape = [*map(int, shape), *inner]
        self.strides = packed_strides(self.shape, SIZES[self.type])
        if strides is not None:
            self.strides[: len(shape)] = map(int, strides)
        self.axes = axes + "c" if axes and len(inner) == 1 else "" if inner else axes

    def reverse_last_axis(self) -> None:
        self.offset += (self.shape[-1] - 1) * self.strides[-1]
        self.strides[-1] *= -1

    def size(self) -> int:
        """The bytes from `data` to the end of the furthest element."""
        reaches = [(length - 1) * stride for length, stride in zip(self.shape, self.strides)]  # noqa: B905
        return self.offset + sum(reach for reach in reaches if reach > 0) + SIZES[self.type]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.shape))}) {self.type}"
