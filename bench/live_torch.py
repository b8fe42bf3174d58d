"""What `cuscope.show` costs a PyTorch program, and what other ways of seeing a 4K float3 tensor cost it.

Needs a GPU and a display. The rivals need moderngl and polyscope, and are skipped without them.
"""

import statistics
import time
from collections.abc import Callable

import cuscope
import torch

HEIGHT, WIDTH, WINDOW = 2160, 3840, (1920, 1080)
Work = Callable[[], object]


def median_microseconds(work: Work, rounds: int, sleep: float = 0) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        torch.cuda.synchronize()
        if sleep:
            time.sleep(sleep)
    return 1e6 * statistics.median(times)


def percent_lost(show: Work) -> float:
    """By a loop of matrix products that takes 10 ms a step."""
    matrix = torch.randn(4096, 4096, device="cuda", dtype=torch.bfloat16)

    def seconds(steps: int, products: int, after_step: Work) -> float:
        cuscope.flush()
        start = time.perf_counter()
        for _ in range(steps):
            for _ in range(products):
                matrix @ matrix
            after_step()
        torch.cuda.synchronize()
        return time.perf_counter() - start

    seconds(10, 100, int)
    products = round(0.01 * 2000 / seconds(20, 100, int))
    return statistics.median(100 * (1 - seconds(100, products, int) / seconds(100, products, show)) for _ in range(3))


def through_the_host(image: torch.Tensor) -> Work:
    import moderngl

    gl = moderngl.create_context(standalone=True)
    texture = gl.texture((WIDTH, HEIGHT), 3, dtype="f4")
    program = gl.program(
        "#version 330\nout vec2 p; void main() { p = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2;"
        " gl_Position = vec4(2 * p - 1, 0, 1); }",
        "#version 330\nuniform sampler2D t; in vec2 p; out vec4 colour; void main() { colour = texture(t, p); }",
    )
    triangle = gl.vertex_array(program, [])
    gl.simple_framebuffer(WINDOW).use()
    texture.use()

    def frame() -> None:
        texture.write(image.cpu().numpy())
        triangle.render(vertices=3)
        gl.finish()

    return frame


def by_polyscope(image: torch.Tensor) -> Work:
    """CUDA shares no texture of three channels, so it is given four, made beforehand."""
    import polyscope

    rgba = torch.cat([image, torch.ones_like(image[..., :1])], dim=-1)
    polyscope.set_verbosity(0)
    polyscope.set_use_prefs_file(False)
    polyscope.set_window_size(*WINDOW)
    polyscope.set_max_fps(-1)
    polyscope.set_enable_vsync(False)
    polyscope.init()
    polyscope.set_ground_plane_mode("none")
    polyscope.add_color_alpha_image_quantity("image", rgba.cpu().numpy(), enabled=True, show_fullscreen=True)
    colours = polyscope.get_quantity_buffer("image", "colors")

    def frame() -> None:
        colours.update_data_from_device(rgba)
        polyscope.frame_tick()

    return frame


def main() -> None:
    image = torch.rand(HEIGHT, WIDTH, 3, device="cuda")

    def show() -> None:
        cuscope.show(image, "benchmark")

    def report(name: str, value: float, unit: str, at_most: float | None = None) -> None:
        target = "" if at_most is None else f"at most {at_most}{': MISSED' if value > at_most else ''}"
        print(f"{name:<58}{value:>10.2f} {unit:<3}{target}")

    show()
    if not cuscope.flush():
        raise SystemExit("no viewer took a frame")
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")
    report("show holds the calling thread, warm", median_microseconds(show, 300), "us", 80)
    report("the same on a core that has slept for 10 ms", median_microseconds(show, 100, 0.01), "us")
    report("lost by a GPU-bound loop that shows 100 times a second", percent_lost(show), "%", 1)
    for name, rival in ((".cpu(), upload and draw", through_the_host), ("Polyscope's CUDA path", by_polyscope)):
        try:
            report(f"{name} holds it", median_microseconds(rival(image), 15), "us")
        except ImportError as missing:
            print(f"{name}: skipped: {missing}")


if __name__ == "__main__":
    main()
