"""Takes the arrays of any library, by its own rules for streams, and imports none of them."""

import sys
from collections.abc import Sequence
from typing import Any

from . import _native
from ._jax import local_copy, origin_of_copy
from ._numbers import export_numbers, flatten
from ._torch import origin_of_shard, plain_tensor, stream_getter

LEGACY_STREAM, NO_STREAM = 1, -1
DLPACK_CUDA, DLPACK_CUDA_MANAGED = 2, 13
PROTOCOLS = ("__dlpack__", "__array_interface__", "__cuda_array_interface__")


def is_array(value: object) -> bool:
    """NumPy's arrays of text, dates and objects do not count, and nor does a class that has the protocols."""
    numpy, jax = sys.modules.get("numpy"), sys.modules.get("jax")
    if numpy is not None and isinstance(value, numpy.ndarray | numpy.generic):
        return value.dtype.kind not in "OSUTmM"
    if jax is not None and isinstance(value, jax.Array):
        return not jax.dtypes.issubdtype(value.dtype, jax.dtypes.prng_key)
    if isinstance(value, type):
        return False
    return any(hasattr(value, protocol) for protocol in PROTOCOLS) or flatten(value) is not None


def export(array: Any, stream: int | None = None) -> _native.Array:
    """A `stream` overrides the one that the array's library would name."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        return _export_tensor(torch, array, stream)

    jax = sys.modules.get("jax")
    if jax is not None and isinstance(array, (jax.Array, jax.core.Tracer)):
        copy = local_copy(jax, array)
        return _placed(_export_dlpack(copy, stream), array.shape, origin_of_copy(array, copy))

    warp = sys.modules.get("warp")
    if warp is not None and isinstance(array, getattr(warp, "array", ())) and array.device.is_cuda:
        # Warp's interface names no stream, and making another stream wait for its own would spoil a graph's capture.
        stream = array.device.stream.cuda_stream if stream is None else stream
        return _native.from_dlpack(array.__dlpack__(stream=NO_STREAM), stream or LEGACY_STREAM, needs_lease=True)

    if (interface := getattr(array, "__array_interface__", None)) is not None:
        if (shared := _shared_interface(array)) is None:
            return _export_host(array, interface)
        stream = shared.get("stream") if stream is None else stream
        return _export_interface(array, interface, True, stream or LEGACY_STREAM)

    # Only the stream that a library works in puts the copy before the next write. DLPack cannot name that one.
    has_dlpack = hasattr(array, "__dlpack__")
    interface = getattr(array, "__cuda_array_interface__", None)
    if interface is not None and (interface.get("stream") is not None or not has_dlpack):
        stream = interface.get("stream") if stream is None else stream
        return _export_interface(array, interface, True, stream or LEGACY_STREAM)
    if has_dlpack:
        return _export_dlpack(array, stream)
    if (numbers := flatten(array)) is not None:
        return export_numbers(*numbers)
    raise TypeError(
        f"{type(array).__name__} is not an array: it needs __dlpack__, __cuda_array_interface__ or __array_interface__."
        " Put several arrays in a dict, list or tuple"
    )


def _placed(shard: _native.Array, whole: Sequence[int], origin: Sequence[int] | None) -> _native.Array:
    if origin is not None:
        shard.place(tuple(whole), origin)
    return shard


def _shared_interface(array: Any) -> dict[str, Any] | None:
    """The CUDA interface of a host array that kernels write too, such as Numba's managed and mapped ones.

    A view of one has lost the interface, but has the same address on both sides.
    """
    while hasattr(type(array), "__cuda_array_interface__"):
        interface: dict[str, Any] | None = getattr(array, "__cuda_array_interface__", None)
        if interface is not None:
            return interface
        array = getattr(array, "base", None)
    return None


def _export_dlpack(array: Any, stream: int | None) -> _native.Array:
    if array.__dlpack_device__()[0] not in (DLPACK_CUDA, DLPACK_CUDA_MANAGED):
        return _native.from_dlpack(array.__dlpack__(), 0, needs_lease=False)
    stream = stream or LEGACY_STREAM
    try:
        exported = array.__dlpack__(stream=stream)
    except (RuntimeError, TypeError):
        # TensorFlow takes no stream. It waits for the values instead.
        exported = array.__dlpack__()
    return _native.from_dlpack(exported, stream, needs_lease=True)


def _export_tensor(torch: Any, given: Any, stream: int | None) -> _native.Array:
    tensor = plain_tensor(torch, given, stream)
    if stream is None and tensor.is_cuda:
        stream = stream_getter(torch)(tensor.get_device())
    try:
        exported = torch.utils.dlpack.to_dlpack(tensor)
    except (BufferError, RuntimeError) as error:
        raise ValueError(f"a tensor of {tensor.dtype} on {tensor.device} cannot be shown: {error}") from None
    array = _native.from_dlpack(exported, stream or LEGACY_STREAM, needs_lease=False)
    return array if tensor is given else _placed(array, given.shape, origin_of_shard(given, tensor))


def _export_host(array: Any, interface: dict[str, Any]) -> _native.Array:
    """Bytes in the other order, unaligned fields, masks and Pillow's images take a copy by NumPy."""
    numpy, masked = sys.modules.get("numpy"), sys.modules.get("numpy.ma")
    if masked is not None and isinstance(array, masked.MaskedArray) and array.dtype.names is None and array.mask.any():
        array = _with_nan_where_masked(array)
        interface = array.__array_interface__
    if numpy is None or not (isinstance(array, numpy.ndarray) and array.dtype.isnative and array.flags.aligned):
        import numpy as copier

        array = copier.asarray(array)
        array = array.astype(array.dtype.newbyteorder("="))
        interface = array.__array_interface__
    return _export_interface(array, interface, False, 0)


def _with_nan_where_masked(array: Any) -> Any:
    if array.dtype.kind in "biu":
        if array.dtype.itemsize == 8 and array.count() and max(-int(array.min()), int(array.max())) > 2**53:
            raise ValueError("a mask is shown as NaN, and no float holds these integers: show array.filled(value)")
        array = array.astype("f4" if array.dtype.itemsize <= 2 else "f8")
    return array.filled(float("nan"))


def _export_interface(array: Any, interface: dict[str, Any], on_device: bool, stream: int) -> _native.Array:
    if on_device and interface.get("mask") is not None:
        raise ValueError("a GPU array with a mask cannot be shown: fill the masked elements first")
    code = interface["typestr"][1:]
    if code[0] not in "biufc" or code == "f1":
        code = str(getattr(array, "dtype", code))
    address, strides = interface["data"][0] or 0, interface.get("strides") or ()
    return _native.from_interface(array, address, code, interface["shape"], strides, on_device, stream)
