"""`assert_close`, the pytest plugin, and `show` with a reference."""

import os
import re
import shlex
import subprocess
import sys

import cuscope
import numpy as np
import pytest
from cuscope._failures import present
from libraries import ON_GPU
from PIL import Image
from processes import VIEWER, run

TORCH = pytest.mark.parametrize("library", ["torch", "torch-gpu"], indirect=True)
HERE_AND_ON_GPU = pytest.mark.parametrize("library", ["numpy", "torch-gpu"], indirect=True)
FLOATS = ["float16", "bfloat16", "float32", "float64", "complex64", "complex128"]
EXACT = ["bool", "uint8", "int8", "int16", "int32", "int64", "float8_e4m3fn", "float8_e5m2"]


def failure(assert_close, actual, expected, **options):
    try:
        assert_close(actual, expected, **options)
    except AssertionError as error:
        return str(error)
    return ""


def pattern_of(library, actual, expected, **options):
    report = failure(cuscope.assert_close, library.array(actual), library.array(expected), **options)
    assert report
    return (re.search("pattern: (.*)", report) or [None, None])[1]


@TORCH
@pytest.mark.parametrize("dtype", FLOATS + EXACT)
def test_verdicts_and_counts_are_those_of_pytorch(library, dtype):
    torch, verdicts = library.torch, set()
    for seed in range(120):
        random = np.random.default_rng(seed)
        shape = [(), (0,), (3, 0, 2), (5,), (1003,), (17, 40), (2, 3, 4, 5)][seed % 7]
        tolerance = [{}, {"rtol": 0.05, "atol": 0.0}, {"rtol": 1e-3, "atol": 1e-2}][
            0 if "float8" in dtype else seed % 3
        ]
        options = tolerance | {"equal_nan": seed % 2 == 1 and "float8" not in dtype}
        expected = random.normal(size=shape) * 10.0 ** random.uniform(-6 if dtype in FLOATS else 0, 1.5, shape)
        if "complex" in dtype:
            expected = expected * np.exp(1j * random.uniform(0, 7, shape))
        # Errors lie on both sides of what is allowed, and many of them close to it.
        rtol, atol = tolerance.values() or torch.testing._comparison.default_tolerances(getattr(torch, dtype))
        allowed = atol + rtol * abs(expected) if dtype in FLOATS else 0.4
        actual = np.array(expected + allowed * random.uniform(-1, 1, shape) * random.choice([0, 0.5, 1.02, 2]))
        expected = np.array(expected)
        if dtype in FLOATS and seed % 5 == 0 and actual.size:
            actual.flat[0], expected.flat[0] = random.choice([np.nan, np.inf, -np.inf], 2)
        if dtype in ("bool", "uint8"):
            actual, expected = np.floor(abs(actual)), np.floor(abs(expected))
        actual, expected = (library.cast(library.array(each), dtype) for each in (actual, expected))
        if seed % 4 == 0 and actual.dim() == 2:
            actual = actual.T.contiguous().T

        ours, theirs = (
            failure(each, actual, expected, **options) for each in (cuscope.assert_close, torch.testing.assert_close)
        )
        assert bool(ours) == bool(theirs), f"seed {seed}: {ours}{theirs}"
        if counted := re.search(r"Mismatched elements: (\d+)", theirs):
            assert ours.startswith(f"{counted[1]} of "), f"seed {seed}: {ours}\n{theirs}"
        verdicts.add(bool(ours))
    assert verdicts == {False, True}


@TORCH
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("rtol, atol", [(0.05, 0), (0.1, 0), (1e-3, 1e-5), (1.6e-2, 1e-5)])
def test_neighbours_of_every_small_half_are_counted_as_pytorch_counts_them(library, dtype, rtol, atol):
    torch = library.torch
    bits = torch.arange(0x5000, dtype=torch.int16, device=library.device)[:, None]
    steps = torch.arange(128, dtype=torch.int16, device=library.device)
    actual, expected = (each.view(getattr(torch, dtype)) for each in (bits + steps, bits + 0 * steps))
    wrong = (~torch.isclose(actual, expected, rtol=rtol, atol=atol)).sum().item()
    assert failure(cuscope.assert_close, actual, expected, rtol=rtol, atol=atol).startswith(f"{wrong} of ")


@TORCH
def test_two_types_take_the_wider_default(library):
    expected = library.array(np.linspace(1, 2, 1000))
    cuscope.assert_close(expected.half(), expected)
    cuscope.assert_close(expected.bfloat16(), expected.cpu().numpy())
    assert "rtol 0.001 and atol 1e-05" in failure(cuscope.assert_close, expected.half() * 1.01, expected.float())
    assert "rtol 0 and atol 1e-06" in failure(cuscope.assert_close, expected.half(), expected, atol=1e-6)


