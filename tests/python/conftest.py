"""These tests need the installed package. CUSCOPE_REQUIRE_GPU=1 makes a missing library or GPU a failure."""

import os
import tempfile

import pytest
from libraries import LIBRARIES
from processes import Listener


@pytest.fixture(autouse=True)
def socket_path(monkeypatch):
    """Each test has a socket of its own, and no display unless it asks for one."""
    with tempfile.TemporaryDirectory(prefix="cuscope") as folder:
        monkeypatch.setenv("CUSCOPE_SOCKET", path := os.path.join(folder, "socket"))
        for name in ("DISPLAY", "WAYLAND_DISPLAY", "CUSCOPE_DISABLE"):
            monkeypatch.delenv(name, raising=False)
        yield path


@pytest.fixture
def listen(socket_path):
    """Starts viewers with no window, which report each frame."""
    started = []
    yield lambda *flags: started.append(Listener(*flags)) or started[-1]
    for listener in started:
        listener.close()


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
