"""Version 1 of the live protocol, spoken by hand. Released programs will always send this."""

import contextlib
import ctypes
import fcntl
import mmap
import os
import socket
import struct

import pytest
from processes import eventually

MFD_ALLOW_SEALING, F_ADD_SEALS, F_SEAL_SHRINK = 2, 1033, 2  # Not every build of Python has these.
HELLO = b"cuscope\n" + struct.pack("<I", 1)
FRAME = struct.pack("<IIQq16x", 2, 0, 0, 0)
TYPES = ["bool", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"]


def part(code, lengths, strides):
    """The axes are x, y, z, channel and item."""
    return struct.pack("<qq5q5q", code, 0, *lengths, *strides)


def header(size, samples, kind=0, spacing=(1, 1, 1), depth_scale=0, intrinsics=(0, 0, 0, 0)):
    display = struct.pack("<3if4f2d3d", kind, 0, -1, depth_scale, *intrinsics, 0, 0, *spacing)
    return struct.pack("<q96s192x72s256s96x", size, samples, display, b"by hand")


SQUARE = part(1, (2, 2, 1, 1, 1), (1, 2, 0, 0, 0))


@contextlib.contextmanager
def shared_memory(size):
    descriptor = ctypes.CDLL(None).memfd_create(b"test", MFD_ALLOW_SEALING)
    os.ftruncate(descriptor, size)
    fcntl.fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK)
    with mmap.mmap(descriptor, size) as memory:
        yield descriptor, memory
    os.close(descriptor)


def test_each_type_and_kind_keeps_its_number(listen, socket_path):
    viewer = listen()
    with socket.socket(socket.AF_UNIX) as program:
        program.connect(socket_path)
        program.sendall(HELLO)
        for code, name in enumerate(TYPES):
            program.sendall(FRAME + header(8, part(code, [1] * 5, [0] * 5)) + bytes(8))
            viewer.wait_for(type=name, kind="image")
        samples = bytes([1, 2, 3, 4])
        program.sendall(FRAME + header(4, part(1, (2, 1, 2, 1, 1), (1, 0, 2, 0, 0)), 1, (2, 3, 4)) + samples)
        viewer.wait_for(kind="volume", size=[2, 1, 2], spacing=[2, 3, 4])
        program.sendall(FRAME + header(4, part(1, (1, 1, 1, 4, 1), (0, 0, 0, 1, 0)), 2) + samples)
        viewer.wait_for(kind="points", mean=[1, 2, 3, 4])
        program.sendall(FRAME + header(4, SQUARE, depth_scale=2, intrinsics=(1, 4, 0, 0)) + samples)
        viewer.wait_for(kind="points", max=[8, 2, 8])


def test_a_frame_is_taken_from_a_slot_of_the_table(listen, socket_path):
    viewer = listen()
    with (
        shared_memory(256 * 776) as (table_descriptor, table),
        shared_memory(4096) as (block_descriptor, block),
        socket.socket(socket.AF_UNIX) as program,
    ):
        slot, frame, block_number = 3, 7, 5
        block[:4] = bytes([1, 2, 3, 4])
        fields = (frame, frame, 0, 0, 0, block_number, 99, frame, header(4, SQUARE))
        struct.pack_into("<QII5Q720s", table, 776 * slot, *fields)
        program.connect(socket_path)
        socket.send_fds(program, [HELLO], [table_descriptor])
        socket.send_fds(program, [struct.pack("<IIQq16x", 1, slot, block_number, 4096)], [block_descriptor])
        viewer.wait_for(name="by hand", mean=[2.5])
        eventually(lambda: struct.unpack_from("<Q", table, 776 * slot + 16) == (frame,))


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", "protocol"),
        (b"cuscope\n" + struct.pack("<I", 99), "version 99"),
        (HELLO + b"\xff" * 40, "no known kind"),
        (HELLO + FRAME + header(-4, SQUARE), "negative"),
        (HELLO + FRAME + header(4, part(1, (2, 2, 1, 1, 1), (1, 3, 0, 0, 0))) + bytes(4), "outside"),
    ],
    ids=["other-protocol", "other-version", "unknown-message", "size", "stride"],
)
def test_a_bad_message_drops_that_program_alone(listen, socket_path, message, words):
    viewer = listen()
    with socket.socket(socket.AF_UNIX) as good, socket.socket(socket.AF_UNIX) as bad:
        good.connect(socket_path)
        good.sendall(HELLO)
        bad.connect(socket_path)
        bad.sendall(message)
        bad.settimeout(30)
        heard = b""
        while words.encode() not in heard:
            heard += bad.recv(4096) or pytest.fail(f"it was told {heard!r}")
        good.sendall(FRAME + header(4, SQUARE) + bytes([1, 2, 3, 4]))
        viewer.wait_for(name="by hand", mean=[2.5])
    assert words in viewer.close()
