"""The longest that an input waits while a source of 4 GB loads, is compared, and gets its texture for rays.

usage: responsiveness.py [SIDE]   The source is a cube of floats, with 1024 on a side by default.
Needs the cuscope module, and: pip install numpy pillow websockets
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy
from harness import report
from serving import Page, page_of


def longest_wait(page: Page, seconds: float) -> float:
    """Moves the mouse 60 times a second. An input has waited until a frame that knows of it has been decoded."""
    sent, start = {}, time.monotonic()
    for step in range(int(60 * seconds)):
        time.sleep(max(start + step / 60 - time.monotonic(), 0))
        page.input(type="motion", x=1000 + step % 100, y=500)
        sent[page.inputs] = time.monotonic()
    page.first(lambda frame: frame.header["input"] == page.inputs)
    answered = {n: next(frame.drawn for frame in page.frames if frame.header["input"] >= n) for n in sent}
    return 1000 * max(answered[n] - sent[n] for n in sent)


def main(path: Path, side: int) -> None:
    volume = numpy.lib.format.open_memmap(path, "w+", "f4", (side,) * 3)
    ramp = numpy.linspace(0, 1, side, dtype="f4")
    for z in range(side):
        volume[z] = numpy.outer(ramp, ramp * ramp[z])
    numpy.save(small := path.with_name("small.npy"), volume[side // 2])
    cases: dict[str, list[Path | str]] = {
        "loads": [path],
        "loads and is compared": [path, "--reference", path],
        "loads and is shown by rays": [path, "--mode", "mip"],
        "loads behind a dragged image": [small, path],
    }
    for name, arguments in cases.items():
        with page_of(*map(str, arguments), slow=False) as page:
            # Nobody aims at a page that is still empty.
            page.first(lambda frame: bool(frame.header["patches"]))
            if small in arguments:
                time.sleep(0.2)  # The image itself loads.
                page.input(type="motion", x=1000, y=500)
                page.input(type="click", button=0, down=True)
            report(f"an input waits, while {volume.nbytes >> 20} MiB {name}", longest_wait(page, 7), "ms", most=50)
            report("  and afterwards", longest_wait(page, 1), "ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch) / "volume.npy", int(sys.argv[1]) if len(sys.argv) > 1 else 1024)
