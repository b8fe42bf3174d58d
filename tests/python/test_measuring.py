"""Regions, profiles, figures and saved arrays. NumPy gives the expected values."""

import subprocess

import cuscope
import numpy as np
import pytest
from processes import VIEWER, run

IMAGE = np.random.default_rng(1).normal(size=(40, 50, 3)).astype(np.float32)
VOLUME = np.random.default_rng(2).normal(size=(9, 20, 30))


@pytest.mark.parametrize("region", [(0, 0, 50, 40), (7, 3, 21, 30), (49, 39, 1, 1)])
def test_the_figures_of_a_region(library, region):
    x, y, width, height = region
    image = IMAGE.copy()
    image[5, 9, 1] = np.nan
    inside = image[y : y + height, x : x + width].astype(float)
    info = cuscope.info(library.array(image), region=region)
    assert info["min"] == np.nanmin(inside, (0, 1)).tolist()
    assert info["max"] == np.nanmax(inside, (0, 1)).tolist()
    assert info["mean"] == pytest.approx(np.nanmean(inside, (0, 1)), abs=1e-7)
    assert info["nan"] == np.isnan(inside).sum()


def test_a_comparison_keeps_to_the_region(library):
    other = IMAGE.copy()
    other[0, 0] += 100
    other[10, 10] += 2
    info = cuscope.info(library.array(IMAGE), reference=library.array(other), region=(5, 5, 10, 10))
    assert info["difference"]["max_abs"] == pytest.approx(2) and info["difference"]["differing"] == 3


@pytest.mark.parametrize(
    ("array", "start", "end"),
    [(IMAGE, (2, 7), (40, 7)), (IMAGE, (45, 1), (3, 33)), (IMAGE, (4, 4), (4, 4)), (VOLUME, (1, 18, 0), (27, 2, 8))],
)
def test_a_profile_has_the_nearest_texel_for_each_step_along_its_longer_side(library, array, start, end):
    spacing = (0.5, 2, 3)[: len(start)]
    profile = cuscope.info(library.array(array), profile=start + end, spacing=spacing)["profile"]
    span = np.subtract(end, start)
    expected = array[tuple((np.linspace(start, end, abs(span).max() + 1) + 0.5 + 1e-9).astype(int).T[::-1])]
    assert profile["length"] == pytest.approx(np.linalg.norm(span * spacing))
    assert np.array_equal(profile["values"], expected.reshape(len(expected), -1))


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"region": (45, 0, 6, 1)}, "not within"), ({"region": (1, 2)}, "four"), ({"profile": (0, 0, 0, 40)}, "outside")],
)
def test_a_place_outside_the_source_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        cuscope.info(IMAGE, **options)


@pytest.mark.parametrize("flag", ["--region=45,0,6,1", "--profile=0,0,0,40"])
def test_a_figure_does_not_measure_another_place_than_was_asked_for(tmp_path, flag):
    np.save(tmp_path / "in.npy", IMAGE)
    assert subprocess.run([VIEWER, "in.npy", flag, "--annotate", "--output", "a.png"], cwd=tmp_path).returncode == 2


def test_a_figure_has_the_picture_and_a_colour_bar_beside_it(library):
    array = library.array(np.full((30, 40), 0.5, np.float32))
    options = {"range": (0, 1), "colormap": "viridis"}
    plain = np.asarray(cuscope.snapshot(array, **options))[0, 0]
    ramp = np.asarray(cuscope.snapshot(np.linspace(0, 1, 256)[None].repeat(2, 0), **options))[0, :, :3].astype(int)
    for size in ((400, 300), (1600, 1000)):
        figure = np.asarray(cuscope.snapshot(array, size=size, annotate=True, **options))
        assert figure.shape == (size[1], size[0], 4)
        assert (figure == plain).all(-1).mean() > 0.4
        margin = np.unique(figure[:, -size[0] // 4 :, :3].reshape(-1, 3), axis=0)
        assert abs(ramp[:, None] - margin).max(-1).min(1).max() <= 6


@pytest.mark.parametrize("first", [1000.0, 1.7e12, 1.7e18])
def test_a_colour_bar_has_room_for_the_digits_of_a_narrow_range(first):
    array = np.linspace(first, first * (1 + 1e-9), 1200).reshape(30, 40)
    figure = np.asarray(cuscope.snapshot(array, size=(640, 420), annotate=True))
    assert (figure[:, -3:] == figure[0, -1]).all()
    assert not (figure[:, -30:] == figure[0, -1]).all()


def test_long_numbers_do_not_crowd_a_small_figure_out():
    array = np.linspace(1.7e12, 1.7e12 + 500, 1200).reshape(30, 40)
    assert np.asarray(cuscope.snapshot(array, size=(110, 200), annotate=True)).shape[:2] == (200, 110)


@pytest.mark.parametrize("dtype", ["bool", "i1", ">u2", "i8", "f2", "f8", "c8"])
@pytest.mark.parametrize("shape", [(), (5,), (2, 3, 4, 5, 6)])
def test_a_source_is_saved_in_its_own_shape_and_type(tmp_path, dtype, shape):
    array = np.asfortranarray(np.arange(np.prod(shape, dtype=int)) % 100).astype(dtype).reshape(shape).T
    np.save(tmp_path / "in.npy", array)
    subprocess.run([VIEWER, "in.npy", "--save", "out.npy"], cwd=tmp_path, check=True)
    saved = np.load(tmp_path / "out.npy")
    assert saved.dtype == array.dtype.newbyteorder("=") and saved.shape == array.shape and np.array_equal(saved, array)


def test_a_recorded_frame_is_saved(library, tmp_path):
    script = "for i in range(3): cuscope.show(library.array(np.arange(120, dtype='i2').reshape(2, 3, 4, 5) + i), 'a')"
    run(script, library, CUSCOPE_RECORD=str(tmp_path / "run"))
    subprocess.run([VIEWER, "run", "--step", "1", "--save", "out.npy"], cwd=tmp_path, check=True)
    saved = np.load(tmp_path / "out.npy")
    assert saved.dtype == np.int16 and np.array_equal(saved, np.arange(120).reshape(2, 3, 4, 5) + 1)