def test_the_report_has_the_figures_that_numpy_finds(library):
    expected = np.random.default_rng(1).uniform(1, 9, (4, 50, 60)).astype("f4")
    actual = expected.copy()
    actual[1, 7, 9] += 2
    actual[2, 30, 3] = np.nan
    expected[1, 8, 40], actual[1, 8, 40] = 0.5, 1.75
    assert failure(cuscope.assert_close, library.array(actual), library.array(expected)).splitlines() == [
        "3 of 12000 elements (0.025%) are wrong, with rtol 1.3e-06 and atol 1e-05",
        "  all within [1:3, 7:31, 3:41] of the shape (4, 50, 60)",
        f"  NaN or infinity in 1 of them, first at [2, 30, 3]: nan, expected {expected[2, 30, 3]!s}",
        f"  worst absolute error 2 at [1, 7, 9]: {actual[1, 7, 9]!s}, expected {expected[1, 7, 9]!s}",
        "  worst relative error 2.5 at [1, 8, 40]: 1.75, expected 0.5",
        f"  worst ULP error {1.25 / np.spacing(np.float32(0.5)):g} at [1, 8, 40]: 1.75, expected 0.5",
    ]


def spoilt(array, *places):
    array = array.copy()
    for place in places:
        array[place] += 1
    return array


BUGS = {
    "only the last 4 columns (axis 2) are wrong": lambda e: spoilt(e, np.s_[..., -4:]),
    "only the last row (axis 1) is wrong": lambda e: spoilt(e, np.s_[:, -1]),
    "only the last position (axis 0) is wrong": lambda e: spoilt(e, -1),
    "only the last 6 rows (axis 1) and the last 2 columns (axis 2) are wrong": lambda e: spoilt(
        e, np.s_[:, 64:], np.s_[..., 128:]
    ),
    "only rows 32 to 63 (axis 1) are wrong": lambda e: spoilt(e, np.s_[:, 32:64]),
    "only position 1 (axis 0) is wrong": lambda e: spoilt(e, 1),
    "only a border of width 1 is wrong": lambda e: spoilt(e, np.s_[:, [0, -1]], np.s_[..., [0, -1]]),
    "only every 32nd column (axis 2) is wrong, from column 31 on": lambda e: spoilt(e, np.s_[..., 31::32]),
    "only every 2nd row (axis 1) is wrong, from row 1 on": lambda e: spoilt(e, np.s_[:, 1::2]),
    "only columns 24 to 31 of every 32 (axis 2) are wrong": lambda e: spoilt(e, np.s_[..., np.arange(130) % 32 >= 24]),
    "the result is transposed: one side is row-major, and the other column-major": lambda e: e.mT.reshape(e.shape),
    "the result is shifted by one: actual[i, j, k] is expected[i, j, k + 1]": lambda e: np.roll(e, -1, 2),
    "the result is shifted by one: actual[i, j, k] is expected[i, j - 1, k - 1]": lambda e: np.roll(e, (1, 1), (1, 2)),
    "the wrong elements are 0.125 times what is expected": lambda e: e / 8,
    "the wrong elements are -1 times what is expected": lambda e: -e,
    "the wrong elements are all zero": lambda e: e * 0,
    "only the first 3 rows (axis 1) are wrong; the wrong elements are 2 times what is expected": (
        lambda e: np.concatenate([2 * e[:, :3], e[:, 3:]], 1)
    ),
}


@HERE_AND_ON_GPU
@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_a_bug_gets_its_pattern_through_rounding_noise(library, dtype):
    random = np.random.default_rng(2)
    expected = random.normal(size=(3, 70, 130))
    noisy = expected * (1 + random.uniform(-1, 1, expected.shape) * np.finfo(dtype).eps / 4)
    found = {
        pattern: pattern_of(library, bug(noisy).astype(dtype), expected.astype(dtype)) for pattern, bug in BUGS.items()
    }
    assert found == {pattern: pattern for pattern in BUGS}


@HERE_AND_ON_GPU
def test_noise_gets_no_pattern(library):
    for seed in range(300):
        random = np.random.default_rng(seed)
        m, n, k = random.integers(2, [9, 70, 200][seed % 3], 3) + [0, 0, 50]
        a, b = (random.normal(seed % 2, 1, shape) for shape in ((m, k), (k, n)))
        expected = (a @ b).astype("f4")
        actual = (a.astype("f2").astype("f4") @ b.astype("f2").astype("f4")).astype("f4")
        # From one wrong element to all of them.
        atol = np.quantile(abs(actual - expected), random.choice([0, 0.3, 0.6, 0.9, 0.99])) * 0.999
        assert pattern_of(library, actual, expected, atol=atol) is None, f"seed {seed}"
    # Nor does an offset pass for a factor.
    expected = np.random.default_rng(0).normal(250, 5, (64, 64))
    assert pattern_of(library, expected + 10, expected) is None
    # Nor does truncation, of which only the worst is out of tolerance.
    expected = np.random.default_rng(0).uniform(1, 2, (256, 256)).astype("f4")
    assert pattern_of(library, (expected.view("u4") & 0xFFFF0000).view("f4"), expected, rtol=6e-3) is None
    # Nor is it a place where the values are just larger, unless they are also worse.
    expected = np.random.default_rng(0).normal(size=(64, 64)) * np.where(np.arange(64) < 56, 1, 1000)
    assert pattern_of(library, expected.astype("f2").astype("f8"), expected, atol=1e-2) is None
    assert "last 8 columns" in pattern_of(library, spoilt(expected, np.s_[:, 56:]), expected, atol=1e-2)


