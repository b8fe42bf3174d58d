"""Arrays of each library, through `info` and `snapshot`. NumPy gives the expected values."""

import io
import json
import subprocess
import sys

import cuscope
import ml_dtypes
import numpy as np
import PIL.Image
import pytest
from processes import VIEWER

COUNTING = np.arange(6 * 8 * 3, dtype=np.float32).reshape(6, 8, 3)
TYPES = {"bool": "bool", "uint8": "u8", "int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64"}
TYPES |= {"float16": "f16", "bfloat16": "bf16", "float32": "f32", "float64": "f64"}


@pytest.mark.parametrize("dtype", TYPES)
def test_each_type_keeps_its_values(library, dtype):
    values = np.arange(30).reshape(5, 6) % (2 if dtype == "bool" else 100)
    info = cuscope.info(library.cast(library.array(values), dtype), at=[(3, 2)])
    assert (info["type"], info["size"]) == (TYPES[dtype], [6, 5])
    assert (info["max"], info["mean"]) == ([values.max()], [values.mean()])
    assert info["probes"][0]["value"] == [values[2, 3]]


def test_int64_is_exact(library):
    assert cuscope.info(library.array([[2**62 + 1, 0]]), at=[0])["probes"][0]["value"] == [2**62 + 1]


@pytest.mark.parametrize(
    "cut", [lambda a: a[1:5:2, 2:], lambda a: a.swapaxes(0, 1), lambda a: a[..., 1], lambda a: a[None, :, :5, :2]]
)
def test_views_that_are_not_contiguous(library, cut):
    pixels = np.asarray(cuscope.snapshot(cut(library.array(COUNTING)), range=(0, 255)))
    expected = np.atleast_3d(cut(COUNTING).squeeze())
    assert np.array_equal(pixels[..., : expected.shape[2]], expected)


@pytest.mark.parametrize("library", ["numpy", "cupy-gpu"], indirect=True)
def test_negative_strides(library):
    pixels = np.asarray(cuscope.snapshot(library.array(COUNTING)[::-1, :, ::-1], range=(0, 255)))
    assert np.array_equal(pixels[..., :3], COUNTING[::-1, :, ::-1])


@pytest.mark.parametrize("library", ["torch", "torch-gpu"], indirect=True)
def test_a_tensor_that_requires_grad(library):
    weights = library.array(COUNTING).requires_grad_()
    doubled = 2 * weights
    assert cuscope.info(doubled)["max"] == [282, 284, 286]
    doubled.sum().backward()
    assert weights.grad.min() == 2


def test_host_arrays_as_files_and_other_libraries_give_them():
    field = np.zeros((6, 8), dtype=[("flag", "u1"), ("value", "f4")])["value"]
    field[:] = COUNTING[..., 0]
    frozen = COUNTING[..., 0].copy()
    frozen.flags.writeable = False
    picture = PIL.Image.fromarray(COUNTING[..., 0].astype("u1"))
    for array in (COUNTING[..., 0].astype(">f4"), field, frozen, np.asfortranarray(frozen), picture):
        assert cuscope.info(array, at=[(7, 1)])["probes"][0]["value"] == [45]


@pytest.mark.parametrize("dtype", ["bool", "int16", "int64", ">f4", "complex64"])
def test_a_numpy_mask_is_shown_as_nan(dtype):
    masked = np.ma.array(np.array([[1, 0], [1, 1]], dtype), mask=[[False, True], [False, False]])
    info = cuscope.info(masked)
    assert (info["nan"], info["min"]) == (1, [1])
    assert masked.data[0, 1] == 0


def test_a_mask_never_costs_an_integer_its_digits():
    assert cuscope.info(np.ma.array([2**62 + 1, 0], mask=False), element=[0])["elements"][0]["value"] == 2**62 + 1
    with pytest.raises(ValueError, match="filled"):
        cuscope.info(np.ma.array([2**62 + 1, 0], mask=[False, True]))


