"""Shows what is in GPU memory, with exact values, and draws it where it lies.

Arrays may be PyTorch's, CuPy's, JAX's or NumPy's, or any with DLPack or `__cuda_array_interface__`.
"""

from __future__ import annotations

import atexit
import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native, _options, _sources
from ._close import assert_close
from ._options import SourceOptions
from ._program import PROGRAM as _PROGRAM
from ._snapshot import Snapshot
from ._view import View
from ._watch import Watch

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "NonFinite",
    "Snapshot",
    "SourceOptions",
    "View",
    "Watch",
    "assert_close",
    "first_nonfinite",
    "flush",
    "info",
    "record",
    "show",
    "snapshot",
    "url",
    "view",
    "watch",
]
__version__ = _native.version

_native.prefer_viewer(_PROGRAM)
if sys.platform == "win32":
    atexit.register(_native.flush_at_exit)
_last_show = 0.0


def show(array: object, name: str | None = None, *, reference: object = None, **options: Unpack[SourceOptions]) -> None:
    """Shows an array in the viewer, which the first call starts. The keywords are those of `SourceOptions`.

    Each name is a source, and by default it is the caller's file and line. A dict, list or tuple gives a source
    `name:key` for each array in it. An array on a GPU is copied in the order of its stream, and nothing waits: the
    caller may overwrite it or let it go straight after. With a `reference` of the same shape, the viewer shows the
    error.
    """
    given = _sources.with_reference(options, reference)
    # Before PyTorch 2.3 there is no such function, and the answer is False.
    if "torch._dynamo" in sys.modules and getattr(sys.modules.get("torch.compiler"), "is_compiling", bool)():
        # PyTorch runs an import as it traces, so the operator is defined only in a program that needs it.
        from ._torch_compile import trace_show

        if trace_show(array, name, given):
            return
    if _native.is_disabled():
        return
    if name is None:
        caller = sys._getframe(1)
        name = _options.default_name(caller.f_code.co_filename, caller.f_lineno)
    if not isinstance(name, str):
        raise TypeError(f"show takes an array and then a name, which is a str and not {type(name).__name__}")
    if hasattr(sys, "ps1") or hasattr(getattr(sys.gettrace(), "__self__", None), "set_trace"):
        _reopen_after_a_pause()
    _sources.show(_options.text("name", name), array, given)


def flush(timeout: float = 10.0) -> bool:
    """Waits until the viewer has the newest frame of every name. False if there is no viewer, or the seconds end."""
    deadline = time.monotonic() + timeout
    # In slices, between which Ctrl+C is heard.
    while not (delivered := _native.flush(round(1000 * min(max(deadline - time.monotonic(), 0), 0.2)), "")):
        if time.monotonic() >= deadline or not _native.is_waiting():
            break
    return delivered


def watch(
    model: object,
    names: str | Sequence[str] = "*",
    *,
    name: str | None = None,
    every: int = 1,
    allow_minus_infinity: bool = False,
) -> Watch:
    """Lists a PyTorch module's outputs, weights and gradients in the viewer, with the trap on.

    They are named as in `fc.output`, `fc.output_grad`, `fc.weight` and `fc.weight_grad`, and the globs `names` pick
    among those. `name` stands in front, and by default is that of the model's class. Only every `every`th step is
    looked at. A tensor is copied only while the viewer shows it.
    """
    if _options.integer("every", every) < 1:
        raise ValueError(f"every is at least 1, and not {every!r}")
    return Watch(model, _options.texts("names", names), name, every, bool(allow_minus_infinity))


class NonFinite(NamedTuple):
    """An element that has sprung the trap."""

    name: str
    step: int
    index: tuple[int, ...]  # type: ignore[assignment]


def first_nonfinite(*, reset: bool = False) -> NonFinite | None:
    """The first NaN or infinity that `watch`, or a call with `trap=True`, has met. `reset` then sets the trap again.

    It waits until the GPU has checked all calls so far, and raises a RuntimeError if that takes over a minute.
    """
    deadline = time.monotonic() + 60
    # In slices, between which Ctrl+C is heard.
    while not _native.wait_for_inspections(200) and time.monotonic() < deadline:
        pass
    found = _native.first_nonfinite(bool(reset))
    return None if found is None else NonFinite(found.name, found.step, tuple(found.index))


def record(folder: str | os.PathLike[str] | None) -> None:
    """From now on, `show` writes every frame into this folder, and starts no viewer. None ends the recording.

    `cuscope FOLDER` opens it, also while it grows. Meanwhile `flush` waits until the frames have been written.
    """
    _native.record("" if folder is None else os.fspath(folder))


def url() -> str | None:
    """The address at which a browser finds the viewer that `show` goes to. None if there is none, or it is a window."""
    return _native.url()


def view(array: object, name: str = "array", *, reference: object = None, **options: Unpack[SourceOptions]) -> View:
    """A viewer of its own for an array, as the output of a notebook's cell. It takes what `show` takes."""
    return View(array, name, _sources.with_reference(options, reference))


