"""Python's numbers, and lists of them, as arrays. This needs no NumPy."""

import array
import numbers
from typing import Any

from . import _native

HIGHEST_RANK = 8


def is_number(value: object) -> bool:
    return isinstance(value, int | float | complex | numbers.Complex)


def flatten(value: Any) -> tuple[list[int], list[Any]] | None:
    """The shape and the elements of a number, or of nested lists of numbers that are not ragged. Otherwise None."""
    shape: list[int] = []
    first = value
    while type(first) in (list, tuple) and first and len(shape) < HIGHEST_RANK:
        shape.append(len(first))
        first = first[0]
    if not is_number(first):
        return None

    elements = [value]
    for length in shape:
        if not all(type(row) in (list, tuple) and len(row) == length for row in elements):
            return None
        elements = [element for row in elements for element in row]
    return (shape, elements) if all(map(is_number, elements)) else None


def export_numbers(shape: list[int], elements: list[Any]) -> _native.Array:
    """The type is the first of bool, int64 or uint64, float64 and complex128 that holds them all."""
    kinds = set(map(type, elements))
    memory: array.array[Any]
    try:
        if kinds == {bool}:
            code, memory = "b1", array.array("B", elements)
        elif all(issubclass(kind, numbers.Integral) for kind in kinds):
            code, letter = ("i8", "q") if max(elements, default=0) < 2**63 else ("u8", "Q")
            memory = array.array(letter, elements)
        elif all(issubclass(kind, numbers.Real) for kind in kinds):
            code, memory = "f8", array.array("d", elements)
        else:
            code, memory = "c16", array.array("d", [half for z in elements for half in (z.real, z.imag)])
    except OverflowError:
        raise ValueError("an integer must fit in 64 bits") from None
    return _native.from_interface(memory, memory.buffer_info()[0], code, shape, (), False, 0)
