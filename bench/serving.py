"""Measures the served viewer at 1080p, on loopback and on a simulated link of 20 Mbit/s and 50 ms.

A stand-in for the page decodes each image with Pillow before it answers, as a browser does.
Needs the cuscope module, and: pip install numpy pillow websockets rerun-sdk
"""

import contextlib
import importlib.util
import io
import json
import math
import os
import re
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cuscope
import numpy
from harness import report, viewer
from PIL import Image
from slow_link import slow_link
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

LOOPBACK = "127.0.0.1"
SECONDS = 5


class Frame(NamedTuple):
    drawn: float
    size: int
    header: dict[str, Any]

    @property
    def has_picture(self) -> bool:
        return any(patch["layer"] == "picture" for patch in self.header["patches"])


class Page:
    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self.frames: list[Frame] = []
        self.inputs = 0
        self.arrived = threading.Condition()
        threading.Thread(target=self.draw, daemon=True).start()
        self.send(type="resize", width=1920, height=1080, scale=1)

    def send(self, **message: object) -> None:
        self.connection.send(json.dumps(message))

    def input(self, **message: object) -> None:
        self.inputs += 1
        self.send(number=self.inputs, **message)

    def draw(self) -> None:
        for data in self.connection:
            start = 4 + int.from_bytes(data[:4], "little")
            header = json.loads(data[4:start])
            for first, end in (patch["bytes"] for patch in header["patches"]):
                Image.open(io.BytesIO(data[start + first : start + end])).load()
            with contextlib.suppress(ConnectionClosed):
                self.send(type="drawn", serial=header["serial"])
            with self.arrived:
                self.frames.append(Frame(time.monotonic(), len(data), header))
                self.arrived.notify()

    def first(self, holds: Callable[[Frame], bool]) -> Frame:
        with self.arrived:
            frame = self.arrived.wait_for(lambda: next(filter(holds, self.frames), None), 120)
        assert frame is not None, "the viewer did not answer"
        return frame

    def rest(self) -> None:
        self.first(lambda frame: frame.header["exact"] and frame.header["input"] == self.inputs)
        # The CPU back end follows a coarse picture with a fine one, some seconds later.
        while time.monotonic() - self.frames[-1].drawn < SECONDS or not self.frames[-1].header["exact"]:
            time.sleep(0.1)


@contextlib.contextmanager
def page_of(*arguments: str, slow: bool) -> Iterator[Page]:
    with viewer("--serve", *arguments) as process:
        assert process.stderr is not None
        [(port, query)] = re.findall(r":(\d+)(/\?token=\w+)", process.stderr.readline())
        port = slow_link((LOOPBACK, 0), (LOOPBACK, int(port)))[1] if slow else port
        with connect(f"ws://{LOOPBACK}:{port}{query}", max_size=None, proxy=None, ping_interval=None) as connection:
            yield Page(connection)


def phantom(side: int) -> Any:
    """A ball of rippled shells with a little noise, so that neither its samples nor its picture are flat."""
    z, y, x = numpy.meshgrid(*[numpy.linspace(-1, 1, side, dtype="f4")] * 3, indexing="ij", sparse=True)
    radius = numpy.sqrt(x * x + y * y + z * z) + 0.03 * numpy.sin(20 * x) * numpy.sin(17 * y) * numpy.sin(13 * z)
    noise = numpy.random.default_rng(1).random(radius.shape, "f4")
    return (radius < 0.9) * (0.6 + 0.3 * numpy.cos(25 * radius) + 0.05 * noise)


def drag(page: Page) -> tuple[float, float]:
    """Moves the mouse round a circle 60 times a second. Gives pictures a second, and the median delay in ms."""
    page.input(type="motion", x=1200, y=540)
    page.input(type="click", button=0, down=True)
    start, sent = time.monotonic(), {}
    for step in range(1, 60 * SECONDS):
        time.sleep(max(start + step / 60 - time.monotonic(), 0))
        page.input(type="motion", x=1100 + 100 * math.cos(step / 20), y=540 + 100 * math.sin(step / 20))
        sent[page.inputs] = time.monotonic()
    page.input(type="click", button=0, down=False)
    page.rest()
    pictures = [frame for frame in page.frames if frame.has_picture and frame.header["input"] in sent]
    delays = [frame.drawn - sent[frame.header["input"]] for frame in pictures]
    return len({frame.header["input"] for frame in pictures}) / SECONDS, 1000 * statistics.median(delays)


def measure_motion(name: str, *arguments: str) -> None:
    for slow in (False, True):
        with page_of(*arguments, slow=slow) as page:
            page.rest()
            rate, delay = drag(page)
            where = f"{name}, {'slow link' if slow else 'loopback'}"
            report(where, rate, "frames/s", least=15 if slow else 30)
            report("  input to picture", delay, "ms", most=math.inf if slow else 50)
            before = len(page.frames)
            time.sleep(SECONDS)
            report("  at rest", sum(frame.size for frame in page.frames[before:]) / SECONDS / 1000, "KB/s", most=1)


def first_picture_served(volume: Any) -> tuple[float, float]:
    """Seconds until the first picture, and until it is lossless."""
    with page_of(slow=True) as page:
        page.rest()
        start = time.monotonic()
        cuscope.show(volume, "volume")
        first = page.first(lambda frame: frame.has_picture and frame.header["screen"]["title"].startswith("volume"))
        exact = page.first(lambda frame: frame.drawn >= first.drawn and frame.header["exact"])
        return first.drawn - start, exact.drawn - start


def arrival_forwarded(volume: Any, folder: Path) -> float:
    os.environ["CUSCOPE_SOCKET"] = str(folder / "laptop")
    with viewer("--listen", "--info", stdout=subprocess.PIPE) as process:
        while not (folder / "laptop").exists():
            time.sleep(0.05)
        os.environ["CUSCOPE_SOCKET"] = str(slow_link(str(folder / "server"), str(folder / "laptop")))
        start = time.monotonic()
        cuscope.show(volume, "volume")
        assert process.stdout is not None and process.stdout.readline()
        return time.monotonic() - start


def arrival_in_rerun(volume: Any) -> float:
    import rerun

    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    laptop, server = rerun.RecordingStream("laptop"), rerun.RecordingStream("server")
    laptop.serve_relay(grpc_port=port)
    time.sleep(1)
    server.connect_grpc(f"rerun+http://{LOOPBACK}:{slow_link((LOOPBACK, 0), (LOOPBACK, port))[1]}/proxy")
    server.flush()
    start = time.monotonic()
    server.log("volume", rerun.Tensor(volume))
    server.disconnect()
    return time.monotonic() - start


def main(folder: Path) -> None:
    os.environ["CUSCOPE_SOCKET"] = str(folder / "served")
    numpy.save(path := folder / "volume.npy", phantom(512))
    measure_motion("a 512^3 volume turns", str(path), "--mode", "volume")
    measure_motion("a slice of it is panned", str(path), "--mode", "slice")

    volume = phantom(256)
    first, exact = first_picture_served(volume)
    report("a 256^3 volume on the slow link: served, first picture", first, "s")
    report("  served, lossless", exact, "s")
    report("  the forwarded socket, until it has arrived", arrival_forwarded(volume, folder), "s")
    if importlib.util.find_spec("rerun") is not None:
        report("  rerun, until it has arrived", arrival_in_rerun(volume), "s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
