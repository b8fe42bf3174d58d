"""A served viewer, and a stand-in for its page that speaks the same messages."""

import contextlib
import http.server
import io
import json
import re
import socket
import subprocess
import threading
from urllib.parse import urlsplit

import PIL.Image
import websockets.sync.client
from processes import VIEWER


class Served:
    """`cuscope --serve`."""

    def __init__(self, *arguments, **options):
        command = [VIEWER, "--serve", *map(str, arguments)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
        self.directions = self.process.stderr.readline()
        self.url = url_in(self.directions)
        self.port = urlsplit(self.url).port
        self.token = self.url.partition("token=")[2]

    def close(self):
        """Gives the rest of what it wrote to standard error."""
        self.process.kill()
        self.process.wait()
        return self.process.stderr.read()


def url_in(text):
    found = re.search(r"http://\S+", text)
    assert found, text
    return found[0]


class Client:
    def __init__(self, url, size=(640, 480), **options):
        self._stack = contextlib.ExitStack()
        connection = websockets.sync.client.connect("ws" + url[4:], max_size=None, proxy=None, **options)
        self.socket = self._stack.enter_context(connection)
        self.inputs = 0
        self.receive()
        self.send(type="resize", width=size[0], height=size[1], scale=1)

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def input(self, **message):
        self.inputs += 1
        self.send(number=self.inputs, **message)

    def receive(self, seconds=30):
        """The next frame's header, in which each patch has its `image`."""
        data = self.socket.recv(seconds)
        start = 4 + int.from_bytes(data[:4], "little")
        header = json.loads(data[4:start])
        for patch in header["patches"]:
            patch["image"] = PIL.Image.open(io.BytesIO(data[start:][slice(*patch["bytes"])]))
        self.send(type="drawn", serial=header["serial"])
        return header

    def until(self, holds):
        while not holds(header := self.receive()):
            pass
        return header

    def until_title(self, name):
        return self.until(lambda header: header["screen"]["title"] == f"{name} - cuscope")

    def until_silent(self):
        """The frames that come before a second with none."""
        frames = []
        with contextlib.suppress(TimeoutError):
            while len(frames) < 1000:
                frames.append(self.receive(1))
        return frames

    def close(self):
        self._stack.close()


class Tunnel:
    """Passes TCP connections on to a port, as `ssh -L` does."""

    def __init__(self, port):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.ends = []
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def _accept(self, port):
        with contextlib.suppress(OSError):
            while True:
                near, far = self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                self.ends += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        for end in list(self.ends):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class BlankSite:
    """A page of another origin."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    def __init__(self):
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), self.Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/"
        self.close = self.server.shutdown
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
