"""The served viewer in a real browser."""

import contextlib
import os
import signal
import subprocess

import numpy as np
import PIL.Image
import pytest
from processes import VIEWER, eventually, run, start

Keys = pytest.importorskip("selenium.webdriver").Keys
served = pytest.importorskip("served")

NO_PANEL = ("--keys", "ctrl+b")
ABOVE_PROBE = np.s_[:660]  # The probe and the range are printed under these rows.
RED, GREEN, BLUE = (200, 10, 20), (10, 100, 20), (10, 20, 200)


@pytest.fixture
def save(tmp_path):
    def save(name, pixels):
        PIL.Image.fromarray(np.asarray(pixels, np.uint8)).save(tmp_path / f"{name}.png")
        return tmp_path / f"{name}.png"

    return save


@pytest.fixture
def noise():
    return np.random.default_rng(1).integers(0, 256, (720, 1280, 3), np.uint8)


def plain(colour):
    return np.full((72, 128, 3), colour)


def rests_at(canvas, expected, where=ABOVE_PROBE):
    return eventually(lambda: canvas.is_exact() and np.array_equal(canvas.pixels()[where], expected[where]))


def bounds_of(canvas, colour):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero((canvas.pixels() == colour).all(axis=-1))
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


@pytest.fixture
def square(browser, serve, save):
    """A red square from (600, 300) to (700, 400), at rest."""
    pixels = np.zeros((720, 1280, 3))
    pixels[300:400, 600:700] = RED
    server = serve(save("square", pixels), *NO_PANEL)
    canvas = browser.open(server.url)
    rests_at(canvas, pixels)
    canvas.server = server
    return canvas


@pytest.mark.parametrize("keys", ["", "e c", "+ +"])
def test_a_resting_picture_has_the_pixels_of_output(browser, serve, save, noise, tmp_path, keys):
    path = save("noise", noise[:450, :800])
    subprocess.run([VIEWER, path, "--size", "1280x720", "--keys", keys, "--output", tmp_path / "out.png"], check=True)
    canvas = browser.open(serve(path, *NO_PANEL).url)
    eventually(lambda: browser.title == "noise.png - cuscope")
    canvas.press(keys.replace(" ", ""))
    rests_at(canvas, np.asarray(PIL.Image.open(tmp_path / "out.png"))[..., :3])
    assert browser.get_log("browser") == []


def test_it_follows_the_size_and_the_pixel_ratio(browser, serve, save, noise):
    canvas = browser.open(serve(save("noise", noise), *NO_PANEL).url)
    browser.set_screen(900, 500)
    eventually(lambda: canvas.pixels().shape[:2] == (500, 900))
    browser.set_screen(640, 360, ratio=2)
    eventually(lambda: canvas.pixels().shape[:2] == (720, 1280))
    rests_at(canvas, noise, np.s_[:600])


def test_keys_work_and_alt_stands_in_for_ctrl(browser, serve, save):
    canvas = browser.open(serve(save("red", plain(RED)), save("green", plain(GREEN)), save("blue", plain(BLUE))).url)
    eventually(lambda: canvas.shows(RED))
    for keys, colour in ((("3",), BLUE), ((Keys.UP,), GREEN), (("e", "e"), (20, 200, 40)), (("r",), GREEN)):
        canvas.press(*keys)
        eventually(lambda colour=colour: canvas.shows(colour))
    canvas.press(Keys.ALT, "w")
    eventually(lambda: not browser.title.startswith("green"))


def test_a_drag_pans_and_the_wheel_zooms_at_the_cursor(square):
    square.drag(650, 350, -200, 50)
    eventually(lambda: square.is_exact() and bounds_of(square, RED) == (400, 350, 500, 450))
    square.scroll(400, 350, -480)
    eventually(lambda: square.is_exact() and bounds_of(square, RED) == (400, 350, 600, 550))


