"""From what a call is given to checked sources: one for an array, and one for each entry of a container."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _native
from ._arrays import LEGACY_STREAM, export
from ._containers import arrays_in, is_container
from ._options import ATTACHMENTS, convert, text, texts
from ._torch import is_stored, stream_getter

NO_PARTS = "part picks entries of a dict, list or tuple, and this is one array"

# The usual options. None of them holds an array, or changes how one is taken.
SIMPLE_OPTIONS = frozenset(("kind", "layout", "axes", "index", "range", "colormap", "alpha", "step", "trap"))


def are_coordinates(value: object, options: Mapping[str, Any]) -> bool:
    """Three arrays of one axis each, which are said to be points, are their x, y and z."""
    if options.get("kind") != "points" or not isinstance(value, list | tuple) or len(value) != 3:
        return False
    return all(len(getattr(array, "shape", ())) == 1 for array in value)


def has_parts(value: object, options: Mapping[str, Any]) -> bool:
    return is_container(value) and not are_coordinates(value, options)


def with_reference(options: Mapping[str, Any], reference: object) -> Mapping[str, Any]:
    """For a reference that is to travel with its array."""
    return options if reference is None else {**options, "reference": reference}


def source_of(name: str, array: Any, options: Mapping[str, Any]) -> _native.Source:
    array, *coordinates = array if are_coordinates(array, options) else [array]
    converted = convert(options, coordinates)
    return _native.Source(name, "", export(array, options.get("stream")), converted)


def layers_by_key(container: object, options: Mapping[str, Any]) -> dict[str, Mapping[str, object]]:
    """The options that have an array for each entry: a dict by key, or for a list a list that is as long."""
    found: dict[str, Mapping[str, object]] = {}
    for option in options.keys() & {*ATTACHMENTS, "labels", "color"}:
        given = options[option]
        if isinstance(given, Mapping):
            found[option] = {str(key): each for key, each in given.items()}
        elif isinstance(given, list | tuple) and isinstance(container, list | tuple) and len(given) == len(container):
            found[option] = {str(index): each for index, each in enumerate(given)}
    if is_container(reference := options.get("reference")):
        found["reference"] = dict(arrays_in(reference))
    return found


def sources_in(name: str, container: object, options: Mapping[str, Any]) -> dict[str, _native.Source]:
    """By key. There is at least one."""
    layers = layers_by_key(container, options)
    shared = None if layers else convert(options)
    wanted = None if options.get("part") is None else texts("part", options["part"])
    sources: dict[str, _native.Source] = {}
    others: list[str] = []
    for path, value in arrays_in(container):
        key = text("a key", path)
        if wanted is not None and not any(_native.matches_glob(glob, key) for glob in wanted):
            others.append(key)
            continue
        try:
            if (array := export(value, options.get("stream"))).is_empty:
                continue
            if key in sources:
                raise ValueError("two entries have this key")
            own = shared or convert({**options, **{option: each.get(key) for option, each in layers.items()}})
            sources[key] = _native.Source(name, key, array, own)
        except ValueError as error:
            raise ValueError(f"{name}:{key}: {error}") from None
    for option, each in layers.items():
        if strays := sorted(each.keys() - {str(path) for path, _ in arrays_in(container)}):
            raise ValueError(f"{name} has no entry {listed(strays)}, which {option} names")
    if not sources and others:
        raise ValueError(f"{name}: part={options['part']!r} picks no array with elements: there are {listed(others)}")
    if not sources:
        raise ValueError(f"{name}: this {type(container).__name__} holds no array, or only empty ones")
    return sources


def checked(name: str, value: object, options: Mapping[str, Any]) -> list[_native.Source]:
    if has_parts(value, options):
        return list(sources_in(name, value, options).values())
    if options.get("part") is not None:
        raise ValueError(NO_PARTS)
    return [source_of(name, value, options)]


def show(name: str, value: object, options: Mapping[str, Any]) -> None:
    """To the usual viewer. All the entries are checked before the first is sent."""
    torch = sys.modules.get("torch")
    if torch is not None and type(value) is torch.Tensor and options.keys() <= SIMPLE_OPTIONS:
        converted = convert(options)
        if not (is_stored(torch, value) and value.numel() and shortcut_for(torch)(name, value, converted)):
            send([_native.Source(name, "", export(value), converted)])
    else:
        send(checked(name, value, options))


@functools.cache
def shortcut_for(torch: Any) -> Callable[[str, Any, _native.Options], bool]:
    """Shows a tensor that has all its memory in one native call, which is much quicker than the general way.

    It returns False if that way is needed, to find the tensor's values or to say why it cannot.
    """
    to_dlpack, stream_of, show_dlpack = torch.utils.dlpack.to_dlpack, stream_getter(torch), _native.show_dlpack

    def show_tensor(name: str, tensor: Any, options: _native.Options) -> bool:
        # In a notebook, a call may have to open a view first.
        if "ipykernel" in sys.modules or tensor.is_neg() or tensor.is_conj():
            return False
        try:
            stream = stream_of(tensor.get_device()) if tensor.is_cuda else 0
            show_dlpack(name, to_dlpack(tensor), stream or LEGACY_STREAM, options)
        except (BufferError, RuntimeError, TypeError, ValueError):
            return False
        return True

    return show_tensor


def send(sources: list[_native.Source]) -> None:
    if "ipykernel" in sys.modules:
        from ._notebook import prepare_for_show

        prepare_for_show(sources[0])
    for source in sources:
        source.show("")


def pairs_of(
    name: str, value: object, reference: object, options: Mapping[str, Any]
) -> dict[str, tuple[_native.Source, _native.Source | None]]:
    """Each source with its reference, by key. One array can be the reference of every entry."""
    value_has_parts, reference_has_parts = has_parts(value, options), has_parts(reference, options)
    if options.get("part") is not None and not value_has_parts and not reference_has_parts:
        raise ValueError(NO_PARTS)
    sources = sources_in(name, value, options) if value_has_parts else {"": source_of(name, value, options)}
    if not reference_has_parts:
        shared = None if reference is None else source_of("reference", reference, options)
        return {key: (source, shared) for key, source in sources.items()}

    references = sources_in("reference", reference, options)
    if not value_has_parts:
        if len(references) > 1:
            raise ValueError(f"one array has one reference: choose among {listed(references)} with part=")
        return {"": (sources[""], references.popitem()[1])}
    for side, keys, others in ((name, references, sources), ("the reference", sources, references)):
        if alone := [key for key in keys if key not in others]:
            raise ValueError(f"{side} has no part named {listed(alone)}")
    return {key: (source, references[key]) for key, source in sources.items()}


def listed(keys: Iterable[str], most: int = 8) -> str:
    names = list(keys)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