def snapshot(
    array: object,
    *,
    size: tuple[int, int] | None = None,
    mode: Literal["slice", "mpr", "mip", "volume", "iso", "drr", "grid", "plot"] | None = None,
    slice: int | None = None,
    keys: str = "",
    percentiles: Sequence[float] | None = None,
    log: bool = False,
    channels: int | Sequence[int] | None = None,
    complex: Literal["magnitude", "log-magnitude", "phase", "real", "imaginary"] | None = None,
    drr: Sequence[float] | None = None,
    pose: Sequence[float] | None = None,
    hounsfield: bool = False,
    reference: object = None,
    compare: Literal[
        "signed", "absolute", "squared", "relative", "tolerance", "ulp", "side-by-side", "wipe", "checkerboard"
    ]
    | None = None,
    panes: tuple[int, int] | None = None,
    annotate: bool = False,
    **options: Unpack[SourceOptions],
) -> Snapshot:
    """Renders an array where it lies, with no window and no GL. The other keywords are those of `SourceOptions`.

    Without a `size`, (width, height), an image has one pixel a texel. `keys` are the viewer's, such as "e e c".
    `percentiles`, (lo, hi), choose the range, and `log` its scale. `channels` is one channel, or three as red, green
    and blue. `complex` is what to show of complex numbers. With a `reference`, the picture is the absolute error,
    or what is out of a given tolerance, or what `compare` says.
    Each of `drr`, (distance, pitch) in mm, `pose`, (tx, ty, tz, rx, ry, rz) in mm and degrees, and `hounsfield`
    makes it a radiograph. The arrays of a dict, list or tuple are side by side, in `panes`, (columns, rows), or
    with `together=True` in one scene. `annotate` adds names, colour bars, a scale bar, a legend and captions.
    """
    if percentiles is not None and options.get("range") is not None:
        raise ValueError("give a range or percentiles, not both")
    if mode is None and (drr is not None or pose is not None or hounsfield):
        mode = "drr"

    actions = []
    for action, numbers in (("percentiles", percentiles), ("drr", drr), ("pose", pose)):
        if numbers is not None:
            actions.append(_native.Action(action, _options.finite_numbers(action, numbers)))
    for action, word in (("complex", complex), ("mode", mode), ("compare", compare)):
        if word is not None:
            actions.append(_native.Action(action, _options.text(action, word)))
    for action, integers in (("channels", channels), ("slice", None if slice is None else [slice])):
        if integers is not None:
            actions.append(_native.Action(action, _options.integers(action, integers)))
    for action, wanted in (("toggle-log", log), ("hounsfield", hounsfield)):
        if wanted:
            actions.append(_native.Action(action, [1]))

    pairs = _sources.pairs_of("array", array, reference, options)
    sources, references = zip(*pairs.values(), strict=True)
    grid = None if panes is None else _options.sides(panes, "panes")
    room = 32 if options.get("together") else 9 if grid is None else grid[0] * grid[1]
    choose = f"choose among {_sources.listed(pairs)} with part="
    if len(set(references)) > 1 or (len(pairs) > 1 and compare in ("side-by-side", "wipe", "checkerboard")):
        raise ValueError(f"a snapshot shows one such pair: {choose}")
    if len(pairs) > room:
        raise ValueError(f"a snapshot has room for {room} arrays: {choose}, or give more panes")
    if not options.get("together") and len(pairs) > 1:
        actions.append(_native.Action("grouping", "panes") if grid is None else _native.Action("panes", grid))
    sides = None if size is None else _options.sides(size)
    return Snapshot(
        _native.snapshot(sources, references[0], sides, actions, _options.text("keys", keys), bool(annotate))
    )


def info(
    array: object,
    *,
    name: str = "array",
    at: Iterable[int | Sequence[int]] = (),
    element: Iterable[int | Sequence[int]] = (),
    reference: object = None,
    region: Sequence[int] | None = None,
    profile: Sequence[int] | None = None,
    **options: Unpack[SourceOptions],
) -> Any:
    """What `cuscope --info` prints: a dict for an array, and a list of them for a dict, list or tuple of arrays.

    `at` is a list of places, each (x, y), (x, y, z) or an index. `element` is a list of indices as NumPy takes them.
    With a `region`, (x, y, width, height), the figures cover only that. `profile`, (x0, y0, x1, y1) or (x0, y0, z0, x1,
    y1, z1), adds the length of that line and the values along it.
    """
    name = _options.text("name", name)
    places, elements = _options.indices("at", at), _options.indices("element", element)
    rectangle = None if region is None else _options.integers("region", region)
    line = None if profile is None else _options.integers("profile", profile)
    pairs = _sources.pairs_of(name, array, reference, options)
    if not _sources.has_parts(array, options):
        return json.loads(_native.info(*pairs[""], places, elements, rectangle, line))
    described = []
    for key, pair in pairs.items():
        try:
            described.append(json.loads(_native.info(*pair, places, elements, rectangle, line)))
        except ValueError as error:
            raise ValueError(f"{name}:{key}: {error}") from None
    return described


def _reopen_after_a_pause() -> None:
    """At a prompt, pdb's too, a closed window opens again for the next command, but not for the rest of a loop."""
    global _last_show
    if time.monotonic() - _last_show > 2:
        _native.allow_launch()
    _last_show = time.monotonic()