def test_a_pinch_zooms(square):
    # A browser gives a pinch to twice the size as a wheel with Ctrl, of -100 ln 2 in all.
    wheel = {"type": "mouseWheel", "x": 600, "y": 300, "deltaX": 0, "deltaY": -100 * np.log(2) / 4, "modifiers": 2}
    for _ in range(4):
        square.browser.execute_cdp_cmd("Input.dispatchMouseEvent", wheel)
    eventually(lambda: square.is_exact() and bounds_of(square, RED) == (600, 300, 800, 500))


def test_pan_and_zoom_move_the_last_picture_before_the_viewer_answers(square):
    os.kill(square.server.process.pid, signal.SIGSTOP)
    square.drag(650, 350, -200, 50)
    square.scroll(400, 350, -480)
    eventually(lambda: bounds_of(square, RED) == (400, 350, 600, 550))
    assert not square.is_exact()
    os.kill(square.server.process.pid, signal.SIGCONT)
    eventually(lambda: square.is_exact() and bounds_of(square, RED) == (400, 350, 600, 550))


def test_a_zoom_in_a_lower_pane_is_predicted_as_the_viewer_then_draws_it(browser, serve, save):
    pixels = np.zeros((72, 256, 3))
    pixels[30:40, 120:130] = RED
    server = serve(save("upper", np.zeros_like(pixels)), save("lower", pixels), "--panes", "1x2", *NO_PANEL)
    canvas = browser.open(server.url)
    eventually(lambda: canvas.is_exact() and bounds_of(canvas, RED))
    left, top, right, _ = before = bounds_of(canvas, RED)
    os.kill(server.process.pid, signal.SIGSTOP)
    canvas.scroll(int(left), int(top), -480)
    eventually(lambda: bounds_of(canvas, RED) != before)
    predicted = bounds_of(canvas, RED)
    os.kill(server.process.pid, signal.SIGCONT)
    eventually(canvas.is_exact)
    assert predicted[:3] == pytest.approx((left, top, 2 * right - left), abs=2)
    assert bounds_of(canvas, RED) == pytest.approx(predicted, abs=2)


EXPOSURE = (195, 370)  # The slider, with one small colour image open.


def test_a_slider_can_be_dragged_and_typed_into(browser, serve, save):
    canvas = browser.open(serve(save("green", plain(GREEN))).url)
    eventually(lambda: canvas.is_exact() and canvas.shows(GREEN))
    canvas.drag(*EXPOSURE, 30, 0)
    eventually(lambda: canvas.pixels()[360, 800, 1] > 105)
    canvas.at(*EXPOSURE).double_click().perform()
    canvas.press("-1", Keys.ENTER)
    eventually(lambda: canvas.shows((5, 50, 10)))


def test_the_probe_tells_apart_values_that_have_one_colour(browser, serve, tmp_path):
    def probes(array):
        np.save(tmp_path / "array", array)
        canvas = browser.open(serve(tmp_path / "array.npy", "--range", "0,1", *NO_PANEL).url)
        eventually(lambda: canvas.is_exact() and canvas.shows((64, 64, 64)))
        seen = [canvas.pixels()]
        for x in (100, 101):
            canvas.at(x, 200).perform()
            eventually(lambda: not np.array_equal(canvas.pixels()[660:, :400], seen[-1][660:, :400]))
            seen.append(canvas.pixels())
        canvas.at(1279, 0).perform()
        return [pixels[:, :400] for pixels in seen[1:]]

    array = np.full((720, 1280), 0.25, np.float32)
    before = probes(array)
    array[200, 101] = np.nextafter(array[0, 0], np.float32(1))
    after = probes(array)
    assert np.array_equal(before[0], after[0]) and not np.array_equal(before[1], after[1])


def test_ctrl_s_downloads_the_view_and_writes_nothing_on_the_server(browser, serve, save, noise, tmp_path):
    canvas = browser.open(serve(save("noise", noise), *NO_PANEL, cwd=tmp_path).url)
    rests_at(canvas, noise)
    canvas.press(Keys.CONTROL, "s")
    eventually((browser.downloads / "noise-view.png").exists)
    assert np.array_equal(np.asarray(PIL.Image.open(browser.downloads / "noise-view.png"))[..., :3], noise)
    assert os.listdir(tmp_path) == ["noise.png"]


