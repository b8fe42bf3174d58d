"""Measures recording, opening a long recording, and scrubbing through 1080p frames in the served viewer.

Needs the cuscope module, and: pip install numpy pillow websockets
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cuscope
import numpy
from harness import report
from serving import SECONDS, page_of

FRAMES = 100_000


def measure_long_recording(folder: Path) -> None:
    values = numpy.random.default_rng(1).random((FRAMES, 64), "f4")
    cuscope.record(folder)
    start = time.monotonic()
    for row in values:
        cuscope.show(row, "row")
    report("show of 64 floats, while recording", 1e6 * (time.monotonic() - start) / FRAMES, "us")
    assert cuscope.flush(60), "frames were lost"
    cuscope.record(None)

    start = time.monotonic()
    command = [sys.executable, "-m", "cuscope", str(folder), "--info"]
    assert f'"steps":{FRAMES}' in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    report(f"a recording of {FRAMES} frames opens in", time.monotonic() - start, "s", most=1)


def measure_scrubbing(folder: Path) -> None:
    """Presses Shift+Right 60 times a second."""
    y, x = numpy.mgrid[:1080, :1920].astype("f4")
    rings = (127 + 127 * numpy.sin(numpy.hypot(x, y) / 40)).astype("u1")[..., None].repeat(3, -1)
    frames = [numpy.roll(rings, 10 * step, 1) for step in range(60)]
    cuscope.record(folder)
    start = time.monotonic()
    for _ in range(SECONDS):
        for frame in frames:
            cuscope.show(frame, "rings")
        assert cuscope.flush(60), "frames were lost"
    report("recording 1080p frames of u8x3", 60 * SECONDS / (time.monotonic() - start), "frames/s")
    cuscope.record(None)

    with page_of(str(folder), "--step", "0", slow=False) as page:
        page.rest()
        start, before = time.monotonic(), len(page.frames)
        for step in range(60 * SECONDS):
            time.sleep(max(start + step / 60 - time.monotonic(), 0))
            page.input(type="key", chord="shift+right")
        pictures = sum(frame.has_picture for frame in page.frames[before:])
        report("scrubbing through them", pictures / SECONDS, "frames/s", least=30)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CUSCOPE_SOCKET"] = f"{scratch}/socket"
        measure_long_recording(Path(scratch, "long"))
        measure_scrubbing(Path(scratch, "large"))
