"""A simulated network between two sockets of this machine."""

import contextlib
import queue
import socket
import threading
import time

BITS_A_SECOND = 20e6
ROUND_TRIP = 0.05

Address = str | tuple[str, int]


def socket_for(address: Address) -> socket.socket:
    if isinstance(address, str):
        return socket.socket(socket.AF_UNIX)
    made = socket.socket()
    made.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return made


def carry(source: socket.socket, sink: socket.socket) -> None:
    """One direction. Bytes leave one after another at the link's rate, and each arrives half a round trip later."""
    on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def deliver() -> None:
        with contextlib.suppress(OSError):
            for arrival, data in iter(on_the_way.get, None):
                time.sleep(max(arrival - time.monotonic(), 0))
                if not data:
                    return sink.shutdown(socket.SHUT_WR)
                sink.sendall(data)

    threading.Thread(target=deliver, daemon=True).start()
    free = 0.0
    with contextlib.suppress(OSError):
        while data := source.recv(1 << 14):
            free = max(free, time.monotonic()) + 8 * len(data) / BITS_A_SECOND
            on_the_way.put((free + ROUND_TRIP / 2, data))
    on_the_way.put((free + ROUND_TRIP / 2, b""))


def slow_link(near: Address, far: Address) -> Address:
    """Listens at `near`, and gives the address that it got."""
    listener = socket_for(near)
    listener.bind(near)
    listener.listen()

    def accept() -> None:
        while True:
            ends = (listener.accept()[0], socket_for(far))
            ends[1].connect(far)
            for direction in (ends, ends[::-1]):
                threading.Thread(target=carry, args=direction, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    address: Address = listener.getsockname()
    return address
