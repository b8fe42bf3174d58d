"""Layers over a picture, and panes. Each is held against geometry that NumPy works out for each pixel."""

import colorsys
import json
import subprocess
from pathlib import Path

import cuscope
import numpy as np
import PIL.Image
import pytest
from processes import VIEWER, run

WIDTH, HEIGHT = 64, 48
BLACK = np.zeros((HEIGHT, WIDTH), np.uint8)
BOXES = np.array([[5.3, 7.1, 30.9, 20.6], [20.2, 15.7, 58.4, 41.3], [-9.2, 30.1, 10.7, 70.2]])
RED = (255, 0, 0)

at_several_zooms = pytest.mark.parametrize("zoom", [0.5, 1, 2.5, 7])
on_host_and_gpu = pytest.mark.parametrize("library", ["numpy", "torch", "torch-gpu"], indirect=True)


def picture(library, zoom=1, source=BLACK, **options):
    """NumPy's arrays among the options go to the library's memory."""

    def placed(value):
        if isinstance(value, list):
            return [placed(each) for each in value]
        return library.array(value) if isinstance(value, np.ndarray) else value

    options = {"size": (int(WIDTH * zoom), int(HEIGHT * zoom))} | {key: placed(each) for key, each in options.items()}
    return np.asarray(cuscope.snapshot(library.array(source), **options))[..., :3]


def centres(zoom):
    return np.meshgrid(np.arange(int(WIDTH * zoom)) + 0.5, np.arange(int(HEIGHT * zoom)) + 0.5)


def outlines(boxes, zoom):
    """Lines are two pixels wide."""
    x, y = centres(zoom)
    drawn = np.zeros(x.shape, bool)
    for x0, y0, x1, y1 in np.reshape(boxes, (-1, 4)) * zoom:
        drawn |= abs(np.maximum.reduce([x0 - x, x - x1, y0 - y, y - y1])) < 1
    return drawn


def distance_to(start, end, zoom):
    offsets = np.stack(centres(zoom), -1) - np.multiply(start, zoom)
    span = np.subtract(end, start) * zoom
    along = np.clip(offsets @ span / max(span @ span, 1e-30), 0, 1)
    return np.linalg.norm(offsets - along[..., None] * span, axis=-1)


def assert_follows(drawn, distance):
    assert drawn[distance < 0.5].all() and not drawn[distance > 2].any() and drawn.any()


@on_host_and_gpu
@at_several_zooms
@pytest.mark.parametrize("form", ["xyxy", "xywh", "cxcywh"])
@pytest.mark.parametrize("normalized", [False, True])
def test_boxes_lie_where_they_say(library, zoom, form, normalized):
    first, last = BOXES[:, :2] + 0.013, BOXES[:, 2:] + 0.013
    given = np.hstack(
        {"xyxy": (first, last), "xywh": (first, last - first), "cxcywh": ((first + last) / 2, last - first)}[form]
    )
    given /= [WIDTH, HEIGHT] * 2 if normalized else 1
    shown = picture(library, zoom, boxes=given, box_format=form, normalized=normalized, style={"boxes.color": "red"})
    assert np.array_equal(shown, outlines(BOXES + 0.013, zoom)[..., None] * RED)


@on_host_and_gpu
def test_scores_classes_and_the_style_choose_what_is_drawn(library):
    scores, classes = np.array([0.9, 0.2, 0.6]), np.array([3, 3, 8])
    shown = picture(library, boxes=BOXES, scores=scores, classes=classes, style={"scores.threshold": 0.5})
    assert np.array_equal(shown.any(-1), outlines(BOXES[[0, 2]], 1))
    in_columns = picture(library, boxes=np.c_[BOXES, scores, classes], style={"scores.threshold": 0.5})
    assert np.array_equal(in_columns, shown)

    shown = picture(library, boxes=BOXES, classes=classes)
    assert (shown[7, 10] == shown[41, 40]).all() and (shown[7, 10] != shown[30, 5]).any()
    assert tuple(picture(library, boxes=BOXES, style={"boxes.color": "red", "boxes.opacity": 0.4})[7, 10]) == (
        102,
        0,
        0,
    )
    assert not picture(library, boxes=BOXES, style={"boxes.visible": 0}).any()
    assert not picture(library, boxes=BOXES, keys="h").any()


