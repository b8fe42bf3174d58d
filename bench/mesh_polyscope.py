"""Polyscope's time for the benchmark's mesh, beside cuscope's: `build/cuscope_bench --json | mesh_polyscope.py`.

Needs a GPU, polyscope and cuda-python. Its vertices go from device to device, as its manual advises. It is spared the
normals, which it would compute on the host, and its panel, its ground and the limit on its frame rate.
"""

import ctypes
import json
import statistics
import sys
import time

import polyscope
import polyscope.device_interop
import torch

SIDE = 2238


def wave(phase: float) -> torch.Tensor:
    axis = torch.linspace(-1, 1, SIDE, device="cuda")
    x, y = torch.meshgrid(axis, axis, indexing="xy")
    return torch.stack([x, y, 0.2 * torch.sin(5 * x + phase) * torch.cos(4 * y)], -1).reshape(-1, 3)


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
    finish = ctypes.CDLL("libOpenGL.so.0").glFinish

    seconds, pictures = [], []
    for frame in range(25):
        vertices = wave(0.1 * frame)
        torch.cuda.synchronize()
        start = time.perf_counter()
        positions.update_data_from_device(vertices)
        polyscope.frame_tick()
        finish()
        seconds.append(time.perf_counter() - start)
        if frame in (0, 24):
            pictures.append(polyscope.screenshot_to_buffer())
    if (pictures[0] == pictures[1]).all():
        raise RuntimeError("Polyscope's mesh did not move")
    print(f"Polyscope, {len(faces)} triangles that move, flat: {1000 * statistics.median(seconds[5:]):.2f} ms")


if __name__ == "__main__":
    main()
