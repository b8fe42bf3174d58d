"""The manual's Python samples and command lines, and the PyTorch example."""

import re
import shlex
import subprocess
from pathlib import Path

import cuscope
import numpy
import pytest
from processes import VIEWER, run

ROOT = Path(__file__).parents[2]
DUMPS = {
    "frame.bin": 1920 * 1080 * 3 * 4,
    "planes.bin": 224 * 224 * 3 * 2,
    "surface.bin": 2048 * 1080 * 3 // 2,
    "sweep.bin": 5 * 34688 * 4,
}
ARRAYS = {"result": (8, 8, 8), "expected": (8, 8, 8), "activations": (8, 64, 56, 56), "attention": (2, 12, 16, 16)}
ARRAYS |= {"boxes": (3, 4), "saliency": (7, 7)}
TEXTS = {"part.obj": "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n", "instances.json": '{"annotations": []}'}
VARIABLES = """
import numpy
tensor = volume = actual = expected = numpy.ones((8, 8, 8))
photo, boxes, scores, classes = numpy.ones((3, 8, 8)), numpy.ones((2, 4)), numpy.ones(2), numpy.arange(2)
vertices, faces = numpy.ones((8, 3)), numpy.array([[0, 1, 2]])
"""


def samples(pattern):
    return [
        pytest.param(sample, id=page.name)
        for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
        if not page.name.startswith("tutorial")
        for sample in re.findall(pattern, page.read_text())
    ]


@pytest.mark.parametrize("arguments", samples(r"\n    (?:build/)?cuscope ([a-z].*)"))
def test_a_command_line_makes_a_picture(arguments, tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    for name, size in DUMPS.items():
        (tmp_path / name).write_bytes(bytes(size))
    for name, shape in ARRAYS.items():
        numpy.save(tmp_path / name, numpy.ones(shape, "f4"))
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "photo.png").symlink_to(ROOT / "data" / "julia.png")
    header = b'{"fc.weight": {"dtype": "U8", "shape": [2, 2], "data_offsets": [0, 4]}}'
    (tmp_path / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + bytes(4))
    subprocess.run([VIEWER, *shlex.split(arguments, comments=True), "--output", "view.png"], cwd=tmp_path, check=True)
    assert (tmp_path / "view.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "sample", samples(r"(?s)```python\n(?!v = cuscope.view|cuscope.watch|cuscope.assert_close)(.*?)```")
)
def test_a_sample_shows_or_saves_its_array(listen, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    viewer = listen()
    assert run(VARIABLES + sample) == ("", [])
    assert list(tmp_path.glob("*.png")) or viewer.wait_for(nan=0)


def test_the_report_in_the_manual_is_a_real_one():
    [report] = re.findall(r"(?s)```text\n(.*?)\n```", (ROOT / "docs" / "testing.md").read_text())
    expected = numpy.ones((200, 300), "f4")
    with pytest.raises(AssertionError) as failure:
        cuscope.assert_close(expected + (numpy.arange(300) % 32 == 31), expected)
    assert str(failure.value) == report


@pytest.mark.parametrize("sample", samples(r"(?s)```python\n(v = cuscope.view.*?)```"))
def test_a_notebook_sample_leaves_a_picture(sample):
    from test_notebook import execute, stills_of

    assert len(stills_of(execute("volume = np.ones((8, 8, 8))", sample)[1])) == 1


@pytest.mark.parametrize("library", ["torch"], indirect=True)
@pytest.mark.parametrize("sample", samples(r"(?s)```python\n(cuscope.watch.*?)```"))
def test_a_sample_watches_its_model(listen, sample, library):
    viewer = listen()
    run(f"model = library.torch.nn.Tanh()\n{sample}\nmodel(library.array([0, np.nan]))", library)
    viewer.wait_for(name="Tanh.output", trapped=[1])


@pytest.mark.parametrize("library", ["torch"], indirect=True)
def test_the_example_learns_its_picture(listen, library):
    viewer = listen()
    example = str(ROOT / "examples" / "fit_image.py")
    run(f"import runpy; sys.argv[1:] = ['300']; runpy.run_path({example!r}, None, '__main__')")
    viewer.wait_for(name="activations", batch=64)
    errors = [frame["mean"][0] for frame in viewer.frames if frame["name"] == "error"]
    assert numpy.isfinite(errors).all() and errors[-1] < errors[0]
