"""Makes any tensor of PyTorch's into one whose memory holds its values, or says why there are none.

DLPack exports the address of a tensor that has no memory without complaint, so nothing here may be left to it.
"""

import contextlib
import operator
import sys
from collections.abc import Callable
from typing import Any


def plain_tensor(torch: Any, tensor: Any, stream: int | None = None) -> Any:
    """Any kernel that this takes runs on `stream`, or else on the current one."""
    if type(tensor) in (torch.Tensor, torch.nn.Parameter) and is_stored(torch, tensor):
        if not (tensor.is_conj() or tensor.is_neg()):
            return tensor
    # Autograd and the transforms of torch.func must neither record nor wrap what is done here.
    with torch.no_grad(), torch._C._DisableFuncTorch(), _on_stream(torch, tensor, stream):
        return _unwrapped(torch, tensor).resolve_conj().resolve_neg()


def _on_stream(torch: Any, tensor: Any, stream: int | None) -> Any:
    if stream is None or not tensor.is_cuda:
        return contextlib.nullcontext()
    if stream in (0, 1):  # Both are handles of the default stream.
        return torch.cuda.stream(torch.cuda.default_stream(tensor.device))
    return torch.cuda.stream(torch.cuda.ExternalStream(stream, tensor.device))


def stream_getter(torch: Any) -> Callable[[int], int]:
    """Gives the handle of a device's current stream. The public call makes an object of it, in microseconds."""
    raw: Callable[[int], int] | None = getattr(torch._C, "_cuda_getCurrentRawStream", None)
    return raw or (lambda device: int(torch.cuda.current_stream(device).cuda_stream))


def is_stored(torch: Any, tensor: Any) -> bool:
    """Whether the tensor is dense, and its storage has every element."""
    try:
        storage = tensor.untyped_storage()
        if tensor.is_quantized or tensor.is_nested:
            return False
        if (count := tensor.numel()) == 0:
            return True
        if not tensor.is_contiguous():
            strides = tensor.stride()
            count = 1 + sum(map(operator.mul, tensor.shape, strides)) - sum(strides)
        if storage.nbytes() < (tensor.storage_offset() + count) * tensor.element_size():
            return False
        # A fake tensor names a real device, and warns if it is asked for its address.
        if type(tensor) is not torch.Tensor and storage.device.type == "meta":
            return False
        return bool(storage.data_ptr())
    except RuntimeError:
        return False


def _unwrapped(torch: Any, tensor: Any) -> Any:
    functorch = torch._C._functorch
    if functorch.is_functorch_wrapped_tensor(tensor):
        if torch._is_functional_tensor(tensor):
            torch._sync(tensor)
        # Under vmap that is the whole batch. Its axis goes in front, behind those of any outer vmap.
        inner = functorch.get_unwrapped(tensor)
        whole = _unwrapped(torch, inner)
        outer = whole.dim() - inner.dim()
        axis = functorch.maybe_get_bdim(tensor)
        return whole if axis < 0 else whole.movedim(outer + axis, outer)

    if (local := local_part(tensor)) is not tensor:
        return _unwrapped(torch, local)
    if isinstance(tensor, torch.masked.MaskedTensor):
        data, mask = (_unwrapped(torch, part) for part in (tensor.get_data(), tensor.get_mask()))
        if not (data.is_floating_point() or data.is_complex()):
            data = data.to(torch.float32 if data.element_size() <= 2 else torch.float64)
        return data.masked_fill(~mask, float("nan"))
    if tensor.is_nested:
        raise ValueError("a nested tensor has no one shape: show tensor.unbind(), or tensor.to_padded_tensor(0)")
    if tensor.layout != torch.strided:
        raise ValueError(f"a tensor of layout {tensor.layout} is not dense: show tensor.to_dense(), or its values()")
    if tensor.is_quantized:
        return tensor.dequantize()
    if is_stored(torch, tensor):
        return tensor
    if tensor._is_zerotensor():
        return torch.zeros((), dtype=tensor.dtype, device=tensor.device).expand(tensor.shape)
    if tensor.is_meta or isinstance(tensor, torch._subclasses.FakeTensor):
        raise ValueError("a meta or fake tensor has a shape but no values: show it once it is on a real device")
    if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
        return _unwrapped(torch, _wrapped_by(torch, tensor))
    raise ValueError(
        "this tensor's storage has been freed, as FSDP does between uses: show it while it is gathered, as in a"
        " forward hook or under summon_full_params"
    )


def local_part(tensor: Any) -> Any:
    """A DTensor's shard on this rank, which takes no communication. Any other tensor is its own."""
    distributed = sys.modules.get("torch.distributed.tensor")
    if distributed is not None and isinstance(tensor, distributed.DTensor):
        return tensor.to_local()
    return tensor


def origin_of_shard(tensor: Any, local: Any) -> list[int] | None:
    """Where a DTensor's `local` part lies in it. None for any other tensor, and unless that part is one box of it."""
    distributed = sys.modules.get("torch.distributed.tensor")
    if distributed is None or not isinstance(tensor, distributed.DTensor) or local.shape == tensor.shape:
        return None
    origin, shape, mesh = [0] * tensor.dim(), list(tensor.shape), tensor.device_mesh
    for placement, count, place in zip(tensor.placements, mesh.shape, mesh.get_coordinate() or (), strict=False):
        if type(placement) is distributed.Shard:
            # As torch.chunk splits.
            axis, piece = placement.dim, -(-shape[placement.dim] // count)
            start = min(piece * place, shape[axis])
            origin[axis] += start
            shape[axis] = min(piece, shape[axis] - start)
        elif not placement.is_replicate():
            return None
    return origin if shape == list(local.shape) else None


def _wrapped_by(torch: Any, wrapper: Any) -> Any:
    """A subclass with no memory of its own stands for the tensor inside it, if it has one alone that is like itself."""
    collectives = sys.modules.get("torch.distributed._functional_collectives")
    if collectives is not None and isinstance(wrapper, collectives.AsyncCollectiveTensor):
        return wrapper.trigger_wait()
    names = wrapper.__tensor_flatten__()[0] if hasattr(wrapper, "__tensor_flatten__") else vars(wrapper)
    inner = {name: value for name in names if isinstance(value := getattr(wrapper, name), torch.Tensor)}
    if len(inner) == 1:
        [only] = inner.values()
        if only is not wrapper and (only.shape, only.dtype) == (wrapper.shape, wrapper.dtype):
            return only
    parts = f", or one of its attributes {', '.join(inner)}" if inner else ""
    raise ValueError(f"a {type(wrapper).__name__} has no memory of its own: show it as a plain torch.Tensor{parts}")
