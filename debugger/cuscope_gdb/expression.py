"""From `EXPR [WxH[xD][,CHANNELS][:TYPE]]` to an array. Nothing here calls a function of the program's."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

import gdb

from .array import Array, packed_strides
from .containers import array_in
from .elements import SIZES, name_of, numbers_in


@contextlib.contextmanager
def setting(name: str, value: str) -> Iterator[None]:
    old = gdb.parameter(name)
    gdb.execute(f"set {name} {value}", to_string=True)
    try:
        yield
    finally:
        word = "unlimited" if old is None else ("on" if old else "off") if isinstance(old, bool) else old
        gdb.execute(f"set {name} {word}", to_string=True)


def evaluate(text: str) -> gdb.Value:
    if re.search(r"\+\+|--|<<=|>>=|(?<![=!<>])=(?!=)", text):
        raise gdb.GdbError(f"{text} would change the program")
    with setting("may-call-functions", "off"):
        return gdb.parse_and_eval(text)


def most_telling(failures: list[gdb.error]) -> gdb.error:
    """A text that is cut in the wrong place has a syntax error, whatever else is wrong with it."""
    return min(failures, key=lambda error: bool(re.search("syntax|type name|Invalid number", str(error))))


def split(arguments: str) -> tuple[str, gdb.Value, str]:
    """The expression, its value, and the shape. The expression is the longest start that gdb can evaluate."""
    ends = [len(arguments), *reversed([space.start() for space in re.finditer(r"\s+", arguments)])]
    failures = []
    for end in ends:
        try:
            return arguments[:end], evaluate(arguments[:end]), arguments[end:].strip()
        except gdb.error as error:
            failures.append(error)
    raise most_telling(failures[::-1])


def lengths_in(text: str) -> list[int]:
    """Expressions with an x between them. Names may have an x too, so each x is tried in turn."""
    failures = []
    for end in [*(place for place, letter in enumerate(text) if letter == "x" and place > 0), len(text)]:
        if re.search(r"(?<![\w.])0$", text[:end]) and text[:end] != text:
            continue  # It begins a hexadecimal number.
        try:
            value = evaluate(text[:end])
            value = value.referenced_value() if value.type.code == gdb.TYPE_CODE_REF else value
            if value.type.strip_typedefs().code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_ENUM):
                return [int(value), *(lengths_in(text[end + 1 :]) if end < len(text) else [])]
        except gdb.error as error:
            failures.append(error)
    raise most_telling(failures[::-1]) if failures else gdb.error(f"{text} is not a whole number")


def element_of(pointer: gdb.Value) -> gdb.Type:
    """A shape takes the place of the rows of a C array."""
    type = pointer.type.strip_typedefs().target().strip_typedefs()
    while type.code == gdb.TYPE_CODE_ARRAY:
        type = type.target().strip_typedefs()
    return type


def shaped(data: gdb.Value, shape: str, usual_type: str | None = None) -> Array:
    parts = re.fullmatch(r"(.+?)(?:,([^,()<>]+?|\(.*\)))??(?:(?<!:):(\w+))?", shape)
    assert parts is not None
    try:
        lengths = lengths_in(parts[1])[::-1]
        channels = [] if parts[2] is None else lengths_in(parts[2])
    except gdb.error as error:
        raise gdb.GdbError(f"{shape} is not a shape, WxH[xD][,CHANNELS][:TYPE]: {error}") from None
    if len(lengths) > 3 or len(channels) > 1:
        raise gdb.GdbError(f"{shape} is not a shape, WxH[xD][,CHANNELS][:TYPE]")

    given = parts[3] or usual_type
    type, inner = (given, []) if given else numbers_in(element_of(data))
    channels = [] if channels == [1] else channels or inner
    axes = "dhw"[-len(lengths) :] + "c" * len(channels) if len(lengths) > 1 and len(channels) < 2 else ""
    return Array(data, [*lengths, *channels], type=type, axes=axes)


def points_to_container(pointer: gdb.Value) -> bool:
    """One that holds its elements elsewhere. Any other, such as a std::array, is itself an element."""
    if element_of(pointer).code != gdb.TYPE_CODE_STRUCT:
        return False
    try:
        numbers_in(element_of(pointer))
    except gdb.GdbError:
        return array_in(pointer.dereference()) is not None
    return False


def array_for(arguments: str) -> tuple[str, Array]:
    """Also gives the expression, which names it."""
    expression, value, shape = split(arguments)
    if value.is_optimized_out:
        raise gdb.GdbError(f"{expression} has been optimized out")
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    type = value.type.strip_typedefs()
    is_pointer = type.code == gdb.TYPE_CODE_PTR
    if is_pointer and shape and not points_to_container(value):
        return expression, shaped(value, shape)

    whole = array_in(value.dereference() if is_pointer and type.target().code != gdb.TYPE_CODE_VOID else value)
    if whole is None and is_pointer:
        raise gdb.GdbError(f"{expression} is a pointer, so it needs a shape, as in: cuscope {expression} 640x480")
    if whole is None:
        raise gdb.GdbError(
            f"{expression} is {name_of(type)}, which is no pointer, array or known container:"
            " show the pointer that it holds, with a shape"
        )
    if not shape:
        return expression, whole

    if whole.offset != 0 or whole.strides != packed_strides(whole.shape, SIZES[whole.type]):
        raise gdb.GdbError(f"{expression} is {whole} with gaps or in an order of its own, so give it no shape")
    # A container that says its type apart from its pointer keeps that type.
    part = shaped(whole.data, shape, whole.type if whole.is_type_given else None)
    # Shared memory that the launch sizes is an array of no elements.
    if part.size() > whole.size() and not (type.code == gdb.TYPE_CODE_ARRAY and type.sizeof == 0):
        raise gdb.GdbError(f"{expression} is {whole}, which is smaller than {part}")
    return expression, part
