"""These tests need the installed package. CUSCOPE_REQUIRE_GPU=1 makes a missing library or GPU a failure."""

import contextlib
import os
import signal
import tempfile

import pytest
from libraries import LIBRARIES
from processes import Listener, viewers


@pytest.fixture(autouse=True)
def socket_path(monkeypatch):
    """Each test has a socket of its own, and no display unless it asks for one."""
    with tempfile.TemporaryDirectory(prefix="cuscope") as folder:
        monkeypatch.setenv("CUSCOPE_SOCKET", path := os.path.join(folder, "socket"))
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "CUSCOPE_DISABLE"):
            monkeypatch.delenv(name, raising=False)
        yield path
        for viewer in viewers():
            with contextlib.suppress(ProcessLookupError):
                os.kill(viewer, signal.SIGKILL)


@pytest.fixture
def listen(socket_path):
    """Starts viewers with no window, which report each frame."""
    started = []
    yield lambda *flags: started.append(Listener(*flags)) or started[-1]
    for listener in started:
        listener.close()


@pytest.fixture
def serve(socket_path):
    """Starts served viewers."""
    served = pytest.importorskip("served")
    started = []
    yield lambda *arguments, **options: started.append(served.Served(*arguments, **options)) or started[-1]
    for server in started:
        server.close()


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    module = pytest.importorskip("chromium")
    if not module.IS_INSTALLED:
        pytest.skip("there is no Chromium")
    with module.Chromium(tmp_path_factory.mktemp("downloads")) as started:
        yield started


@pytest.fixture
def browser(chromium):
    chromium.set_screen(1280, 720)
    yield chromium
    chromium.get("about:blank")


@pytest.fixture(params=LIBRARIES)
def library(request):
    try:
        return LIBRARIES[request.param]()
    except (ImportError, LookupError) as missing:
        if os.environ.get("CUSCOPE_REQUIRE_GPU") == "1":
            raise
        pytest.skip(str(missing))


def pytest_configure():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.environ["CUSCOPE_TEST_DISPLAY"] = os.environ.get("DISPLAY", "")
