"""Views in a notebook: run with no browser, and in a real JupyterLab."""

import base64
import io
import json
import os
import re
import secrets
import subprocess
import sys
import textwrap

import cuscope
import numpy as np
import PIL.Image
import pytest
from processes import eventually, viewers

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
Keys = pytest.importorskip("selenium.webdriver").Keys
pytest.importorskip("anywidget")

RED, GREEN, BLUE = (200, 10, 20), (10, 100, 20), (10, 20, 200)
HEAD = f"""
    import cuscope, numpy as np, time
    red, green, blue = (np.full((72, 128, 3), colour, np.uint8) for colour in {(RED, GREEN, BLUE)})
"""


def notebook_of(*cells):
    made = [nbformat.v4.new_code_cell(textwrap.dedent(cell)) for cell in (HEAD, *cells)]
    return nbformat.v4.new_notebook(cells=made, metadata={"kernelspec": {"name": "python3", "display_name": "Python"}})


def execute(*cells):
    return nbclient.execute(notebook_of(*cells), timeout=120).cells[1:]


def picture_in(text):
    return np.asarray(PIL.Image.open(io.BytesIO(base64.b64decode(text))))[..., :3]


def stills_of(cell):
    """The colour that fills each still picture."""
    pictures = [picture_in(out["data"]["image/png"]) for out in cell["outputs"] if "image/png" in out.get("data", {})]
    return [tuple(picture[len(picture) // 2, -200]) for picture in pictures]


def printed_by(cell):
    return "".join(output.get("text", "") for output in cell["outputs"])


def test_a_notebook_that_runs_with_no_browser_keeps_each_view_as_it_was_last():
    cells = execute("cuscope.view(red)", "v = cuscope.view(green); v", "v.show(blue)")
    assert [stills_of(cell) for cell in cells] == [[RED], [BLUE], []]
    eventually(lambda: not viewers())


def test_the_first_show_puts_the_viewer_in_its_cell():
    cells = execute("cuscope.show(red, 'a')", "cuscope.show(green, 'a'); print(cuscope.flush(), cuscope.url())")
    assert [stills_of(cell) for cell in cells] == [[GREEN], []]
    assert [printed_by(cell) for cell in cells] == ["", "True None\n"]


def test_show_prefers_a_viewer_that_listens(listen):
    viewer = listen()
    assert execute("cuscope.show(red, 'a'); cuscope.flush();")[0].outputs == []
    viewer.wait_for(name="a")
    assert viewer.close() == ""


def test_the_oldest_of_too_many_views_closes_and_says_so():
    cells = execute("views = [cuscope.view(red) for _ in range(33)]", "views[1].show(blue)", "views[0].show(blue)")
    assert printed_by(cells[1]) == "" and "has been closed" in printed_by(cells[2])


def test_views_can_be_opened_and_closed_without_end():
    cells = execute("for _ in range(70): cuscope.view(red).close()", "cuscope.view(green)")
    assert stills_of(cells[1]) == [GREEN]


def test_the_kernel_goes_on_when_the_viewer_is_killed():
    kill = """
        import psutil
        [viewer] = psutil.Process().children()
        viewer.kill()
        while viewer.is_running(): time.sleep(0.1)
        v.show(blue)
    """
    cells = execute("v = cuscope.view(red); v", kill, "cuscope.view(green)")
    assert [stills_of(cell) for cell in cells] == [[RED], [], [GREEN]]


def test_bad_arguments_raise_and_a_disabled_view_is_empty(monkeypatch):
    with pytest.raises(nbclient.exceptions.CellExecutionError, match="colormap"):
        execute("cuscope.view(red, colormap='none')")
    with pytest.raises(RuntimeError, match="notebook"):
        cuscope.view(np.ones((2, 2)))
    monkeypatch.setenv("CUSCOPE_DISABLE", "1")
    assert execute("v = cuscope.view(red); v.show(blue); cuscope.show(red); v")[0].outputs == []


@pytest.mark.parametrize(
    ("shape", "shown"), [((7, 7), (322, 322)), ((20, 50257), (960, 48)), ((480, 640), (640, 480)), ((2, 4), (320, 160))]
)
def test_an_inline_snapshot_has_a_readable_size_and_its_own_pixels(shape, shown):
    snapshot = cuscope.snapshot(np.arange(np.prod(shape), dtype=np.float32).reshape(shape), axes="hw")
    text, width, height = re.search(r'base64,(.*?)" width="(\d+)" height="(\d+)"', snapshot._repr_html_()).groups()
    assert (int(width), int(height)) == shown
    assert np.array_equal(picture_in(text), np.asarray(snapshot)[..., :3]) and snapshot.size == shape[::-1]


def test_an_inline_snapshot_tells_the_ends_of_a_narrow_range_apart():
    html = cuscope.snapshot(np.array([[1000, 1000.01]] * 2))._repr_html_()
    assert "values from 1000 to 1000.01" in html
    assert "> 1000.01</div>" in html


def test_an_inline_snapshot_has_a_colour_bar_and_a_caption():
    html = cuscope.snapshot(np.array([[-3, 5, np.nan]] * 2, np.float32), range=(-10, 10))._repr_html_()
    assert "(2, 3) f32, values from -3 to 5, 2 NaN" in html
    bar = re.search(r'<div>-10 <img src="data:image/png;base64,(.*?)".*> 10</div>', html)[1]
    assert picture_in(bar)[0, :, 0].tolist() == list(range(256))


class Lab:
    """JupyterLab, with one notebook open."""

    def __init__(self, browser, folder):
        self.browser = browser
        self.path = folder / "test.ipynb"
        self.token = secrets.token_hex()
        places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser --LabApp.news_url=None"
        flags += " --LabApp.extension_manager=readonly --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
        self.process = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *flags.split(), "--ServerApp.base_url=/user/me/"],
            cwd=folder,
            env=os.environ | {"JUPYTER_TOKEN": self.token} | dict.fromkeys(places, str(folder / "jupyter")),
        )
        server = eventually(lambda: [path.read_text() for path in folder.glob("jupyter/jpserver-*.json")], 60)[0]
        self.url = json.loads(server)["url"]

    def open(self, *cells):
        nbformat.write(notebook_of(*cells), self.path)
        self.browser.set_screen(1280, 1800)
        self.browser.get(f"{self.url}doc/tree/test.ipynb?token={self.token}")
        kernel = "return window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        eventually(lambda: self.browser.execute_script(kernel) == "idle", 90)
        self.run(0)

    def run(self, cell):
        self.browser.execute_script(f"jupyterapp.shell.currentWidget.content.activeCellIndex = {cell}")
        self.command("notebook:run-cell")

    def command(self, name):
        self.browser.execute_script("jupyterapp.commands.execute(arguments[0])", name)

    def canvases(self, count):
        return eventually(lambda: found if len(found := self.browser.canvases()) == count else None)

    def saved_stills(self):
        self.command("docmanager:save")
        try:
            return [stills_of(cell) for cell in json.loads(self.path.read_text())["cells"][1:]]
        except json.JSONDecodeError:
            return None

    def close(self):
        self.browser.get("about:blank")
        self.process.terminate()
        self.process.wait()


@pytest.fixture
def lab(browser, tmp_path):
    pytest.importorskip("jupyterlab")
    started = Lab(browser, tmp_path)
    yield started
    started.close()
    browser.get_log("browser")


def test_views_work_in_jupyterlab(lab):
    lab.open("v = cuscope.view(red); v", "cuscope.view(green)", "v.show(blue)")
    lab.run(1)
    lab.run(2)
    first, second = lab.canvases(2)
    eventually(lambda: first.shows(RED) and second.shows(GREEN))

    # In the notebook, "a" would add a cell.
    second.at(600, 200).click().send_keys("adee").perform()
    eventually(lambda: second.is_exact() and second.shows((20, 200, 40)))
    lab.run(3)
    eventually(lambda: first.shows(BLUE))
    eventually(lambda: lab.saved_stills() == [[BLUE], [(20, 200, 40)], []])
    stills = lab.browser.find_elements("css selector", "img[alt='A view of cuscope']")
    assert [still.is_displayed() for still in stills] == [False, False]

    lab.browser.refresh()
    first, second = lab.canvases(2)
    eventually(lambda: first.shows(BLUE) and second.shows((20, 200, 40)))


def test_a_view_that_is_on_the_page_twice_goes_on_when_one_copy_is_removed(lab):
    lab.open("v = cuscope.view(red); v", "v", "v.show(blue)")
    lab.run(1)
    lab.run(2)
    first, _ = lab.canvases(2)
    lab.command("notebook:clear-cell-output")
    lab.canvases(1)
    lab.run(3)
    eventually(lambda: first.shows(BLUE))


def test_a_loop_is_watched_while_its_cell_runs(lab):
    loop = """
        import os
        while not os.path.exists("stop"):
            cuscope.show(green if os.path.exists("green") else red, "image")
            time.sleep(0.02)
        cuscope.show(blue, "image")
    """
    lab.open(loop)
    lab.run(1)
    [canvas] = lab.canvases(1)
    for colour, name in ((RED, "green"), (GREEN, "stop")):
        eventually(lambda colour=colour: (abs(canvas.pixels()[260, -200] - np.array(colour)) < 5).all())
        lab.path.with_name(name).touch()
    eventually(lambda: canvas.is_exact() and canvas.shows(BLUE))

    lab.run(1)
    eventually(lambda: [again for again in lab.browser.canvases() if again.element != canvas.element])
    eventually(lambda: lab.canvases(1)[0].shows(BLUE))


def test_a_view_that_was_out_of_sight_when_a_loop_began_follows_it(lab):
    loop = """
        open("begun", "w").close()
        for _ in range(3000):
            v.show(green)
            time.sleep(0.02)
    """
    lab.open("v = cuscope.view(red); v", loop)
    lab.run(1)
    [canvas] = lab.canvases(1)
    eventually(lambda: canvas.shows(RED))
    move = """const [canvas, left, done] = arguments;
              canvas.parentNode.style.left = left;
              setTimeout(done, 1000);"""
    lab.browser.execute_async_script(move, canvas.element, "-9000px")
    lab.run(2)
    eventually(lab.path.with_name("begun").exists)
    lab.browser.execute_async_script(move, canvas.element, "0")
    eventually(lambda: (abs(canvas.pixels()[260, -200] - np.array(GREEN)) < 5).all())
