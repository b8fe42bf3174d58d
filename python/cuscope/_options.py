"""The keywords that all calls share, checked here so that no mistake reaches the binding's own errors."""

import functools
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _native
from ._arrays import export, is_array
from ._numbers import export_numbers

FORMS = {
    "range": ("(lo, hi)", 2),
    "percentiles": ("(lo, hi)", 2),
    "spacing": ("(x, y, z)", 2, 3),
    "intrinsics": ("(fx, fy, cx, cy)", 4),
    "size": ("(width, height)", 2),
    "panes": ("(columns, rows)", 2),
    "drr": ("(distance, pitch)", 2),
    "pose": ("(tx, ty, tz, rx, ry, rz)", 6),
}
ATTACHMENTS = (
    "boxes",
    "classes",
    "scores",
    "keypoints",
    "edges",
    "heat",
    "masks",
    "vectors",
    "lines",
    "values",
    "faces",
    "transform",
)
TOLERANCE = ("rtol", "atol", "equal_nan")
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
    rtol, atol, equal_nan: what is wrong against a reference, as for `assert_close`. One that is left out is 0.
    stream: the handle of the CUDA stream that makes the array, if that is not its library's current one.

    What is drawn with the array. Each is an array, or for a batch a list with one for each item:

    boxes: (N, 4), or with a score and a class (N, 6). On points (N, 7): a centre, a size and a yaw.
    classes, scores: (N,), for each box or mask.
    keypoints: (K, 2) or (N, K, 2), with any confidence as a third column. `edges`, (E, 2), joins them.
    heat: a map of any size, or a second volume.
    masks: (N, H, W), one for each instance.
    vectors: flow as (H, W, 2) or (2, H, W), or (P, 3) on points.
    lines: (N, 2, 2), or (N, 2, 3) on points.
    values: a number for each point, to colour it by.
    faces: (F, 3), which make points a mesh.
    transform: the 4x4 pose of points, a mesh or a volume.

    box_format: what the four numbers of a box are.
    normalized: boxes, keypoints and lines are in fractions of the picture's sides.
    names: of classes and labels, as a list, or a dict by their ids.
    ticks: a text for each position of the axes of that length, or a dict of such lists by the axis's name.
    style: how the layers look, as in {"scores.threshold": 0.9, "heat.colormap": "turbo"}.
    together: show it in one 3D scene with the other sources that say so.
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
    rtol: float | None
    atol: float | None
    equal_nan: bool | None
    stream: int | None
    boxes: object
    classes: object
    scores: object
    keypoints: object
    edges: object
    heat: object
    masks: object
    vectors: object
    lines: object
    values: object
    faces: object
    transform: object
    box_format: Literal["xyxy", "xywh", "cxcywh"] | None
    normalized: bool | None
    names: Sequence[str] | Mapping[int, str] | None
    ticks: Sequence[str] | Mapping[str, Sequence[str]] | None
    style: Mapping[str, float | str] | None
    together: bool | None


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
    except (OverflowError, TypeError, ValueError):
        pass
    raise ValueError(f"{option} is {form}, and not {given!r}")


def finite_numbers(option: str, given: Any) -> list[float]:
    if not all(map(math.isfinite, values := numbers(option, given))):
        raise ValueError(f"{option} takes finite numbers, and not {given!r}")
    return values


def sides(size: Any, option: str = "size") -> list[int]:
    lengths = numbers(option, size)
    if not all(length.is_integer() for length in lengths):
        raise ValueError(
            f"{option} is {FORMS[option][0]} in whole {'pixels' if option == 'size' else 'numbers'}, and not {size!r}"
        )
    return integers(option, [int(length) for length in lengths])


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


def switch(option: str, given: object) -> bool:
    if given not in (False, True):
        raise ValueError(f"{option} is True or False, and not {given!r}")
    return bool(given)


def allowance(option: str, given: Any) -> float:
    try:
        return 0.0 if given is None else float(given)
    except (OverflowError, TypeError, ValueError):
        raise ValueError(f"{option} is a number, and not {given!r}") from None


def arrays(option: str, given: Any, stream: int | None) -> list[_native.Array]:
    """One array, or a list with one for each item of a batch. An empty list among those is an empty array."""
    if not isinstance(given, list | tuple) or is_array(given):
        return [export(given, stream)]
    if not all(is_array(item) or item in ([], ()) for item in given):
        raise TypeError(f"{option} is an array, or a list with an array for each item")
    return [export(item, stream) if is_array(item) else export_numbers([0], []) for item in given]


def names(given: Any) -> dict[int, str]:
    if isinstance(given, str):
        raise TypeError("names is a list, or a dict by ids, and not a str")
    pairs = given.items() if isinstance(given, Mapping) else enumerate(given)
    # JSON, and a trace by torch.compile, have made text of a dict's keys.
    return {integer("names", int(id) if isinstance(id, str) else id): text("a name", name) for id, name in pairs}


def ticks(given: Any) -> dict[str, list[str]]:
    by_axis = given if isinstance(given, Mapping) else {"": given}
    return {text("an axis", axis): [text("a tick", str(tick)) for tick in each] for axis, each in by_axis.items()}


def style(given: Any) -> dict[str, float | str]:
    if not isinstance(given, Mapping):
        raise TypeError(f"style is a dict, and not {type(given).__name__}")
    return {
        text("a key of style", key): text(key, value) if isinstance(value, str) else float(value)
        for key, value in given.items()
    }


def convert(options: Mapping[str, Any], coordinates: Sequence[object] = ()) -> _native.Options:
    """`coordinates` are the y and the z of points that come as separate arrays. A reference counts as an option."""
    if not options and not coordinates:
        return DEFAULTS
    stream = options.get("stream")
    keywords: dict[str, Any] = {}
    details: dict[str, Any] = {}
    attached = {axis: [export(array, stream)] for axis, array in zip("yz", coordinates, strict=False)}
    for option, given in options.items():
        if option not in SourceOptions.__optional_keys__ and option != "reference":
            raise TypeError(f"there is no option {option!r}: they are {', '.join(SourceOptions.__annotations__)}")
        if given is None or option in ("part", "stream", *TOLERANCE):
            continue
        if option in FORMS:
            keywords[option] = numbers(option, given)
        elif option in ("labels", "color", "reference"):
            attached[option] = [export(given, stream)]
        elif option in ATTACHMENTS:
            attached[option] = arrays(option, given, stream)
        elif option == "index":
            keywords[option] = integers(option, given)
        elif option == "step":
            keywords[option] = integer(option, given)
        elif option == "depth_scale":
            keywords[option] = float(given)
        elif option in ("alpha", "trap", "allow_minus_infinity"):
            keywords[option] = switch(option, given)
        elif option in ("normalized", "together"):
            details[option] = switch(option, given)
        elif option in ("names", "ticks", "style"):
            details[option] = {"names": names, "ticks": ticks, "style": style}[option](given)
        else:
            (details if option == "box_format" else keywords)[option] = text(option, given)

    converted = _native.Options(**keywords)
    for name, each in attached.items():
        converted.attach(name, each)
    rtol, atol, equal_nan = map(options.get, TOLERANCE)
    if rtol is not None or atol is not None or equal_nan is not None:
        numbers_allowed = allowance("rtol", rtol), allowance("atol", atol)
        converted.tolerate(_native.Tolerance(*numbers_allowed, switch("equal_nan", equal_nan or False)))
    if details:
        converted.describe(**details)
    return converted