@on_host_and_gpu
def test_a_batch_takes_a_list_and_an_empty_array_is_fine(library):
    batch = np.zeros((3, 1, HEIGHT, WIDTH), np.uint8)
    boxes = [BOXES[:1], BOXES[:0], BOXES[1:]]
    for item, own in enumerate(boxes):
        shown = picture(library, source=batch, axes="nchw", index=item, mode="slice", boxes=boxes)
        assert np.array_equal(shown.any(-1), outlines(own, 1))
    listed = [[], (), library.array(BOXES)]
    shown = np.asarray(cuscope.snapshot(library.array(batch), axes="nchw", index=2, mode="slice", boxes=listed))
    assert np.array_equal(shown[..., :3].any(-1), outlines(BOXES, 1))
    assert not picture(library, boxes=np.zeros(0), masks=np.zeros((0, 4, 4)), keypoints=np.zeros((0, 17, 2))).any()


@on_host_and_gpu
def test_each_entry_of_a_list_or_a_dict_has_its_own_layers(library):
    small, large, boxes = library.array(BLACK[::2, ::2]), library.array(BLACK), library.array(BOXES)
    expected = np.hstack([outlines([], 1), outlines(BOXES, 1)])
    for pictures, layers in (([small, large], [[], boxes]), ({"a": small, "b": large}, {"b": boxes})):
        shown = np.asarray(cuscope.snapshot(pictures, boxes=layers, size=(2 * WIDTH, HEIGHT)))
        assert np.array_equal(shown[..., :3].any(-1), expected)
    with pytest.raises(ValueError, match="no entry c, which boxes names"):
        cuscope.snapshot({"a": small, "b": large}, boxes={"c": boxes})


@on_host_and_gpu
def test_a_cloud_with_no_points_keeps_its_boxes(library):
    empty, box = library.array(np.zeros((0, 3))), library.array([[0, 0, 0, 1, 1, 1, 0.5]])
    shown = np.asarray(cuscope.snapshot(empty, boxes=box, vectors=empty, style={"boxes.color": "red"}))
    assert (shown[..., :3] == RED).all(-1).any()


@on_host_and_gpu
def test_boxes_that_are_not_finite_or_far_away_leave_the_others(library):
    odd = np.array([[np.nan] * 4, [np.inf, 3, np.inf, 9], [-1e30, -1e30, 1e30, 1e30]])
    assert np.array_equal(picture(library, boxes=np.r_[odd, BOXES]).any(-1), outlines(BOXES, 1))


@on_host_and_gpu
@at_several_zooms
def test_keypoints_are_dots_and_edges_join_them(library, zoom):
    joints = np.array([[10.21, 8.13, 1], [50.37, 20.41, 1], [30.11, 40.29, 0]])
    near = np.minimum.reduce([distance_to(joint, joint, zoom) for joint in joints[:2, :2]])
    assert np.array_equal(picture(library, zoom, keypoints=joints).any(-1), near <= 3.5)

    # The second edge ends at a keypoint with no confidence, and the third at one that is not there.
    drawn = picture(library, zoom, keypoints=joints, edges=np.array([[0, 1], [1, 2], [0, 7]])).any(-1)
    assert_follows(drawn, np.where(near <= 3.5, 0, distance_to(joints[0, :2], joints[1, :2], zoom)))


@on_host_and_gpu
@at_several_zooms
def test_lines_run_between_their_ends(library, zoom):
    lines = np.array([[[3.2, 4.1], [60.3, 20.2]], [[40.6, 44.4], [33.1, -20.0]]])
    distance = np.minimum(*(distance_to(*line, zoom) for line in lines))
    assert_follows(picture(library, zoom, lines=lines).any(-1), distance)


@on_host_and_gpu
@at_several_zooms
def test_heat_of_any_size_is_stretched_over_the_picture(library, zoom):
    heat = np.random.default_rng(1).uniform(0, 255, (5, 7))
    x, y = centres(zoom)
    across = np.array([np.interp(x[0] / zoom / WIDTH * 7 - 0.5, range(7), row) for row in heat])
    expected = np.array([np.interp(y[:, 0] / zoom / HEIGHT * 5 - 0.5, range(5), column) for column in across.T]).T
    style = {"heat.colormap": "grey", "heat.opacity": 1, "heat.low": 0, "heat.high": 255}
    assert abs(picture(library, zoom, heat=heat, style=style)[..., 0] - expected).max() <= 0.51

    second = picture(
        library, zoom, heat=np.array([0 * heat, heat]), style=style | {"heat.index": 1, "heat.opacity": 0.5}
    )
    assert abs(second[..., 0] - expected / 2).max() <= 1


