"""Writes the manual's screenshots into docs/. scripts/screenshots runs it."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cuscope
import PIL.Image
import PIL.ImageGrab
import skimage.data
import timm
import torch
from processes import VIEWER, eventually, is_listening, run
from tutorials import DOCS, blocks, build_product, has_gpu

WIDTH, HEIGHT = 1200, 680


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, check=True).stdout


@contextlib.contextmanager
def screenshot(name, *arguments, cursor):
    """Opens a viewer, lets the block send to it, and saves its window."""
    viewer = subprocess.Popen([VIEWER, "--listen", "--size", f"{WIDTH}x{HEIGHT}", *arguments], cwd=DOCS.parent)
    try:
        eventually(is_listening)
        yield
        window = xdotool("search", "--sync", "--name", " - cuscope$").strip()
        xdotool("windowmove", "--sync", window, 0, 0, "mousemove", *cursor)
        time.sleep(3)
        PIL.ImageGrab.grab((0, 0, WIDTH, HEIGHT)).save(DOCS / f"{name}.png", optimize=True)
    finally:
        viewer.terminate()
        viewer.wait()


def show_activations():
    """The photograph is scikit-image's cat, which is under CC0."""
    photo = torch.from_numpy(skimage.data.chelsea()).permute(2, 0, 1)[None] / 255
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    cuscope.show(photo, "input")
    for name in ("conv1", "layer1", "layer2", "layer3", "layer4"):
        hook = lambda module, inputs, output, name=name: cuscope.show(output, name)  # noqa: E731
        model.get_submodule(name).register_forward_hook(hook)
    mean, deviation = (torch.tensor(model.pretrained_cfg[key])[:, None, None] for key in ("mean", "std"))
    with torch.no_grad():
        model((photo - mean) / deviation)
    cuscope.flush()


def show_blow_up():
    """Heat spreads, until a patch conducts so well that the time step is too long for it."""
    y, x = torch.meshgrid(torch.arange(90), torch.arange(120), indexing="ij")
    heat, rate = torch.exp(-((x - 50) ** 2 + (y - 40) ** 2) / 200), torch.full((90, 120), 0.24)
    for step in range(200):
        rate[25:35, 65:75] = 0.6 if step >= 90 else 0.24
        heat = heat + rate * (heat.roll(1, 0) + heat.roll(-1, 0) + heat.roll(1, 1) + heat.roll(-1, 1) - 4 * heat)
        cuscope.show(heat, "heat")
        cuscope.flush()


def main(folder):
    os.environ["CUSCOPE_SOCKET"] = str(folder / "socket")
    with screenshot("activations", cursor=(760, 300)):
        show_activations()
        xdotool("mousemove", 760, 300, "sleep", 1, "key", "3")
    with screenshot("history", cursor=(820, 230)):
        show_blow_up()
        xdotool("sleep", 1, "mousemove", 153, 190, "sleep", 1, "click", 1)
    with screenshot("viewer", "data/interference.npy", "data/julia.png", cursor=(700, 300)):
        pass
    labels = ("--labels", "data/phantom_labels.nrrd")
    with screenshot("volumes", "data/phantom.nrrd", *labels, "--mode", "mpr", cursor=(520, 170)):
        pass
    with screenshot("measuring", "data/phantom.nrrd", "--slice", "40", "--profile", "20,60,100,60", cursor=(900, 200)):
        pass
    with screenshot("layers", "--panes", "2x1", cursor=(480, 380)):
        PIL.Image.fromarray(skimage.data.coffee()).save(folder / "coffee.png")  # It is under CC0 too.
        subprocess.run([sys.executable, DOCS.parent / "examples" / "detect.py", folder / "coffee.png"], check=True)
    if has_gpu():
        with screenshot("mesh", cursor=(700, 330)):
            subprocess.run([DOCS.parent / "build" / "example_wave", "150"], check=True)
    with screenshot("tutorial-pytorch", cursor=(470, 130)):
        run("\n".join(blocks("pytorch", "python")[:2]))
        xdotool("mousemove", 470, 130, "sleep", 1, "key", "f")
    with screenshot("tutorial-cuda", cursor=(1180, 400)):
        subprocess.run([build_product(folder, is_fixed=False, on_gpu=has_gpu())], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
