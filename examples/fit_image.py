"""Fits a small network to a picture, and watches its output, its error and its activations while it learns."""

import sys

import cuscope
import torch

SIDE = 256


def main(steps: int) -> None:
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    axis = torch.linspace(-1, 1, SIDE)
    places = torch.stack(torch.meshgrid(axis, axis, indexing="xy"), dim=-1)
    radius, angle = places.norm(dim=-1, keepdim=True), torch.atan2(places[..., 1:], places[..., :1])
    target = 0.5 + 0.5 * torch.sin(14 * radius + 3 * angle + torch.tensor([0.0, 2.0, 4.0]))

    first = torch.nn.Sequential(torch.nn.Linear(2, 64), torch.nn.GELU(), torch.nn.Linear(64, 64), torch.nn.GELU())
    last = torch.nn.Sequential(torch.nn.Linear(64, 64), torch.nn.GELU(), torch.nn.Linear(64, 3))
    optimizer = torch.optim.Adam([*first.parameters(), *last.parameters()], lr=5e-3)
    for _ in range(steps):
        hidden = first(4 * places)
        output = last(hidden)
        error = (output - target).square().mean(dim=-1)
        optimizer.zero_grad()
        error.mean().backward()
        optimizer.step()

        cuscope.show(hidden.permute(2, 0, 1), "activations", kind="image")  # M shows all 64 as a grid.
        cuscope.show(error, "error", range=(0, 0.1), colormap="viridis")
        cuscope.show(output, "output", range=(0, 1))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
