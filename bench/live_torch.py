"""What `cuscope.show` of a 4K float3 tensor costs a PyTorch program. Needs a GPU and a display."""

import statistics
import time
from collections.abc import Callable

import cuscope
import torch
from harness import report

HEIGHT, WIDTH = 2160, 3840
Work = Callable[[], object]


def median_microseconds(work: Work, rounds: int, sleep: float = 0) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        torch.cuda.synchronize()
        if sleep:
            time.sleep(sleep)
    return 1e6 * statistics.median(times)


def percent_lost(show: Work) -> float:
    """By a loop of matrix products that takes 10 ms a step."""
    matrix = torch.randn(4096, 4096, device="cuda", dtype=torch.bfloat16)

    def seconds(steps: int, products: int, after_step: Work) -> float:
        cuscope.flush()
        start = time.perf_counter()
        for _ in range(steps):
            for _ in range(products):
                matrix @ matrix
            after_step()
        torch.cuda.synchronize()
        return time.perf_counter() - start

    seconds(10, 100, int)
    products = round(0.01 * 2000 / seconds(20, 100, int))
    return statistics.median(100 * (1 - seconds(100, products, int) / seconds(100, products, show)) for _ in range(3))


def main() -> None:
    image = torch.rand(HEIGHT, WIDTH, 3, device="cuda")

    def show() -> None:
        cuscope.show(image, "benchmark")

    show()
    if not cuscope.flush():
        raise SystemExit("no viewer took a frame")
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    report("show holds the calling thread, warm", median_microseconds(show, 300), "us", most=80)
    report("the same on a core that has slept for 10 ms", median_microseconds(show, 100, 0.01), "us", most=150)
    copy = torch.empty_like(image)
    report("  there a bare copy_ takes", median_microseconds(lambda: copy.copy_(image), 100, 0.01), "us")
    report("lost by a GPU-bound loop that shows 100 times a second", percent_lost(show), "%", most=1)


if __name__ == "__main__":
    main()
