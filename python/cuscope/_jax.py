"""Makes any array of JAX's into one that DLPack can export."""

import contextlib
from typing import Any

Block = tuple[tuple[int, ...], Any]  # Where a shard starts, and its array.


def local_copy(jax: Any, array: Any) -> Any:
    """What this process holds of the array, on one device.

    It is always a copy: JAX's `__cuda_array_interface__` waits for the array, and JAX refuses to donate one that DLPack
    still holds.
    """
    if isinstance(array, jax.core.Tracer):
        raise ValueError(
            "an array that JAX is tracing has no values yet: return it from the function and show it outside, or use"
            " jax.debug.callback(lambda x: cuscope.show(x, 'name'), x), which copies it to the host"
        )
    if jax.dtypes.issubdtype(array.dtype, jax.dtypes.extended) or array.dtype.name in (
        "int2",
        "uint2",
        "int4",
        "uint4",
    ):
        raise ValueError(f"an array of {array.dtype} cannot be shown: convert it to numbers of 8 bits or more")
    if array.is_deleted():
        raise ValueError("this array has been donated or deleted: show it before the call that takes it")

    # Neither a function that is being traced nor the caller's mesh may take over these operations.
    with jax.ensure_compile_time_eval(), _without_mesh(jax):
        blocks: dict[tuple[int, ...], Any] = {}
        for shard in array.addressable_shards:
            blocks.setdefault(tuple(span.start or 0 for span in shard.index), shard.data)
        if not blocks:
            raise ValueError("this process holds no shard of the array: show it in one that does")
        first = blocks[min(blocks)]
        if len(blocks) == 1:
            return first.copy()
        return _joined(jax, [(start, jax.device_put(data, first.sharding)) for start, data in blocks.items()], 0)


def origin_of_copy(array: Any, copy: Any) -> list[int] | None:
    """Where `local_copy` lies in the array. None if it is all of it, or is joined from shards that are apart."""
    if copy.shape == array.shape:
        return None
    origin = []
    for axis, length in enumerate(array.shape):
        spans = [shard.index[axis].indices(length) for shard in array.addressable_shards]
        origin.append(min(start for start, _, _ in spans))
        if max(stop for _, stop, _ in spans) - origin[-1] != copy.shape[axis]:
            return None
    return origin


def _without_mesh(jax: Any) -> Any:
    try:
        return jax.set_mesh(None)
    except (AttributeError, ValueError):  # An older JAX has no such call, and under jit the mesh cannot change.
        return contextlib.nullcontext()


def _joined(jax: Any, blocks: list[Block], axis: int) -> Any:
    if len(blocks) == 1:
        return blocks[0][1]
    starts = sorted({start[axis] for start, _ in blocks})
    rows = [_joined(jax, [block for block in blocks if block[0][axis] == start], axis + 1) for start in starts]
    if len({row.shape for row in rows}) > 1:
        raise ValueError("this process's shards do not form a box: show each of array.addressable_shards by its .data")
    return jax.numpy.concatenate(rows, axis)
