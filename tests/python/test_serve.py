"""The served viewer, through a stand-in for its page: who may connect, the limits, and how a program starts one."""

import http.client
import os
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest
from processes import VIEWER, eventually, finish, run, start, viewers

served = pytest.importorskip("served")
errors = pytest.importorskip("websockets.exceptions")
Client = served.Client


@pytest.fixture
def noise(tmp_path):
    np.save(tmp_path / "noise", np.random.default_rng(1).integers(0, 256, (480, 640, 3), np.uint8))
    return tmp_path / "noise.npy"


def get(server, target, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(method, target, headers={name.replace("_", "-"): value for name, value in headers.items()})
    response = connection.getresponse()
    return response.status, response.read().decode()


def is_dropped(client):
    with pytest.raises(errors.ConnectionClosed):
        client.until(lambda header: False)
    return True


def test_it_prints_its_address_and_the_tunnel_to_it(serve, noise):
    server = serve(noise)
    assert server.url == f"http://127.0.0.1:{server.port}/?token={server.token}" and len(server.token) == 32
    assert f"-L {server.port}:127.0.0.1:{server.port} " in server.directions
    assert serve(noise).token != server.token
    assert server.close() == ""


def test_it_needs_no_library_of_gl_or_x(serve, noise):
    server = serve(noise)
    Client(server.url).until_title("noise.npy")
    # A wheel brings its own GLFW, which itself loads GL and X only for a window.
    maps = Path(f"/proc/{server.process.pid}/maps").read_text()
    loaded = "".join(line for line in maps.splitlines() if "cuscope.libs" not in line)
    assert "libc.so" in loaded
    assert not [name for name in ("libGL", "libEGL", "libOpenGL", "libX11", "libglfw") if name in loaded]


def test_another_host_than_loopback_is_warned_of(serve, noise):
    assert "not encrypted" in serve(noise, "--host", "0.0.0.0").process.stderr.readline()


def test_a_port_that_is_taken_is_an_error(serve, noise):
    port = str(serve(noise).port)
    second = subprocess.run([VIEWER, "--serve", noise, "--port", port], capture_output=True, text=True)
    assert second.returncode == 3 and port in second.stderr


def test_every_request_needs_the_token(serve, noise):
    server = serve(noise)
    assert get(server, f"/?token={server.token}")[0] == 200
    for query in ("", "?token=", f"?token={server.token[:-1]}", f"?token={server.token}0", f"?token={'0' * 32}"):
        status, text = get(server, "/" + query)
        assert status == 403 and "token" in text and "script" not in text
        with pytest.raises(errors.InvalidStatus, match="403"):
            Client(f"http://127.0.0.1:{server.port}/{query}")


def test_a_foreign_origin_or_host_is_refused(serve, noise):
    server = serve(noise)
    Client(server.url, origin=f"http://127.0.0.1:{server.port}").until_title("noise.npy")
    for origin in ("http://other.invalid", "http://127.0.0.1:1", "null"):
        with pytest.raises(errors.InvalidStatus, match="403"):
            Client(server.url, origin=origin)
    assert get(server, f"/?token={server.token}", Host="other.invalid")[0] == 403
    assert get(server, f"/?token={server.token}", Host="localhost:8080")[0] == 200


def test_every_path_gives_the_page_and_no_file(serve, noise):
    server = serve(noise, cwd=noise.parent)
    page = get(server, f"/?token={server.token}")
    for path in ("/noise.npy", str(noise), "/user/me/proxy/8000/"):
        assert get(server, f"{path}?token={server.token}") == page
    assert get(server, f"/?token={server.token}", "PUT")[0] == 405
    assert "http://" not in page[1] and "https://" not in page[1]


@pytest.mark.parametrize(
    "message",
    [
        "not JSON",
        "[]",
        '{"type": "open", "path": "a.png", "number": 1}',
        '{"type": "resize", "width": 100000, "height": 1, "scale": 1}',
        '{"type": "motion", "x": "left", "y": 0, "number": 1}',
        '{"type": "typing", "number": 1, "text": "%s"}' % ("a" * 5000),
    ],
    ids=lambda message: message[:20],
)
def test_a_browser_that_sends_a_bad_message_is_dropped_alone(serve, noise, message):
    server = serve(noise)
    good, bad = Client(server.url), Client(server.url)
    bad.socket.send(message)
    assert is_dropped(bad) and "dropped a browser" in server.process.stderr.readline()
    good.input(type="key", chord="e")
    good.until(lambda header: header["input"] == 1)


def test_a_browser_that_sends_too_many_messages_is_dropped(serve, noise):
    server = serve(noise)
    client = Client(server.url)
    with pytest.raises(errors.ConnectionClosed):
        for _ in range(1_000_000):
            client.socket.send('{"type": "drawn", "serial": 0}')
    assert "too many messages" in server.process.stderr.readline()


def test_sixteen_browsers_are_taken_and_idle_connections_keep_none_out(serve, noise):
    server = serve(noise)
    idle = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(100)]
    clients = [Client(server.url, (64, 64)) for _ in range(16)]
    with pytest.raises(errors.InvalidStatus, match="503"):
        Client(server.url)
    clients.pop().close()
    eventually(lambda: get(server, f"/?token={server.token}")[0] == 200)
    idle[0].settimeout(5)  # Less than the time that a request gets.
    assert idle[0].recv(1) == b""