def test_containers_are_compared_entry_by_entry():
    cuscope.assert_close({"a": (np.ones(3), None, 2.0)}, {"a": [[1, 1, 1], None, 2]})
    assert failure(cuscope.assert_close, {"a": [np.ones(3)]}, {"a": [np.zeros(3)]}).startswith("in a.0: 3 of 3")
    assert failure(cuscope.assert_close, (10**8 + 1, 0.5), (10**8, 0.5)).startswith("in 0: 1 of 1")
    assert failure(cuscope.assert_close, None, np.ones(3)) == "the result is None, and one ndarray is expected"
    assert "keys ['a']" in failure(cuscope.assert_close, {"a": 1}, {"b": 1})
    assert failure(cuscope.assert_close, np.ones(3), np.ones((3, 1))) == "the shape is (3,), and (3, 1) is expected"
    assert failure(cuscope.assert_close, 1, 2, msg=lambda report: f"GEMM: {report}").startswith("GEMM: 1 of 1")
    with pytest.raises(ValueError, match="atol"):
        cuscope.assert_close(1, 1, atol=-1)


def test_a_reference_travels_with_its_frame_and_into_a_recording(listen, library, tmp_path):
    viewer = listen()
    script = """
        expected = np.arange(40_000.0).reshape(200, 200)
        actual = library.array((expected + np.eye(200)).astype("f4"))
        cuscope.show(actual, "from the host", reference=expected, atol=0.5)
        cuscope.show({"c": actual}, "beside it", reference={"c": library.array(expected)}, rtol=1 / 201 / 9.5)
    """
    assert run(script, library) == ("", [])
    assert viewer.wait_for(name="from the host")["difference"]["wrong"] == 200
    assert viewer.wait_for(name="beside it:c")["difference"]["wrong"] == 10

    run(script, library, CUSCOPE_RECORD=str(tmp_path))
    assert '"wrong":200' in subprocess.check_output([VIEWER, tmp_path, "--info"], text=True)
    with pytest.raises(ValueError, match=r"the reference has the shape \(3,\)"):
        cuscope.show(np.ones(2), reference=np.ones(3))


FAILING_TESTS = """
import cuscope, pytest, torch

@pytest.mark.parametrize("assert_close", [cuscope.assert_close, torch.testing.assert_close], ids=["ours", "a/b <c>"])
def test_product(assert_close):
    expected = torch.ones(60, 80, device=DEVICE)
    actual = expected.clone()
    actual[:, 64:] = 0
    assert_close({"y": actual}, {"y": expected}, rtol=0.1, atol=0)

def test_other():
    assert False
"""


def run_pytest(library, folder, *flags, **environment):
    (folder / "test_it.py").write_text(FAILING_TESTS.replace("DEVICE", repr(library.device)))
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *flags]
    done = subprocess.run(command, cwd=folder, env=os.environ | environment, capture_output=True, text=True)
    assert "3 failed" in done.stdout, done.stdout + done.stderr
    return done.stdout


@TORCH
def test_pytest_opens_a_failure_in_the_viewer(listen, library, tmp_path):
    viewer = listen()
    assert run_pytest(library, tmp_path, "--cuscope", CI="").count("It is in the viewer") == 2
    for test in ("ours", "a/b <c>"):
        name = f"test_it.py::test_product[{test}] y"
        assert viewer.wait_for(name=f"{name}:difference")["difference"]["wrong"] == 60 * 16
        viewer.wait_for(name=f"{name}:actual", mean=[0.8])
        viewer.wait_for(name=f"{name}:expected", mean=[1])


@TORCH
def test_pytest_saves_a_failure_in_ci(library, tmp_path):
    said = run_pytest(library, tmp_path, "--cuscope", CI="true")
    folders = list((tmp_path / "cuscope-failures").iterdir())
    assert len(folders) == 2
    for folder in folders:
        assert (np.load(folder / "expected.npy") - np.load(folder / "actual.npy")).sum() == 60 * 16
        assert "only the last 16 columns" in (folder / "report.txt").read_text()
        red = (np.asarray(Image.open(folder / "difference.png").convert("RGB")) == (255, 64, 48)).all(2)
        assert red.any(1).sum() / red.any(0).sum() == pytest.approx(60 / 16, rel=0.05)
    _, *arguments = shlex.split(re.search(r"To open it:\n(.*)", said)[1])
    assert subprocess.run([VIEWER, *arguments, "--info"], capture_output=True).returncode == 1


@pytest.mark.parametrize("library", ON_GPU, indirect=True)
def test_pytest_saves_a_result_on_the_host_with_its_reference_from_a_gpu(library, tmp_path):
    arguments = {"rtol": 0, "atol": 0, "equal_nan": False}
    present("t", arguments | {"actual": np.zeros(5, "f4"), "expected": library.array(np.ones(5, "f4"))}, "", tmp_path)
    [expected] = tmp_path.glob("*/expected.npy")
    assert np.load(expected).tolist() == [1] * 5
