"""Shows what is in GPU memory, with exact values and no copy to the host.

Arrays may be PyTorch's, CuPy's, JAX's or NumPy's, or any with DLPack or `__cuda_array_interface__`.
"""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._arrays import export as _export
from ._snapshot import Snapshot

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Snapshot", "SourceOptions", "flush", "info", "show", "snapshot"]
__version__ = _native.version

_PROGRAM = Path(_native.__file__).with_name("cuscope.exe" if os.name == "nt" else "cuscope")
_native.prefer_viewer(_PROGRAM)
_NUMBERS = {
    "range": ("(lo, hi)", 2),
    "spacing": ("(x, y, z)", 2, 3),
    "intrinsics": ("(fx, fy, cx, cy)", 4),
    "size": ("(width, height)", 2),
    "drr": ("(distance, pitch)", 2),
    "pose": ("(tx, ty, tz, rx, ry, rz)", 6),
}
_last_show = 0.0


class SourceOptions(TypedDict, total=False):
    """The keywords that say how to read and show an array. What is left out follows from its shape, type and values.

    kind, layout: what the array is, where its shape allows several readings.
    range: the values that are shown as black and white.
    colormap: the colour map.
    alpha: whether the last of two or four channels is alpha; by default only for uint8.
    spacing: millimetres between texels, x first. That is the reverse of the array's axes.
    labels: an array of ids, with the same shape but no channels.
    intrinsics: (fx, fy, cx, cy), which make the array a depth image.
    depth_scale: metres for each unit of depth; by default 0.001 for integers, and else 1.
    color: an array with a colour for each point, or an image that is registered with the depth.
    stream: the handle of the CUDA stream that makes the array, if that is not its library's current one.
    """

    kind: Literal["image", "volume", "points"] | None
    layout: Literal["hwc", "chw"] | None
    range: Sequence[float] | None
    colormap: Literal["grey", "gray", "viridis", "turbo", "diverging"] | None
    alpha: bool | None
    spacing: Sequence[float] | None
    labels: object
    intrinsics: Sequence[float] | None
    depth_scale: float | None
    color: object
    stream: int | None


def show(array: object, name: str | None = None, **options: Unpack[SourceOptions]) -> None:
    """Shows an array in the viewer, which the first call starts. The keywords are those of `SourceOptions`.

    Each name is a source, and by default it is the caller's file and line. An array on a GPU is copied in the order
    of its stream, and nothing waits: the caller may overwrite it or let it go straight after.
    """
    if _native.is_disabled():
        return
    if name is None:
        caller = sys._getframe(1)
        name = f"{os.path.basename(caller.f_code.co_filename)[-48:]}:{caller.f_lineno}"
    if not isinstance(name, str):
        raise TypeError(f"show takes an array and then a name, which is a str and not {type(name).__name__}")
    if hasattr(sys, "ps1") or hasattr(getattr(sys.gettrace(), "__self__", None), "set_trace"):
        _reopen_after_a_pause()
    _native.show(name, _source(array, options))


def flush(timeout: float = 10.0) -> bool:
    """Waits until the viewer has the newest frame of every name. False if there is no viewer, or the seconds end."""
    deadline = time.monotonic() + timeout
    # In slices, between which Ctrl+C is heard.
    while not (delivered := _native.flush(round(1000 * min(max(deadline - time.monotonic(), 0), 0.2)))):
        if time.monotonic() >= deadline or not _native.is_waiting():
            break
    return delivered


def snapshot(
    array: object,
    *,
    size: tuple[int, int] | None = None,
    mode: Literal["slice", "mpr", "mip", "volume", "iso", "drr", "grid"] | None = None,
    slice: int | None = None,
    keys: str = "",
    drr: Sequence[float] | None = None,
    pose: Sequence[float] | None = None,
    hounsfield: bool = False,
    reference: object = None,
    **options: Unpack[SourceOptions],
) -> Snapshot:
    """Renders an array where it lies, with no window and no GL. The other keywords are those of `SourceOptions`.

    Without a `size`, (width, height), an image has one pixel a texel. `keys` are the viewer's, such as "e e c".
    With a `reference`, the picture is the absolute error. Each of `drr`, (distance, pitch) in mm, `pose`,
    (tx, ty, tz, rx, ry, rz) in mm and degrees, and `hounsfield` makes it a radiograph.
    """
    sides = None if size is None else [round(side) for side in _numbers("size", size)]
    drr = None if drr is None else _numbers("drr", drr)
    pose = None if pose is None else _numbers("pose", pose)
    still = _still("array", array, reference, options)
    return Snapshot(still.snapshot(sides, mode, slice, keys, drr, pose, bool(hounsfield)))


def info(
    array: object,
    *,
    name: str = "array",
    at: Iterable[int | Sequence[int]] = (),
    reference: object = None,
    **options: Unpack[SourceOptions],
) -> dict[str, Any]:
    """What `cuscope --info` prints. `at` is a list of places, each (x, y), (x, y, z) or an index."""
    if isinstance(at, tuple) and at and not isinstance(at[0], Iterable):
        raise TypeError(f"at is a list of places: write at=[{at}] for one")
    places = [place if isinstance(place, Iterable) else [place] for place in at]
    described: dict[str, Any] = json.loads(_still(name, array, reference, options).info(places))
    return described


def _reopen_after_a_pause() -> None:
    """At a prompt, pdb's too, a closed window opens again for the next command, but not for the rest of a loop."""
    global _last_show
    if time.monotonic() - _last_show > 2:
        _native.allow_launch()
    _last_show = time.monotonic()


def _numbers(option: str, given: Any) -> list[float]:
    form, *counts = _NUMBERS[option]
    try:
        if len(numbers := [float(number) for number in given]) in counts:
            return numbers
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{option} is {form}, and not {given!r}")


def _source(array: object, options: SourceOptions) -> _native.Source:
    keywords: dict[str, Any] = dict(options)
    if unknown := keywords.keys() - SourceOptions.__optional_keys__:
        raise TypeError(f"there is no option {min(unknown)!r}: they are {', '.join(SourceOptions.__annotations__)}")
    stream = keywords.pop("stream", None)
    for option in _NUMBERS:
        if keywords.get(option) is not None:
            keywords[option] = _numbers(option, keywords[option])
    if (alpha := keywords.get("alpha")) is not None:
        if alpha not in (False, True):
            raise ValueError(f"alpha is True or False, and not {alpha!r}")
        keywords["alpha"] = bool(alpha)
    for companion in ("labels", "color"):
        if keywords.get(companion) is not None:
            keywords[companion] = _export(keywords[companion], stream)
    return _native.Source(_export(array, stream), **keywords)


def _still(name: str, array: object, reference: object, options: SourceOptions) -> _native.Still:
    compared = None if reference is None else _source(reference, options)
    return _native.Still(name, _source(array, options), compared)