def test_info_is_what_the_command_prints(tmp_path):
    array = COUNTING.copy()
    array[0, 0] = np.nan
    np.save(tmp_path / "a.npy", array)
    np.save(tmp_path / "b.npy", COUNTING + 1)
    command = [VIEWER, "a.npy", "--at", "0,0", "--reference", "b.npy"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert cuscope.info(array, name="a.npy", at=[(0, 0)], reference=COUNTING + 1) == json.loads(printed)


def test_a_snapshot_is_a_png_and_an_array(tmp_path):
    picture = COUNTING.astype(np.uint8)
    snapshot = cuscope.snapshot(picture.transpose(2, 0, 1))
    snapshot.save(tmp_path / "ünï {}.png")
    for pixels in (
        snapshot,
        PIL.Image.open(tmp_path / "ünï {}.png"),
        PIL.Image.open(io.BytesIO(snapshot._repr_png_())),
    ):
        assert np.array_equal(np.asarray(pixels), np.dstack([picture, np.full((6, 8), 255)]))
    assert cuscope.snapshot(picture, size=(40, 30)).size == (40, 30)


def test_a_volume_by_slice_and_by_rays(library):
    volume = np.zeros((9, 9, 9), np.float32)
    volume[2:7, 2:7, 2:7] = 0.4
    assert np.asarray(cuscope.snapshot(library.array(volume), slice=1))[4, 4, 0] == 0
    assert np.asarray(cuscope.snapshot(library.array(volume), mode="mip", size=(33, 33)))[16, 16, 0] == 102
    assert cuscope.snapshot(library.array(volume), spacing=(1, 2, 1)).size == (9, 18)


@pytest.mark.parametrize(("degrees", "rows"), [(0, 40), (90, 20)])
def test_a_radiograph_of_a_block_of_water(library, degrees, rows):
    water = library.array(np.zeros((10, 20, 30), np.int16))
    # Halfway to a distant source, each millimetre is two pixels.
    pose = (0, 0, 5000, degrees, 0, 0)
    pixels = np.asarray(cuscope.snapshot(water, hounsfield=True, drr=(10000, 1), pose=pose, size=(80, 80)))
    shadow = pixels[..., 0] > 127
    assert (shadow[40].sum(), shadow[:, 40].sum()) == (60, rows)


def test_mistakes_that_would_pass_unnoticed(tmp_path):
    with pytest.raises(TypeError, match=r"at=\[\(3, 4\)\]"):
        cuscope.info(COUNTING, at=(3, 4))
    with pytest.raises(ValueError, match="must end in .png"):
        cuscope.snapshot(COUNTING, colormap="gray").save(tmp_path / "a.jpg")
    with pytest.raises(ValueError, match="width, height"):
        cuscope.snapshot(COUNTING, size=512)
    with pytest.raises(ValueError, match="whole pixels"):
        cuscope.snapshot(COUNTING, size=(40.5, 30))
    assert cuscope.snapshot(COUNTING, size=(80 / 2, 30)).size == (40, 30)
    with pytest.raises(TypeError, match=r"element=\[\(3, 4, 0\)\]"):
        cuscope.info(COUNTING, element=(3, 4, 0))


@pytest.mark.parametrize(
    ("array", "options", "error", "words"),
    [
        (np.zeros((2,) * 9), {}, ValueError, "8 axes"),
        (np.zeros((7, 7)), {"axes": "chw"}, ValueError, "has 2 axes"),
        (np.zeros((7, 7)), {"axes": ["h", "w"]}, TypeError, "axes is a str"),
        (np.zeros((2, 7, 7)), {"axes": "nhw", "index": 2}, ValueError, "0 to 1"),
        (np.zeros((2, 7, 7)), {"axes": "nhw", "index": 0.5}, ValueError, "index takes integers"),
        (np.zeros((7, 7)), {"part": "*"}, ValueError, "this is one array"),
        (np.zeros((0, 7)), {}, ValueError, "empty"),
        (np.zeros((7, 7)), {"kind": "points", "axes": "hw"}, ValueError, "contradict the kind"),
        (np.zeros((7, 7), ml_dtypes.float8_e4m3fnuz), {}, ValueError, "float8_e4m3fnuz.*accepted"),
        (np.zeros((7, 7), object), {}, ValueError, "object"),
        (np.zeros((7, 7)), {"colormap": "jet"}, ValueError, "grey, viridis"),
        (np.zeros((7, 7)), {"labels": np.zeros((7, 6))}, ValueError, "do not fit"),
        (np.zeros((7, 7)), {"range": (0, 10**400)}, ValueError, r"range is \(lo, hi\)"),
        (np.zeros((7, 7)), {"rtol": 10**400}, ValueError, "rtol is a number"),
        (np.zeros((7, 7)), {"range": (1, 2, 3)}, ValueError, r"range is \(lo, hi\)"),
        (np.zeros((7, 7)), {"intrinsics": np.eye(3)}, ValueError, "fx, fy, cx, cy"),
        (np.zeros((7, 3)), {"color": np.zeros(7)}, ValueError, "colours.*do not fit"),
        (np.zeros((7, 7)), {"alpha": "yes"}, ValueError, "True or False"),
        (np.zeros((7, 7)), {"cmap": "grey"}, TypeError, "no option 'cmap'"),
        ("text", {}, TypeError, "str is not an array"),
        (2**64, {}, ValueError, "64 bits"),
    ],
)
@pytest.mark.parametrize("call", [cuscope.show, cuscope.snapshot, cuscope.info])
def test_bad_input_says_what_is_accepted(call, array, options, error, words):
    with pytest.raises(error, match=words):
        call(array, **options)


def test_the_module_needs_no_array_library_and_no_gl():
    script = "import cuscope, sys; cuscope.info({'a': [1, 2]}); print(open('/proc/self/maps').read(), *sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "_native" in loaded
    assert [name for name in ("numpy", "libEGL", "libGL", "libglfw", "libX11") if name in loaded] == []
