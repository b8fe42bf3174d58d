"""Plants a NaN for one step in a random layer and element of ResNet-18's training, and counts how often it is found.

usage: nan_hunt.py [TRIALS]. Needs torchvision. Half the NaNs are in an output, and half in its gradient.
"""

import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import cuscope
import torch
import torchvision

STEPS = 4
AT_ONCE = min(os.cpu_count() or 1, 12)


def hunt(trial: int, expected: Path, is_killed: bool) -> None:
    """Writes down where it plants the NaN. A program that is killed dies right after that step's synchronization."""
    choice, device = random.Random(trial), "cuda" if torch.cuda.is_available() else "cpu"
    model = torchvision.models.resnet18().to(device, memory_format=torch.channels_last)
    kinds = (torch.nn.Conv2d, torch.nn.BatchNorm2d, torch.nn.Linear)
    name, layer = choice.choice([pair for pair in model.named_modules() if isinstance(pair[1], kinds)])
    bad_step, is_backward = choice.randrange(STEPS), trial % 2 == 1

    def spoilt(tensor: torch.Tensor) -> torch.Tensor:
        index = [choice.randrange(length) for length in tensor.shape]
        with expected.open("a") as file:
            print(json.dumps([f"{trial}.{name}.output{'_grad' * is_backward}", bad_step, index]), file=file)
        poison = torch.zeros_like(tensor)
        poison[tuple(index)] = torch.nan
        return tensor + poison

    def plant(module: object, inputs: object, output: Any) -> torch.Tensor | None:
        if step == bad_step and is_backward:
            output.register_hook(spoilt)
        return spoilt(output) if step == bad_step and not is_backward else None

    layer.register_forward_hook(plant)
    cuscope.watch(model, name=str(trial))
    optimizer = torch.optim.SGD(model.parameters(), 0.001)
    for step in range(STEPS):
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            logits = model(torch.randn(8, 3, 128, 128, device=device))
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits, torch.arange(8, device=device)).backward()
        optimizer.step()
        if is_killed and step == bad_step:
            logits.sum().item()
            os.kill(os.getpid(), signal.SIGKILL)
    cuscope.first_nonfinite(reset=True)


def hunt_in_children(trials: range, expected: Path) -> None:
    running: list[multiprocessing.process.BaseProcess] = []
    for trial in trials:
        if len(running) == AT_ONCE:
            running.pop(0).join()
        running.append(multiprocessing.get_context("fork").Process(target=hunt, args=(trial, expected, True)))
        running[-1].start()
    for child in running:
        child.join()


def main(count: int, folder: Path) -> None:
    os.environ["CUSCOPE_SOCKET"] = str(socket := folder / "socket")
    torch.optim.SGD([torch.zeros(1)], 1)  # It imports much, which no child should have to.
    command = [sys.executable, "-m", "cuscope", "--listen", "--info"]
    with (found := folder / "found").open("w") as lines, subprocess.Popen(command, stdout=lines) as viewer:
        while not socket.exists():
            time.sleep(0.05)
        # The children come first, since CUDA cannot be used after a fork.
        hunt_in_children(range(count), folder / "killed")
        for trial in range(count, 2 * count):
            hunt(trial, folder / "going on", False)
        time.sleep(1)
        viewer.terminate()

    trapped = [
        [line["name"], line["step"], line["trapped"]] for line in map(json.loads, found.read_text().splitlines())
    ]
    for program in ("killed", "going on"):
        planted = map(json.loads, (folder / program).read_text().splitlines())
        print(f"found in a program that is {program}: {sum(each in trapped for each in planted)} of {count}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 100, Path(scratch))
