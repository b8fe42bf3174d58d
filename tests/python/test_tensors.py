"""Any rank and type, and the keywords that choose what is seen of a tensor. NumPy gives the expected values."""

import subprocess

import cuscope
import numpy as np
import PIL.Image
import pytest
from processes import VIEWER, run

STACK = np.arange(2 * 5 * 6 * 7, dtype=np.float32).reshape(2, 5, 6, 7) % 251
WAVES = np.array([[3 + 4j, 5 + 12j, 8 + 15j], [20 + 21j, 7 + 24j, 0]])


def elements(array, *indices, **options):
    return [element["value"] for element in cuscope.info(array, element=list(indices), **options)["elements"]]


def red(array, **options):
    return np.asarray(cuscope.snapshot(array, **options))[..., 0]


@pytest.mark.parametrize("rank", range(9))
def test_each_rank_keeps_its_shape_and_elements(library, rank):
    shape = (2, 3, 2, 5, 2, 3, 6, 7)[8 - rank :]
    values = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    index = tuple(length // 2 for length in shape)
    assert cuscope.info(library.array(values))["shape"] == list(shape)
    assert elements(library.array(values), index, (-1,) * rank) == [values[index], values.size - 1]


@pytest.mark.parametrize(("dtype", "name"), [("complex64", "c64"), ("complex128", "c128")])
def test_complex_numbers(library, dtype, name):
    array = library.array(WAVES.astype(dtype))
    assert cuscope.info(array)["type"] == name
    assert elements(array, (0, 1)) == [[5, 12]]
    assert elements(array.conj(), (0, 1)) == [[5, -12]]
    assert elements(array.conj().imag, (0, 1)) == [-12]
    for part, expected in {"magnitude": abs(WAVES), "real": WAVES.real, "imaginary": WAVES.imag}.items():
        assert np.array_equal(red(array, complex=part, range=(0, 255), colormap="grey", kind="image"), expected)


@pytest.mark.parametrize("library", ["numpy", "torch", "torch-gpu", "jax", "jax-gpu"], indirect=True)
@pytest.mark.parametrize(
    ("dtype", "name", "largest"), [("float8_e4m3fn", "f8e4m3", 448), ("float8_e5m2", "f8e5m2", 57344)]
)
def test_float8(library, dtype, name, largest):
    array = library.cast(library.array(np.array([-1.5, 0.25, largest], np.float32)), dtype)
    assert cuscope.info(array)["type"] == name
    assert elements(array, 0, 1, 2) == [-1.5, 0.25, largest]


@pytest.mark.parametrize(
    ("number", "name", "value"),
    [
        (True, "bool", 1),
        (-(2**62) - 1, "i64", -(2**62) - 1),
        (2**64 - 1, "u64", 2**64 - 1),
        (0.1, "f64", 0.1),
        (1 - 2j, "c128", [1, -2]),
        (np.float16(0.5), "f16", 0.5),
    ],
)
def test_a_number_is_a_scalar(number, name, value):
    info = cuscope.info(number, element=[()])
    assert (info["shape"], info["type"], info["elements"][0]["value"]) == ([], name, value)


def test_a_list_of_numbers_is_one_array():
    info = cuscope.info([[1, 2.5, True], (4, np.float32(5), 6)], element=[(0, 1), (1, 2)])
    assert (info["shape"], info["type"], [e["value"] for e in info["elements"]]) == ([2, 3], "f64", [2.5, 6])


def test_axes_and_index_choose_the_picture(library):
    array = library.array(STACK)
    assert np.array_equal(red(array, axes="batch head h w", index=(1, 3), range=(0, 255)), STACK[1, 3])
    assert np.array_equal(red(array, axes="nwth", index=[0, 4], range=(0, 255)), STACK[0, :, 4].T)
    pixels = np.asarray(cuscope.snapshot(array, axes="nchw", index=1, channels=(4, 0, 2), range=(0, 255)))
    assert np.array_equal(pixels[..., :3], STACK[1, [4, 0, 2]].transpose(1, 2, 0))
    assert np.array_equal(red(array, axes="nchw", channels=3, range=(0, 255)), STACK[0, 3])


def test_axes_and_index_reach_the_viewer(listen):
    viewer = listen("--at", "0,0")
    run("cuscope.show(np.arange(120).reshape(2, 3, 4, 5), 'heads', axes='batch head h w', index=(1, 2))")
    assert viewer.wait_for(shape=[2, 3, 4, 5], axes="batch head h w")["probes"][0]["value"] == [100]


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"percentiles": (10, 80)}, "--percentiles 10,80"),
        ({"log": True}, "--log"),
        ({"colormap": "magma"}, "--colormap magma"),
        ({"colormap": "inferno"}, "--colormap inferno"),
        ({"colormap": "twilight"}, "--colormap twilight"),
        ({"complex": "phase"}, "--complex phase"),
        ({"mode": "plot", "size": (64, 48)}, "--mode plot --size 64x48"),
    ],
)
def test_a_keyword_is_the_flag_of_its_name(options, flags, tmp_path):
    array = STACK[0, 0] + 9j
    np.save(tmp_path / "a.npy", array)
    subprocess.run([VIEWER, "a.npy", "--output", "a.png", *flags.split()], cwd=tmp_path, check=True)
    pixels = np.asarray(cuscope.snapshot(array, **options))
    assert np.array_equal(pixels[..., :3], np.asarray(PIL.Image.open(tmp_path / "a.png"))[..., :3])
    assert not np.array_equal(pixels, cuscope.snapshot(array, size=options.get("size")))


def test_small_floats_are_not_blank():
    assert np.ptp(red(np.random.default_rng(1).normal(size=(16, 16)) * 1e-4)) > 100


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"percentiles": (1, 99), "range": (0, 1)}, "not both"),
        ({"percentiles": (99, 1)}, "percentiles: "),
        ({"channels": (0, 1)}, "one channel is shown, or three"),
        ({"channels": 5}, "channels 0 to 4"),
        ({"complex": "phase"}, "real numbers"),
        ({"complex": "angle"}, "magnitude, log-magnitude"),
        ({"mode": "\udc80"}, "slice, mpr"),
        ({"slice": -1}, "slice: "),
        ({"pose": [float("nan")] * 6}, "finite"),
    ],
)
def test_a_snapshot_ignores_no_keyword(options, words):
    with pytest.raises(ValueError, match=words):
        cuscope.snapshot(STACK, axes="nchw", **options)
