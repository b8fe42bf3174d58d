"""The time from a 4K float3 tensor to a picture of 1080p, and what a GPU-bound loop loses by showing it at each step.

Needs PyTorch and a display, and: pip install numpy pillow websockets polyscope cuda-python fastplotlib rerun-sdk
Each viewer runs in a process of its own, and one that is not installed is skipped. Name some to run only those.
With no GPU the tensor is on the host, and only the time that the caller is held is given.
"""

import contextlib
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from harness import report
from serving import page_of

SIZE = 1920, 1080
ROUNDS = 12
Show = Callable[[torch.Tensor], object]


class Peer(NamedTuple):
    show: Show  # What a program calls at each step.
    show_and_wait: Show | None  # It returns once the picture has been drawn.


@contextlib.contextmanager
def by_cuscope() -> Iterator[Peer]:
    """Its picture counts once a page has decoded it."""
    import cuscope

    with page_of("--listen", slow=False) as page:

        def show_and_wait(image: torch.Tensor) -> None:
            start = time.monotonic()
            cuscope.show(image, "image")
            page.first(lambda frame: frame.drawn > start and frame.has_picture and not frame.header["exact"])

        yield Peer(lambda image: cuscope.show(image, "image"), show_and_wait)


@contextlib.contextmanager
def by_polyscope() -> Iterator[Peer]:
    """From device to device. CUDA shares no texture of three channels, so it is given a fourth."""
    import ctypes

    import polyscope

    polyscope.set_verbosity(0)
    polyscope.set_use_prefs_file(False)
    polyscope.set_window_size(*SIZE)
    polyscope.set_enable_vsync(False)
    polyscope.init()
    polyscope.set_frame_tick_limit_fps_mode("ignore_limits")
    polyscope.set_ground_plane_mode("none")
    rgba = torch.ones(2160, 3840, 4, device="cuda")
    polyscope.add_color_alpha_image_quantity("image", rgba.cpu().numpy(), enabled=True, show_fullscreen=True)
    colours = polyscope.get_quantity_buffer("image", "colors")
    finish = ctypes.CDLL("libOpenGL.so.0").glFinish

    def show(image: torch.Tensor) -> None:
        rgba[..., :3] = image
        colours.update_data_from_device(rgba)
        polyscope.frame_tick()

    def show_and_wait(image: torch.Tensor) -> None:
        show(image)
        finish()

    yield Peer(show, show_and_wait)


@contextlib.contextmanager
def by_fastplotlib() -> Iterator[Peer]:
    """Offscreen, and with no buffer on the host, which it calls the faster way. That takes four channels."""
    os.environ["RENDERCANVAS_FORCE_OFFSCREEN"] = "1"
    import fastplotlib
    import wgpu

    rgba = torch.ones(2160, 3840, 4, device="cuda")
    figure = fastplotlib.Figure(size=SIZE)
    usage = wgpu.TextureUsage.COPY_DST
    graphic = figure[0, 0].add_image(rgba.cpu().numpy(), vmin=0, vmax=1, cpu_buffer=False, texture_usage=usage)
    figure.show()
    print(figure.renderer.device.adapter.summary)

    def show(image: torch.Tensor) -> None:
        rgba[..., :3] = image
        graphic.data.set_value(graphic, rgba.cpu().numpy())  # In 0.7, assigning to `data` fails without a buffer.
        figure.canvas.draw()

    yield Peer(show, show)


@contextlib.contextmanager
def by_rerun() -> Iterator[Peer]:
    """It does not tell a program when its viewer has drawn, so the frames only go as far as a server."""
    import rerun

    rerun.init("benchmark")
    rerun.serve_relay(server_memory_limit="1GB")
    yield Peer(lambda image: rerun.log("image", rerun.Image(image.cpu().numpy())), None)


PEERS = {"cuscope": by_cuscope, "polyscope": by_polyscope, "fastplotlib": by_fastplotlib, "rerun": by_rerun}


def milliseconds(show: Show, images: list[torch.Tensor]) -> float:
    times = []
    for turn in range(ROUNDS):
        time.sleep(0.1 + 0.003 * turn)
        start = time.perf_counter()
        show(images[turn % 2])
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def milliseconds_lost(show: Show, images: list[torch.Tensor]) -> float:
    """By a step of 30 ms that only keeps the GPU busy."""

    def seconds(after_step: Show) -> float:
        for steps in (20, 33):  # The first let a viewer find its pace.
            torch.cuda.synchronize()
            start = time.perf_counter()
            for step in range(steps):
                torch.cuda._sleep(60_000_000)
                after_step(images[step % 2])
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps

    alone = seconds(id)
    return 1000 * (seconds(show) - alone)


def measure(name: str) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    ramp = torch.linspace(0, 1, 3840, device=device)[None, :, None].expand(2160, 3840, 3)
    images = [each + 0.02 * torch.rand_like(each) for each in (ramp.contiguous(), 1 - ramp.contiguous())]
    with PEERS[name]() as peer:
        report(f"{name} holds the caller", milliseconds(peer.show, images), "ms")
        if device == "cuda" and peer.show_and_wait is not None:
            report("  from the tensor to its picture", milliseconds(peer.show_and_wait, images), "ms")
        if device == "cuda":
            report("  a step of 30 ms loses", milliseconds_lost(peer.show, images), "ms")
            report("  .cpu() alone takes", milliseconds(torch.Tensor.cpu, images), "ms")


if __name__ == "__main__":
    if len(names := sys.argv[1:] or list(PEERS)) > 1:
        for each in names:
            subprocess.run([sys.executable, __file__, each], check=False)
    elif importlib.util.find_spec(names[0]) is None:
        print(f"{names[0]}: skipped: it is not installed")
    else:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["CUSCOPE_SOCKET"] = f"{scratch}/socket"
            measure(names[0])
