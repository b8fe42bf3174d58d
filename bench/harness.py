"""What the benchmarks share: a viewer to run, and a line for each figure."""

import contextlib
import math
import subprocess
import sys
from collections.abc import Iterator


@contextlib.contextmanager
def viewer(*arguments: str, stdout: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen[str]]:
    command = [sys.executable, "-m", "cuscope", *arguments]
    with subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def report(name: str, value: float, unit: str, least: float = -math.inf, most: float = math.inf) -> None:
    target = f"at least {least}" if least > -math.inf else f"at most {most}" if most < math.inf else ""
    print(f"{name:<58}{value:8.2f} {unit:<9}{target}{'' if least <= value <= most else ': MISSED'}", flush=True)
