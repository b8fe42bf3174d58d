"""The manual's Python samples, and the PyTorch example."""

import re
from pathlib import Path

import numpy
import pytest
from processes import run

ROOT = Path(__file__).parents[2]
SAMPLES = [
    pytest.param(sample, id=page.name)
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    for sample in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_shows_or_saves_its_array(listen, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    viewer = listen()
    assert run("import numpy\ntensor = volume = numpy.ones((8, 8, 8))\n" + sample) == ("", [])
    assert list(tmp_path.glob("*.png")) or viewer.wait_for(size=[8, 8, 8])


@pytest.mark.parametrize("library", ["torch"], indirect=True)
def test_the_example_learns_its_picture(listen, library):
    viewer = listen()
    example = str(ROOT / "examples" / "fit_image.py")
    run(f"import runpy; sys.argv[1:] = ['300']; runpy.run_path({example!r}, None, '__main__')")
    viewer.wait_for(name="activations", batch=64)
    errors = [frame["mean"][0] for frame in viewer.frames if frame["name"] == "error"]
    assert numpy.isfinite(errors).all() and errors[-1] < errors[0]