@on_host_and_gpu
@at_several_zooms
def test_masks_are_filled_and_outlined(library, zoom):
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    masks = np.array([np.hypot(columns - 15, rows - 20) < 10, (columns > 40) & (rows < 30)])
    x, y = ((each / zoom + 1e-9).astype(int) for each in centres(zoom))
    inside = np.pad(masks.any(0)[y, x], 1)
    interior = inside[1:-1, 1:-1] & inside[2:, 1:-1] & inside[:-2, 1:-1] & inside[1:-1, 2:] & inside[1:-1, :-2]
    shown = picture(library, zoom, masks=masks, style={"masks.color": "red", "masks.opacity": 0.4})
    assert np.array_equal(shown[..., 0], np.where(interior, 102, 255 * inside[1:-1, 1:-1]))


@on_host_and_gpu
@at_several_zooms
def test_flow_as_an_arrow(library, zoom):
    """The field has one element, which lies at the middle of the picture."""
    tail, tip = np.array([32, 24]), np.array([52.3, 11.2])
    drawn = picture(library, zoom, vectors=(tip - tail).reshape(1, 1, 2)).any(-1)
    shaft, head = distance_to(tail, tip, zoom), distance_to(tip, tip, zoom)
    assert drawn[shaft < 0.5].all()
    assert not drawn[(shaft > 2) & (head > 0.4 * zoom * np.linalg.norm(tip - tail) + 2)].any()


@on_host_and_gpu
@pytest.mark.parametrize("channels_first", [False, True])
def test_flow_as_a_colour_wheel_and_as_its_magnitude(library, channels_first):
    flow = np.random.default_rng(2).normal(size=(HEIGHT, WIDTH, 2))
    share = np.linalg.norm(flow, axis=-1) / np.linalg.norm(flow, axis=-1).max()
    hue = np.arctan2(flow[..., 1], flow[..., 0]) / (2 * np.pi) % 1
    given = flow.transpose(2, 0, 1) if channels_first else flow
    wheel = 255 * np.stack(np.vectorize(colorsys.hsv_to_rgb)(hue, share, 1.0), -1)
    assert abs(picture(library, vectors=given, style={"vectors.mode": "wheel"}) - wheel).max() <= 0.51
    shown = picture(library, vectors=given, style={"vectors.mode": "magnitude", "vectors.colormap": "grey"})
    assert abs(shown[..., 0] - 255 * share).max() <= 0.51


@on_host_and_gpu
def test_panes_line_up_pictures_of_different_sizes(library):
    small = np.random.default_rng(3).integers(0, 256, (6, 8), np.uint8)
    large = small.repeat(4, 0).repeat(4, 1)
    for keys in ("", "+ + +"):
        both = np.asarray(
            cuscope.snapshot({"a": library.array(small), "b": library.array(large)}, size=(400, 150), keys=keys)
        )
        alone = np.asarray(cuscope.snapshot(library.array(small), size=(200, 150), keys=keys))
        assert np.array_equal(both[:, :200], alone)
        assert np.array_equal(both[:, 200:], alone)