@pytest.mark.parametrize("library", ["numpy", "torch-gpu"], indirect=True)
def test_a_live_frame_has_its_layers_and_downloads_as_an_array_and_a_figure(browser, serve, library):
    canvas = browser.open(serve(*NO_PANEL).url)
    script = """
        values = library.array(np.arange(9 * 16, dtype=np.int16).reshape(9, 16))
        cuscope.show(values, library.name, boxes=library.array([[2.0, 1, 9, 5]]), style={"boxes.color": "red"})
        cuscope.flush(60)
    """
    run(script, library)
    eventually(lambda: canvas.is_exact() and (canvas.pixels() == (255, 0, 0)).all(axis=-1).any())
    assert tuple(bounds_of(canvas, (255, 0, 0)))[:2] == (2 * 80 - 1, 80 - 1)
    canvas.press(Keys.ALT, Keys.SHIFT, "e")
    eventually((array := browser.downloads / f"{library.name}.npy").exists)
    assert np.load(array).dtype == np.int16 and np.array_equal(np.load(array), np.arange(9 * 16).reshape(9, 16))
    canvas.press(Keys.CONTROL, "e")
    eventually((figure := browser.downloads / f"{library.name}-figure.png").exists)
    assert PIL.Image.open(figure).width > 1280


@pytest.mark.parametrize("library", ["numpy", "torch-gpu"], indirect=True)
def test_a_live_source_updates(browser, library):
    script = "for line in sys.stdin: cuscope.show(library.array(np.full((8, 8, 3), eval(line), np.uint8)), 'colour')"
    program = start(script, library)
    print(RED, file=program.stdin, flush=True)
    canvas = browser.open(served.url_in(program.stderr.readline()))
    for colour in (RED, GREEN, BLUE):
        print(colour, file=program.stdin, flush=True)
        eventually(lambda colour=colour: canvas.shows(colour))
    program.communicate()


def test_no_token_and_a_wrong_token_get_no_viewer(browser, serve, save):
    server = serve(save("red", plain(RED)))
    for url in (server.url.partition("?")[0], server.url + "0"):
        browser.get(url)
        assert "token is missing or wrong" in browser.page_source and not browser.find_elements("tag name", "canvas")
    browser.get_log("browser")


def test_it_reconnects_through_a_tunnel_and_under_a_path_prefix(browser, serve):
    server = serve("--listen")
    tunnel = served.Tunnel(server.port)
    run(f"cuscope.show(np.full((8, 8, 3), {RED}, np.uint8), 'colour')")
    canvas = browser.open(f"http://localhost:{tunnel.port}/user/me/proxy/{server.port}/?token={server.token}")
    eventually(lambda: canvas.shows(RED))
    tunnel.cut()
    run(f"cuscope.show(np.full((8, 8, 3), {GREEN}, np.uint8), 'colour')")
    eventually(lambda: canvas.shows(GREEN))
    browser.get_log("browser")


def test_a_page_of_another_origin_cannot_connect_even_with_the_token(browser, serve, save):
    server = serve(save("red", plain(RED)))
    script = """const [url, done] = arguments, socket = new WebSocket(url.replace("http", "ws"));
                socket.onopen = () => done(true); socket.onclose = () => done(false);"""
    with contextlib.closing(served.BlankSite()) as site:
        browser.get(site.url)
        assert browser.execute_async_script(script, server.url) is False
    assert any("403" in entry["message"] for entry in browser.get_log("browser"))
    browser.open(server.url)
    assert browser.execute_async_script(script, server.url) is True


def test_two_browsers_see_the_same(browser, serve, save):
    server = serve(save("red", plain(RED)), save("green", plain(GREEN)))
    other = served.Client(server.url)
    canvas = browser.open(server.url)
    eventually(lambda: canvas.shows(RED))
    other.input(type="key", chord="2")
    eventually(lambda: canvas.shows(GREEN))
    canvas.press("1")
    other.until_title("red.png")
