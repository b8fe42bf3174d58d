"""Polyscope's time for the benchmark's mesh, beside cuscope's: `build/cuscope_bench --json | mesh_polyscope.py`.

Needs a GPU, polyscope and cuda-python. Both of its ways to move a mesh are timed, and each line says whether the
picture followed. It is spared smooth normals, its panel, its ground and the limit on its frame rate.
"""

import ctypes
import json
import statistics
import sys
import time
from collections.abc import Callable

import polyscope
import polyscope.device_interop
import torch

SIDE = 2238


def wave(phase: float) -> torch.Tensor:
    axis = torch.linspace(-1, 1, SIDE, device="cuda")
    x, y = torch.meshgrid(axis, axis, indexing="xy")
    return torch.stack([x, y, 0.2 * torch.sin(5 * x + phase) * torch.cos(4 * y)], -1).reshape(-1, 3)


def report(name: str, move: Callable[[torch.Tensor], None], frames: int) -> None:
    finish = ctypes.CDLL("libOpenGL.so.0").glFinish
    seconds, pictures = [], []
    for frame in range(frames):
        vertices = wave(0.1 * frame)
        torch.cuda.synchronize()
        start = time.perf_counter()
        move(vertices)
        polyscope.frame_tick()
        finish()
        seconds.append(time.perf_counter() - start)
        if frame in (0, frames - 1):
            pictures.append(polyscope.screenshot_to_buffer())
    outcome = "the picture did not move" if (pictures[0] == pictures[1]).all() else "the picture moved"
    print(f"  {name}: {1000 * statistics.median(seconds[1:]):.2f} ms, and {outcome}", flush=True)


def main() -> None:
    for figure in json.load(sys.stdin)["figures"]:
        if "triangles" in figure["name"]:
            print(f"cuscope, {figure['name']}: {figure['value'] / 1000:.2f} ms")

    # It shares buffers only with a window, although EGL can too. With no window it has none to present, like cuscope.
    polyscope.device_interop.check_device_module_availibility = lambda: None
    polyscope.set_use_prefs_file(False)
    polyscope.set_window_size(1920, 1080)
    polyscope.init("openGL3_egl")
    polyscope.set_frame_tick_limit_fps_mode("ignore_limits")
    polyscope.set_build_gui(False)
    polyscope.set_ground_plane_mode("none")
    polyscope.set_up_dir("z_up")
    first = torch.arange(SIDE * SIDE).reshape(SIDE, SIDE)[:-1, :-1].reshape(-1, 1)
    faces = (first + torch.tensor([0, 1, SIDE, 1, SIDE + 1, SIDE])).reshape(-1, 3)
    mesh = polyscope.register_surface_mesh("wave", wave(0).cpu().numpy(), faces.numpy(), smooth_shade=False)
    polyscope.look_at((1.6, -3, 1.8), (0, 0, 0))
    positions = mesh.get_buffer("vertexPositions")
    print(f"Polyscope, {len(faces)} triangles, flat")
    report("through the host", lambda vertices: mesh.update_vertex_positions(vertices.cpu().numpy()), 6)
    report("from device to device", positions.update_data_from_device, 20)


if __name__ == "__main__":
    main()
