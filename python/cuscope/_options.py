"""The keywords that all calls share, checked here so that no mistake reaches the binding's own errors."""

import functools
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _native
from ._arrays import export

FORMS = {
    "range": ("(lo, hi)", 2),
    "percentiles": ("(lo, hi)", 2),
    "spacing": ("(x, y, z)", 2, 3),
    "intrinsics": ("(fx, fy, cx, cy)", 4),
    "size": ("(width, height)", 2),
    "drr": ("(distance, pitch)", 2),
    "pose": ("(tx, ty, tz, rx, ry, rz)", 6),
}
DEFAULTS = _native.Options()


class SourceOptions(TypedDict, total=False):
    """The keywords that say how to read and show an array. What is left out follows from its shape, type and values.

    kind, layout: what the array is, where its shape allows several readings.
    axes: what each axis is, as in "nchw" or "batch head h w". Any but w, h, d, c and p is an index axis.
    index: the first position along each index axis, in order.
    part: a glob, or several, for the keys of the entries to take from a dict, list or tuple.
    range: the values that are shown as black and white.
    colormap: the colour map.
    alpha: whether the last of two or four channels is alpha; by default only for uint8.
    spacing: millimetres between texels, x first. That is the reverse of the array's axes.
    labels: an array of ids, with the same shape but no channels.
    intrinsics: (fx, fy, cx, cy), which make the array a depth image.
    depth_scale: metres for each unit of depth; by default 0.001 for integers, and else 1.
    color: an array with a colour for each point, or an image that is registered with the depth.
    step: where the frame stands on the timeline; by default the count of this name's earlier calls.
    trap: check every call for NaN and infinity, and keep the first frame that has one. See `first_nonfinite`.
    allow_minus_infinity: let that through the trap, as an attention mask needs.
    stream: the handle of the CUDA stream that makes the array, if that is not its library's current one.
    """

    kind: Literal["image", "volume", "points"] | None
    layout: Literal["hwc", "chw"] | None
    axes: str | None
    index: int | Sequence[int] | None
    part: str | Sequence[str] | None
    range: Sequence[float] | None
    colormap: Literal["grey", "gray", "viridis", "turbo", "diverging", "magma", "inferno", "twilight"] | None
    alpha: bool | None
    spacing: Sequence[float] | None
    labels: object
    intrinsics: Sequence[float] | None
    depth_scale: float | None
    color: object
    step: int | None
    trap: bool | None
    allow_minus_infinity: bool | None
    stream: int | None


def text(option: str, given: object) -> str:
    """What UTF-8 cannot hold, such as a lone surrogate from a file's name, is written as Python escapes it."""
    if not isinstance(given, str):
        raise TypeError(f"{option} is a str, and not {type(given).__name__}")
    return given if given.isascii() else given.encode("utf-8", "backslashreplace").decode()


@functools.lru_cache(maxsize=1024)
def default_name(file: str, line: int | None) -> str:
    return f"{text('name', os.path.basename(file))[-48:]}:{line}"


def numbers(option: str, given: Any) -> list[float]:
    form, *counts = FORMS[option]
    try:
        if len(values := [float(number) for number in given]) in counts:
            return values
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{option} is {form}, and not {given!r}")


def finite_numbers(option: str, given: Any) -> list[float]:
    if not all(map(math.isfinite, values := numbers(option, given))):
        raise ValueError(f"{option} takes finite numbers, and not {given!r}")
    return values


def sides(size: Any) -> list[int]:
    lengths = numbers("size", size)
    if not all(length.is_integer() for length in lengths):
        raise ValueError(f"size is (width, height) in whole pixels, and not {size!r}")
    return integers("size", [int(length) for length in lengths])


def integers(option: str, given: Any) -> list[int]:
    """One whole number, or several."""
    try:
        try:
            values = [operator.index(given)]
        except TypeError:
            values = [operator.index(number) for number in given]
    except TypeError:
        raise ValueError(f"{option} takes integers, and not {given!r}") from None
    if any(abs(value) >= 2**63 for value in values):
        raise ValueError(f"{option} is out of range: {given!r}")
    return values


def integer(option: str, given: Any) -> int:
    if not hasattr(given, "__index__"):
        raise ValueError(f"{option} takes integers, and not {given!r}")
    [value] = integers(option, [given])
    return value


def indices(option: str, given: Iterable[Any]) -> list[list[int]]:
    """A bare tuple is refused, since each of its numbers would pass for an index."""
    if isinstance(given, tuple) and given and not isinstance(given[0], Iterable):
        raise TypeError(f"{option} is a list: write {option}=[{given}] for one")
    return [integers(option, index) for index in given]


def texts(option: str, given: object) -> list[str]:
    """One text, or several."""
    return [text(option, each) for each in (given if isinstance(given, list | tuple | set) else [given])]


def convert(options: Mapping[str, Any]) -> _native.Options:
    if not options:
        return DEFAULTS
    keywords: dict[str, Any] = {}
    for option, given in options.items():
        if option not in SourceOptions.__optional_keys__:
            raise TypeError(f"there is no option {option!r}: they are {', '.join(SourceOptions.__annotations__)}")
        if given is None or option in ("part", "stream"):
            continue
        if option in FORMS:
            keywords[option] = numbers(option, given)
        elif option in ("labels", "color"):
            keywords[option] = export(given, options.get("stream"))
        elif option == "index":
            keywords[option] = integers(option, given)
        elif option == "step":
            keywords[option] = integer(option, given)
        elif option == "depth_scale":
            keywords[option] = float(given)
        elif option in ("alpha", "trap", "allow_minus_infinity"):
            if given not in (False, True):
                raise ValueError(f"{option} is True or False, and not {given!r}")
            keywords[option] = bool(given)
        else:
            keywords[option] = text(option, given)
    return _native.Options(**keywords)
