"""`cuscope.assert_close` and PyTorch's on two tensors of 1 GB, passing and failing. Needs a GPU."""

import contextlib
import statistics
import time
from collections.abc import Callable

import cuscope
import torch

BYTES = 1 << 30


def seconds(work: Callable[..., object], *tensors: torch.Tensor) -> float:
    times = []
    for _ in range(15):
        torch.cuda.synchronize()
        start = time.perf_counter()
        with contextlib.suppress(AssertionError):
            work(*tensors)
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def report(name: str, actual: torch.Tensor, expected: torch.Tensor, copy: float) -> None:
    ours, theirs = (seconds(each, actual, expected) for each in (cuscope.assert_close, torch.testing.assert_close))
    print(
        f"{str(expected.dtype):15} {name:24} {1e3 * ours:6.2f} ms, {copy / ours:4.0%} of a copy (target: 80%);"
        f" PyTorch {1e3 * theirs:6.2f} ms, {theirs / ours:4.1f}x (target: 8x)"
    )


def report_memory(expected: torch.Tensor) -> None:
    """Of the first call, which also loads its kernel. cuscope frees nothing, so what it then holds is its peak."""
    actual = expected + 1
    cuscope.info(expected[:1, :1].double())  # Loads the module's code, which CUDA counts as memory in use.
    free = torch.cuda.mem_get_info()[0]
    seconds(cuscope.assert_close, actual, expected)
    print(f"cuscope takes {(free - torch.cuda.mem_get_info()[0]) / 1e6:.1f} MB more (target: 1 MB)")
    torch.cuda.reset_peak_memory_stats()
    seconds(torch.testing.assert_close, actual, expected)
    print(f"PyTorch takes {(torch.cuda.max_memory_allocated() - 2 * BYTES) / 1e6:.0f} MB more")


def main() -> None:
    print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    report_memory(torch.randn(16384, BYTES // 4 // 16384, device="cuda"))
    for dtype in (torch.float32, torch.bfloat16):
        expected = torch.randn(16384, BYTES // dtype.itemsize // 16384, device="cuda", dtype=dtype)
        actual = expected.clone()
        # A copy reads one tensor and writes the other, so it moves as many bytes.
        copy = seconds(actual.copy_, expected)
        report("passing", actual, expected, copy)
        actual[5000, 777] += 1
        report("one element wrong", actual, expected, copy)
        actual.copy_(expected)[:, -8:] = 0
        report("the last columns wrong", actual, expected, copy)
        report("all wrong", actual.normal_(), expected, copy)


if __name__ == "__main__":
    main()