def test_a_stalled_browser_holds_up_no_other_and_gets_no_backlog(serve, noise):
    server = serve(noise)
    stalled, good = Client(server.url), Client(server.url)
    for number in range(1, 41):
        good.input(type="key", chord="e" if number % 2 else "shift+e")
        good.until(lambda header, number=number: header["input"] == number)
    moving = [frame for frame in stalled.until_silent() if any(p["image"].format == "JPEG" for p in frame["patches"])]
    assert 1 <= len(moving) <= 17


def test_a_picture_moves_as_jpeg_rests_without_loss_and_then_costs_nothing(serve, noise):
    client = Client(serve(noise, "--keys", "ctrl+b").url)
    client.until_title("noise.npy")
    client.until_silent()
    client.input(type="key", chord="e")
    frames = client.until_silent()
    formats = [patch["image"].format for frame in frames for patch in frame["patches"] if patch["layer"] == "picture"]
    assert formats[0] == "JPEG" and set(formats[1:]) == {"PNG"}
    assert not frames[0]["exact"] and frames[-1]["exact"]
    assert client.until_silent() == []


def test_a_name_stays_text(serve, noise):
    name = '<img src=x onerror="a"> %s {} \\ ü.npy'
    Client(serve(noise.rename(noise.with_name(name))).url).until_title(name)


SHOW = "[cuscope.show(np.ones((2, 2)), 'ones') for _ in range(3)]; print(cuscope.flush(60), cuscope.url())"


def test_with_no_display_the_first_show_starts_a_served_viewer():
    # `run` waits for the program's pipes to close, while the viewer lives on.
    out, said = run("print(cuscope.url()); " + SHOW)
    url = served.url_in(said[0])
    assert out.split() == ["None", "True", url] and len(said) == 1 and "ssh" in said[0]
    Client(url).until_title("ones")
    assert run(SHOW) == (f"True {url}", said)
    assert len(viewers()) == 1


def test_the_token_is_in_no_command_line_and_no_file_that_others_can_read(socket_path):
    token = run(SHOW)[0].partition("token=")[2].encode()
    for name in ("cmdline", "environ"):
        assert token not in Path(f"/proc/{viewers()[0]}/{name}").read_bytes()
    holders = [path for path in Path(socket_path).parent.iterdir() if path.is_file() and token in path.read_bytes()]
    assert [path.stat().st_mode & 0o077 for path in holders] == [0]


def test_a_log_that_others_can_read_gets_no_token(socket_path):
    os.chmod(folder := Path(socket_path).parent, 0o755)
    (log := folder / "job.out").touch(0o644)
    os.chmod(log, 0o644)
    url = run(f"os.dup2(os.open({str(log)!r}, os.O_WRONLY), 2); " + SHOW)[0].split()[1]
    assert "token=" not in log.read_text() and socket_path + ".url" in log.read_text()
    assert Path(socket_path + ".url").read_text() == url + "\n"


@pytest.mark.parametrize("has_file", [False, True])
def test_a_job_step_that_serves_writes_no_token_to_its_log(socket_path, noise, has_file):
    command = [VIEWER, "--serve", *[noise] * has_file]
    viewer = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env={**os.environ, "SLURM_JOB_ID": "1"})
    said = viewer.stderr.readline()
    [holder] = Path(socket_path).parent.glob("*.url")
    assert "token=" not in said and str(holder) in said and holder.stat().st_mode & 0o077 == 0
    Client(holder.read_text().strip()).close()
    viewer.terminate()
    viewer.wait()
    assert not holder.exists()


def test_an_empty_address_file_is_replaced(socket_path):
    Path(socket_path + ".url").touch()
    assert run(SHOW)[0].startswith("True http://")


def test_programs_that_start_at_once_share_one_served_viewer():
    programs = [start("input(); " + SHOW) for _ in range(4)]
    for program in programs:
        print(file=program.stdin, flush=True)
    assert len({finish(program)[0] for program in programs}) == 1 and len(viewers()) == 1


def test_a_viewer_that_was_killed_leaves_no_address():
    first = run(SHOW)[0]
    os.kill(viewers()[0], 9)
    eventually(lambda: not viewers())
    assert run("print(cuscope.url())")[0] == "None"
    assert run(SHOW)[0] != first
