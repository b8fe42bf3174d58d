"""Times NPP's and OpenCV's nearest equivalents of the benchmark's conversions and fitted views, in the same way.

NPP writes linear memory, and keeps the source's channels and, when it resizes, its type: less work than cuscope's.
Needs a GPU, CuPy, OpenCV and the CUDA Toolkit's NPP on the library path.
"""

import ctypes
import statistics
import time
from collections.abc import Callable
from ctypes import c_float, c_int, c_size_t, c_void_p
from typing import Any

import cupy
import cv2
import numpy

WIDTH, HEIGHT, FITTED = 7680, 4320, (1824, 1026)
NPPI_INTER_SUPER = 8


class Size(ctypes.Structure):
    _fields_ = [("width", c_int), ("height", c_int)]


class Rect(ctypes.Structure):
    _fields_ = [("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int)]


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", c_void_p),
        ("device_and_limits", c_int * 4),
        ("shared_memory_per_block", c_size_t),
        ("capability", c_int * 2),
        ("flags_and_reserved", c_int * 2),
    ]


def npp(library: str, name: str, *arguments: Any) -> Callable[[], None]:
    """An array stands for its pointer and its pitch."""
    function = getattr(
        ctypes.CDLL(f"libnpp{library}.so.{cupy.cuda.runtime.runtimeGetVersion() // 1000}"), name + "_Ctx"
    )
    gpu = cupy.cuda.runtime.getDeviceProperties(0)
    limits = (0, gpu["multiProcessorCount"], gpu["maxThreadsPerMultiProcessor"], gpu["maxThreadsPerBlock"])
    context = StreamContext(None, limits, gpu["sharedMemPerBlock"], (gpu["major"], gpu["minor"]))

    def call() -> None:
        flat = [(c_void_p(a.data.ptr), a.strides[0]) if isinstance(a, cupy.ndarray) else (a,) for a in arguments]
        if status := function(*(part for parts in flat for part in parts), context):
            raise SystemExit(f"{name} gives the status {status}")

    return call


def gpu_microseconds(work: Callable[[], object]) -> float:
    other = cupy.zeros(1 << 28, "f4")
    times = []
    for _ in range(21):
        start, stop = cupy.cuda.Event(), cupy.cuda.Event()
        other.sum()  # Fills the L2 cache, and keeps the GPU busy during the launch.
        start.record()
        work()
        stop.record()
        stop.synchronize()
        times.append(1000 * cupy.cuda.get_elapsed_time(start, stop))
    return float(statistics.median(times))


def main() -> None:
    whole = Size(WIDTH, HEIGHT)
    floats = cupy.zeros((HEIGHT, WIDTH, 3), "f4")
    copy = cupy.empty_like(floats)
    copying = 2 * floats.nbytes / gpu_microseconds(lambda: copy.data.copy_from_device_async(floats.data, floats.nbytes))

    for dtype, channels in (("u1", 3), ("u1", 4), ("f4", 1), ("f4", 3)):
        source = cupy.full((HEIGHT, WIDTH, channels), 77, dtype)
        pixels = cupy.zeros((HEIGHT, WIDTH, 4 if dtype == "u1" else channels), "u1")
        small = cupy.zeros((FITTED[1], FITTED[0], channels), dtype)
        if dtype == "f4":
            convert = npp("idei", f"nppiScale_32f8u_C{channels}R", source, pixels, whole, c_float(0), c_float(255))
        elif channels == 3:
            convert = npp("idei", "nppiSwapChannels_8u_C3C4R", source, pixels, whole, (c_int * 4)(0, 1, 2, 3), 255)
        else:
            convert = npp("idei", "nppiCopy_8u_C4R", source, pixels, whole)
        depth = "8u" if dtype == "u1" else "32f"
        places = (source, whole, Rect(0, 0, WIDTH, HEIGHT), small, Size(*FITTED), Rect(0, 0, *FITTED))
        resize = npp("ig", f"nppiResize_{depth}_C{channels}R", *places, NPPI_INTER_SUPER)
        for name, work, result in (("convert", convert, pixels), ("fitted", resize, small)):
            microseconds = gpu_microseconds(work)
            if abs(float(result[500, 500, 0]) - 77) > 1:
                raise SystemExit(f"NPP's {name} does not keep a constant")
            share = 100 * (source.nbytes + result.nbytes) / microseconds / copying
            print(f"NPP, 8K {depth}x{channels}, {name}: {microseconds:.0f} us, {share:.0f}% of a device copy")

    photo = numpy.random.default_rng(1).integers(0, 256, (4000, 6000, 3), "u1")
    times = []
    for _ in range(15):
        start = time.perf_counter()
        cv2.resize(photo, (1620, 1080), interpolation=cv2.INTER_AREA)
        times.append(1000 * (time.perf_counter() - start))
    print(f"OpenCV {cv2.__version__}, INTER_AREA on {cv2.getNumThreads()} threads: {statistics.median(times):.1f} ms")


if __name__ == "__main__":
    main()
