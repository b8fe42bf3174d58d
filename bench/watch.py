"""What `cuscope.watch` costs the training of ResNet-50 at batch 128 in bf16, and what other ways to find a NaN cost it.

Needs a GPU and torchvision. With a display it also measures beside a window.
"""

import contextlib
import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import cuscope
import torch
import torchvision
from harness import report, viewer

Method = Callable[[], AbstractContextManager[object]]


class Training:
    def __init__(self) -> None:
        self.model = torchvision.models.resnet50().cuda().to(memory_format=torch.channels_last)
        self.images = torch.randn(128, 3, 224, 224, device="cuda").to(memory_format=torch.channels_last)
        self.labels = torch.randint(1000, (128,), device="cuda")
        self.optimizer = torch.optim.SGD(self.model.parameters(), 0.001)

    def seconds(self, steps: int) -> float:
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(steps):
            self.optimizer.zero_grad()
            with torch.autocast("cuda", torch.bfloat16):
                loss = torch.nn.functional.cross_entropy(self.model(self.images), self.labels)
            loss.backward()
            self.optimizer.step()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps

    def percent_slower(self, method: Method, steps: int) -> float:
        """The median of three runs, each against a run with no method just before it."""
        ratios = []
        for _ in range(3):
            alone = self.seconds(5)
            with method():
                self.seconds(2)
                ratios.append(self.seconds(steps) / alone)
        return 100 * (statistics.median(ratios) - 1)

    @contextlib.contextmanager
    def hooks(self, read: Callable[[torch.Tensor], object]) -> Iterator[None]:
        def hook(module: object, inputs: object, output: torch.Tensor) -> None:
            read(output.detach())

        with contextlib.ExitStack() as stack:
            for module in self.model.modules():
                if not list(module.children()):
                    stack.enter_context(module.register_forward_hook(hook))
            yield


@contextlib.contextmanager
def listening(*flags: str) -> Iterator[None]:
    with viewer("--listen", *flags) as process:
        while not Path(os.environ["CUSCOPE_SOCKET"]).exists():
            assert process.poll() is None, process.communicate()[1]
            time.sleep(0.05)
        time.sleep(2)
        yield


def main() -> None:
    training = Training()
    model = training.model
    training.seconds(8)
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}: {1000 * training.seconds(10):.1f} ms a step")

    def measure(name: str, method: Method, steps: int, most: float = math.inf) -> None:
        report(name, training.percent_slower(method, steps), "%", most=most)

    def measure_watch(where: str) -> None:
        outputs, gradients = ["*output", "*output_?"], ["*output_grad", "*output_?_grad"]
        measure(f"watch, outputs, {where}", lambda: cuscope.watch(model, outputs), 10, 11)
        measure("  with their gradients", lambda: cuscope.watch(model, outputs + gradients), 10, 22)
        measure("  with the weights and their gradients too", lambda: cuscope.watch(model), 10, 22)
        measure("  outputs, every=10", lambda: cuscope.watch(model, outputs, every=10), 20, 1.1)
        assert cuscope.first_nonfinite() is None

    measure("sum() of each output", lambda: training.hooks(torch.sum), 10)
    measure("isnan().any() of each, read on the host", lambda: training.hooks(lambda x: bool(x.isnan().any())), 5)
    measure("torch.autograd.detect_anomaly", torch.autograd.detect_anomaly, 3)
    with listening("--info"):
        measure_watch("nobody looking")
    if os.environ.get("DISPLAY"):
        with listening():
            measure_watch("one of them in a window")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CUSCOPE_SOCKET"] = f"{scratch}/socket"
        main()
