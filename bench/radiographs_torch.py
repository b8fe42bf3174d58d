"""Times the benchmark's radiographs with PyTorch's grid_sample: the same volume size, poses, detector and step.

Rays are clipped to the box as cuscope's are, and all take as many samples as the longest. Needs PyTorch and a GPU.
"""

import math
import statistics
import time

import torch

SIDE, PIXELS, DISTANCE, PITCH, STEP = 512, 256, 2000.0, 5.0, 0.5


def radiograph(volume: torch.Tensor, degrees_y: float) -> torch.Tensor:
    """The volume is turned by 90 degrees about x, then about y, and lies halfway between source and detector."""
    cos, sin = math.cos(math.radians(degrees_y)), math.sin(math.radians(degrees_y))
    rotation = torch.tensor([[cos, sin, 0.0], [0.0, 0.0, -1.0], [-sin, cos, 0.0]])
    across = PITCH * (torch.arange(PIXELS) - (PIXELS - 1) / 2)
    y, x = torch.meshgrid(across, across, indexing="ij")
    direction = torch.nn.functional.normalize(torch.stack([x, y, torch.full_like(x, -DISTANCE)], -1), dim=-1) @ rotation
    source = torch.tensor([0.0, 0.0, DISTANCE / 2]) @ rotation

    reach = (SIDE + 1) / 2
    near, far = (-reach - source) / direction, (reach - source) / direction
    enter, leave = torch.minimum(near, far).amax(-1), torch.maximum(near, far).amin(-1)
    steps = STEP * (torch.arange(math.ceil(float((leave - enter).max()) / STEP)) + 0.5)
    first = (source + enter[..., None] * direction) * (2 / SIDE)
    grid = torch.addcmul(first, steps[:, None, None, None], direction * (2 / SIDE))
    return STEP * torch.nn.functional.grid_sample(volume[None, None], grid[None], align_corners=False)[0, 0].sum(0)


def main() -> None:
    torch.set_default_device("cuda")
    volume = torch.ones(SIDE, SIDE, SIDE)
    chord = float(radiograph(volume, 0)[PIXELS // 2, PIXELS // 2])
    if abs(chord - SIDE) > 1:
        raise SystemExit(f"the central ray through a cube of ones gives {chord}, not {SIDE}")

    rates = []
    for _ in range(7):
        start = time.perf_counter()
        for i in range(32):
            radiograph(volume, 11.25 * i)
        torch.cuda.synchronize()
        rates.append(32 / (time.perf_counter() - start))
    print(f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}: {statistics.median(rates):.0f} a second")


if __name__ == "__main__":
    main()
