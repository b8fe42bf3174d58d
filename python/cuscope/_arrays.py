"""Takes the arrays of any library, by its own rules for streams, and imports none of them."""

import sys
from typing import Any

from . import _native

LEGACY_STREAM = 1
DLPACK_CUDA, DLPACK_CUDA_MANAGED = 2, 13


def export(array: Any, stream: int | None) -> _native.Array:
    """A `stream` overrides the one that the array's library would name."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        return _export_tensor(torch, array, stream)
    if (interface := getattr(array, "__array_interface__", None)) is not None:
        return _export_host(array, interface)

    # JAX's `__cuda_array_interface__` waits for the array, and JAX refuses to donate one that DLPack still holds.
    jax = sys.modules.get("jax")
    if jax is not None and isinstance(array, jax.Array):
        if isinstance(array, jax.core.Tracer):
            raise TypeError("a traced array has no values yet: show it outside jax.jit, or in jax.debug.callback")
        return _export_dlpack(array.copy(), stream)

    # Only the stream that a library works in puts the copy before the next write. DLPack cannot name that one.
    has_dlpack = hasattr(array, "__dlpack__")
    interface = getattr(array, "__cuda_array_interface__", None)
    if interface is not None and (interface.get("stream") is not None or not has_dlpack):
        stream = interface.get("stream") if stream is None else stream
        return _export_interface(array, interface, True, stream or LEGACY_STREAM)
    if has_dlpack:
        return _export_dlpack(array, stream)
    raise TypeError(
        f"{type(array).__name__} is not an array: it needs __dlpack__, __cuda_array_interface__ or __array_interface__"
    )


def _export_dlpack(array: Any, stream: int | None) -> _native.Array:
    if array.__dlpack_device__()[0] not in (DLPACK_CUDA, DLPACK_CUDA_MANAGED):
        return _native.from_dlpack(array.__dlpack__(), 0, needs_lease=False)
    stream = stream or LEGACY_STREAM
    return _native.from_dlpack(array.__dlpack__(stream=stream), stream, needs_lease=True)


def _export_tensor(torch: Any, tensor: Any, stream: int | None) -> _native.Array:
    if stream is None and tensor.is_cuda:
        stream = torch.cuda.current_stream(tensor.get_device()).cuda_stream
    exported = torch.utils.dlpack.to_dlpack(tensor.detach().resolve_neg())
    return _native.from_dlpack(exported, stream or LEGACY_STREAM, needs_lease=False)


def _export_host(array: Any, interface: dict[str, Any]) -> _native.Array:
    """Bytes in the other order, unaligned fields and Pillow's images take a copy by NumPy."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not (isinstance(array, numpy.ndarray) and array.dtype.isnative and array.flags.aligned):
        import numpy as copier

        array = copier.asarray(array)
        array = array.astype(array.dtype.newbyteorder("="))
        interface = array.__array_interface__
    return _export_interface(array, interface, False, 0)


def _export_interface(array: Any, interface: dict[str, Any], on_device: bool, stream: int) -> _native.Array:
    code = interface["typestr"][1:]
    if code[0] not in "biuf" or code == "f1":
        code = str(getattr(array, "dtype", code))
    address, strides = interface["data"][0], interface.get("strides") or ()
    return _native.from_interface(array, address, code, interface["shape"], strides, on_device, stream)
