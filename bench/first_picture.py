"""Times a new user's way from nothing to a picture: a new environment, pip install, one show, and a browser.

usage: first_picture.py ROOT WHEEL [PYTHON]

ROOT is a minimal system that has Python. The user is `nobody`, and the browser runs outside. This needs root's rights.
"""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from selenium import webdriver

SHOW = "import cuscope; cuscope.show([[[1.0, 0.0, 0.0]] * 160] * 90, 'first'); cuscope.flush()"
MIDDLE_PIXEL = """
    const canvas = document.querySelector("canvas[data-exact]");
    return canvas && [...canvas.getContext("2d").getImageData(canvas.width * 0.7, canvas.height / 2, 1, 1).data];
"""


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "no-proxy-server", "window-size=1280,720"):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def main(root: str, wheel: str, python: str = "python3") -> None:
    home = Path(root, "tmp/user")
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    home.chmod(0o777)
    shutil.copy(wheel, home)
    steps = f'cd && {python} -m venv v && v/bin/pip install -q --no-index *.whl && v/bin/python -c "{SHOW}" && exec cat'
    # All that the user starts ends with these namespaces, which last until standard input closes.
    command = ["unshare", "--pid", "--fork", "--mount-proc", f"--root={root}", "--setuid=65534", "--setgid=65534"]

    start = time.monotonic()
    environment = {"HOME": "/tmp/user", "PATH": "/usr/bin:/bin"}
    with subprocess.Popen(
        [*command, "sh", "-c", steps], env=environment, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as user:
        assert user.stderr is not None
        if (url := re.search(r"http://\S+", said := user.stderr.readline())) is None:
            sys.exit(said + user.communicate()[1])
        shown = time.monotonic()
        with start_browser() as browser:
            browser.get(url[0])
            while browser.execute_script(MIDDLE_PIXEL) != [255, 0, 0, 255]:
                if time.monotonic() > shown + 60:
                    sys.exit("the browser has not shown the array")
                time.sleep(0.05)
            seen = time.monotonic()
    print(f"The address came after {shown - start:.1f} s, and the picture after {seen - start:.1f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
