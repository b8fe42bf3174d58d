"""What real training loses by showing a 4K float3 image at every step, and what the viewer takes of the GPU's memory.

Needs a GPU, a display, and: pip install torchvision numpy pillow websockets
"""

import functools
import itertools
import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable

import cuscope
import torch
import torchvision
from harness import report, viewer
from serving import page_of

Work = Callable[[], object]
Method = Callable[[Work, Work], tuple[float, float]]


def step_of(model: torch.nn.Module, inputs: torch.Tensor) -> Work:
    optimizer = torch.optim.SGD(model.parameters(), 1e-6)

    def step() -> None:
        optimizer.zero_grad()
        with torch.autocast("cuda", torch.bfloat16):
            loss = model(inputs).square().mean()
        loss.backward()
        optimizer.step()

    return step


def resnet() -> Work:
    images = torch.randn(128, 3, 224, 224, device="cuda").to(memory_format=torch.channels_last)
    return step_of(torchvision.models.resnet50().cuda().to(memory_format=torch.channels_last), images)


def transformer() -> Work:
    layer = torch.nn.TransformerEncoderLayer(768, 12, 3072, batch_first=True)
    return step_of(torch.nn.TransformerEncoder(layer, 8).cuda(), torch.randn(32, 512, 768, device="cuda"))


def seconds(step: Work, after: Work) -> float:
    """A step's, of 34 after 22 in which the viewer finds its pace or comes to rest."""
    for count in (22, 34):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(count):
            step()
            after()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count


def percent_lost(step: Work, show: Work, rounds: int = 4) -> tuple[float, float]:
    """The mean and its standard error. Each run is set against the two on either side, so that drift cancels."""
    alone, losses = [seconds(step, int)], []
    for _ in range(rounds):
        showing = seconds(step, show)
        alone.append(seconds(step, int))
        losses.append(100 * (1 - statistics.mean(alone[-2:]) / showing))
    return statistics.mean(losses), statistics.stdev(losses) / rounds**0.5


def percent_lost_in_turns(step: Work, after: Work) -> tuple[float, float]:
    """The same, several times as precisely, but blind to the viewer's own work. Every second step calls `after`."""
    events = [torch.cuda.Event(enable_timing=True) for _ in range(622)]
    for count, event in enumerate(events):
        step()
        if count % 2:
            after()
        event.record()
    torch.cuda.synchronize()
    times = [start.elapsed_time(end) for start, end in itertools.pairwise(events[20:])]
    lost = [showing - alone for showing, alone in zip(times[::2], times[1::2], strict=False)]
    percent = 100 / statistics.mean(times[::2])
    return percent * statistics.mean(lost), percent * statistics.stdev(lost) / len(lost) ** 0.5


def main() -> None:
    steps = {"ResNet-50": resnet(), "a transformer": transformer()}
    for name, step in steps.items():
        print(f"{name} on {torch.cuda.get_device_name()}: {1000 * seconds(step, int):.1f} ms a step")
    image = torch.rand(2160, 3840, 3, device="cuda")

    def show() -> None:
        cuscope.show(image, "image")

    def measure(where: str, method: Method, most: float = math.inf, after: Work = show) -> None:
        for name, step in steps.items():
            lost, error = method(step, after)
            report(f"{name} loses, {where}", lost, f"% +-{error:.2f} ", most=most)

    free = torch.cuda.mem_get_info()[0]
    with viewer("--listen"):
        time.sleep(3)
        cuscope.show(image[:64, :64], "image")
        assert cuscope.flush()
        time.sleep(1)
        report("a window with one small image takes", (free - torch.cuda.mem_get_info()[0]) / 2**20, "MiB")
        measure("with a window", percent_lost, 1)
    with viewer("--listen", "--live-rate", "30"):
        time.sleep(3)
        measure("with a window, at --live-rate 30", functools.partial(percent_lost, rounds=2))
    with page_of("--listen", slow=False) as page:
        measure("with a browser", percent_lost, 1)
        page.connection.close()
        measure("to calls that no browser sees", percent_lost_in_turns, 0.2)
    copy = torch.empty_like(image)
    measure("to a bare copy_", percent_lost_in_turns, after=lambda: copy.copy_(image))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CUSCOPE_SOCKET"] = f"{scratch}/socket"
        main()
