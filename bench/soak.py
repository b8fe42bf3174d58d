"""Eight programs and two browsers use one served viewer, and are killed at random. Its memory must stay flat.

usage: soak.py [MINUTES]   60 by default. Needs Linux, Chromium, the cuscope module, and: pip install numpy
"""

import contextlib
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cuscope
import numpy

PROGRAMS, BROWSERS = 8, 2


def program(number: int) -> None:
    """Shows an image, a volume, a cloud and a scalar, whose sizes change. Now and then one has a NaN."""
    generator = numpy.random.default_rng()
    while True:
        side = int(generator.integers(8, 200))
        image = generator.random((side, side + 3, 3), "f4")
        if generator.random() < 0.001:
            image[1, 2] = numpy.nan
        cuscope.show(image, f"{number}.image", trap=True, boxes=numpy.array([[1.0, 1, 6, 7]]))
        cuscope.show(generator.integers(0, 255, (side // 8 + 5,) * 3, "u1"), f"{number}.volume", kind="volume")
        cuscope.show(generator.random((10 * side, 3)), f"{number}.points", kind="points")
        cuscope.show(float(image.mean()), f"{number}.mean")
        time.sleep(0.5)


def usage_of(process: int) -> tuple[float, int, int]:
    """Resident MiB, descriptors and threads."""
    folder = Path(f"/proc/{process}")
    pages = int((folder / "statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20, len(os.listdir(folder / "fd")), len(os.listdir(folder / "task"))


def main(minutes: float, folder: Path) -> None:
    os.environ["CUSCOPE_SOCKET"] = str(folder / "socket")
    command = [sys.executable, "-m", "cuscope", "--serve", "--listen", "--history", "32MB"]
    viewer = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    assert viewer.stderr is not None
    [url] = re.findall(r"http://\S+", viewer.stderr.readline())

    def start(place: int) -> subprocess.Popen[bytes]:
        browser = ["chromium", "--headless=new", "--no-sandbox", "--no-proxy-server", "--disable-background-networking"]
        browser += ["--window-size=800,600", "--remote-debugging-port=0", f"--user-data-dir={folder}/{place}", url]
        command = [sys.executable, __file__, "program", str(place)] if place < PROGRAMS else browser
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)

    def kill(process: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    others = [start(place) for place in range(PROGRAMS + BROWSERS)]
    samples, end = [], time.monotonic() + 60 * minutes
    try:
        while time.monotonic() < end:
            time.sleep(random.uniform(5, 15))
            assert viewer.poll() is None, f"the viewer has ended: {viewer.stderr.read()}"
            assert all(other.poll() is None for other in others), "a program or a browser has ended by itself"
            samples.append(usage_of(viewer.pid))
            place = random.randrange(len(others))
            kill(others[place])
            others[place] = start(place)
    finally:
        for other in others:
            kill(other)
        viewer.terminate()

    print(f"{len(samples)} kills. The viewer's median MiB, descriptors and threads in each sixth of the time:")
    medians = [numpy.median(part, axis=0) for part in numpy.array_split(samples, 6)]
    for row in medians:
        print(*(f"{value:8.1f}" for value in row))
    # The history fills in the first sixth.
    if any(medians[-1] > 1.15 * medians[1]):
        raise SystemExit("the viewer has grown")


if __name__ == "__main__":
    if sys.argv[1:2] == ["program"]:
        program(int(sys.argv[2]))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(float(sys.argv[1]) if len(sys.argv) > 1 else 60, Path(scratch))