@on_host_and_gpu
def test_a_wipe_and_a_checkerboard(library):
    white = BLACK + 255
    x, _ = centres(1)
    assert np.array_equal(picture(library, reference=white, compare="wipe")[..., 0], 255 * (x > WIDTH / 2))
    assert np.array_equal(picture(library, reference=white.T, compare="wipe")[24, 33:44, 0], [255] * 11)
    board = picture(library, 4, reference=white, compare="checkerboard")[..., 0] == 255
    side = np.argmax(board[0])
    assert np.array_equal(board, (sum(each // side for each in centres(4)) % 2).astype(bool))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"boxes": np.zeros((3, 3))}, r"boxes of shape \(3, 3\).*\(N, 4\)"),
        ({"boxes": np.zeros((3, 7))}, r"boxes of shape \(3, 7\).*\(N, 4\)"),
        ({"boxes": BOXES, "scores": np.zeros(2)}, "2 scores for 3 boxes"),
        ({"boxes": [BOXES, BOXES]}, "an array for each item"),
        ({"edges": np.zeros((1, 2), int)}, "edges need keypoints"),
        ({"boxes": BOXES, "box_format": "yxyx"}, "xywh"),
        ({"style": {"heat.opacity": 2}}, "heat.opacity.*from 0 to 1"),
        ({"style": {"opacity": 1}}, "heat.opacity"),
        ({"ticks": ["a", "b"]}, "tick"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        cuscope.snapshot(BLACK, **options)


def drawn_by_command(folder, *arguments):
    subprocess.run([VIEWER, *arguments, "--output", "view.png"], cwd=folder, check=True)
    return np.asarray(PIL.Image.open(folder / "view.png"))[..., :3]


def test_coco_gives_each_picture_its_own_boxes(tmp_path):
    names = ["day/frame.png", "night/frame.png", "empty.png"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        PIL.Image.fromarray(BLACK).save(tmp_path / name)
    sizes = np.c_[BOXES[:, :2], BOXES[:, 2:] - BOXES[:, :2]].tolist()
    coco = {
        "images": [{"id": 10 + i, "file_name": name} for i, name in enumerate(names)],
        "annotations": [{"image_id": 10 + (i > 0), "category_id": 1, "bbox": box} for i, box in enumerate(sizes)],
        "categories": [{"id": 1, "name": "cat"}],
    }
    (tmp_path / "truth.json").write_text(json.dumps(coco))
    for name, own in zip(names, (BOXES[:1], BOXES[1:], BOXES[:0]), strict=True):
        assert np.array_equal(drawn_by_command(tmp_path, name, "--boxes", "truth.json").any(-1), outlines(own, 1))


@on_host_and_gpu
def test_layers_are_recorded_with_their_frame(library, tmp_path):
    run(
        f"""
        boxes = np.array({BOXES.tolist()})
        batch = library.array(np.zeros((2, 1, {HEIGHT}, {WIDTH}), np.uint8))
        for step in range(2):
            listed = [library.array(boxes[:step]), library.array(boxes[step:])]
            cuscope.show(batch, "found", axes="nchw", boxes=listed, style={{"boxes.color": "red"}})
        """,
        library,
        CUSCOPE_RECORD=str(tmp_path / "run"),
    )
    for step in range(2):
        shown = drawn_by_command(tmp_path, "run", "--step", str(step), "--mode", "slice", "--slice", "1")
        assert np.array_equal(shown, outlines(BOXES[step:], 1)[..., None] * RED)


def test_a_kept_recording_of_format_1_has_its_layers(tmp_path):
    """Its second picture has two normalized boxes, of which the threshold hides the first."""
    kept = Path(__file__).with_name("recording_format_1_layers")
    flags = ("--part", "found", "--mode", "slice", "--slice", "1", "--size", "64x48")
    shown = drawn_by_command(tmp_path, kept, *flags)
    assert np.array_equal(shown, outlines(np.multiply([4.2, 2.1, 11.3, 7.3], 64 / 12), 1)[..., None] * RED)
    (tmp_path / "names.txt").write_text("dog\n")
    assert np.array_equal(drawn_by_command(tmp_path, kept, *flags, "--names", "names.txt"), shown)
    assert json.loads(subprocess.check_output([VIEWER, kept, "--part", "mesh", "--info"]))["faces"] == 1


@pytest.mark.parametrize("library", ["torch-gpu"], indirect=True)
def test_small_layers_on_the_host_go_with_a_picture_on_the_gpu(library):
    shown = np.asarray(cuscope.snapshot(library.array(BLACK), boxes=BOXES))
    assert np.array_equal(shown[..., :3].any(-1), outlines(BOXES, 1))


@pytest.mark.parametrize("library", ["torch-gpu"], indirect=True)
def test_layers_from_the_host_do_not_make_show_wait_for_the_gpu(listen, library):
    viewer = listen()
    script = """
        image = library.array(np.zeros((48, 64), np.uint8))
        cuscope.show(image, "found", boxes=np.ones((50, 4)))
        cuscope.flush(60)
        library.torch.cuda._sleep(4_000_000_000)
        cuscope.show(image, "found", boxes=np.ones((50, 4)))
        print(library.torch.cuda.current_stream().query())
        cuscope.flush(60)
    """
    assert run(script, library) == ("False", [])
    viewer.wait_for(name="found", step=1)
