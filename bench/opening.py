"""Measures the peak memory and the CPU time of `cuscope --info` on generated files of two sizes.

Needs GNU time, and: pip install imagecodecs 'laspy[lazrs]' numpy OpenEXR pillow tifffile
"""

import argparse
import bz2
import gzip
import resource
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import imagecodecs
import laspy
import numpy
import OpenEXR
import tifffile
from PIL import Image

WIDTH = 2048
SMALL_BYTES = 6 << 20
ROUNDS = 3

Array = Any
Writer = Callable[[Path, Array], object]


@dataclass(frozen=True)
class Case:
    """`write` gets an array of WIDTH x rows x `channels`, which takes as many bytes as the file decodes to."""

    name: str
    file: str
    dtype: str
    channels: int
    write: Writer
    flags: str = ""

    def samples(self, scale: int) -> Array:
        """A ramp with four bits of noise, which compresses about as a photograph does."""
        rows = SMALL_BYTES // (WIDTH * self.channels * numpy.dtype(self.dtype).itemsize) // 16 * 16 * scale
        noise = numpy.random.default_rng(1).integers(0, 16, (rows, WIDTH, self.channels), "u1")
        return (noise + numpy.linspace(0, 239, WIDTH).astype("u1")[:, None]).astype(self.dtype)


def joined(encode: Callable[[Array], bytes]) -> Writer:
    return lambda path, samples: path.write_bytes(encode(samples))


def pillow(mode: str, **options: Any) -> Writer:
    def write(path: Path, samples: Array) -> None:
        image = Image.fromarray(samples.squeeze())
        (image.getchannel(0) if mode == "L" else image).convert(mode).save(path, **options)

    return write


def tiff(**options: Any) -> Writer:
    return lambda path, samples: tifffile.imwrite(path, samples.squeeze(), **options)


def tiff_pages(path: Path, samples: Array) -> None:
    tifffile.imwrite(path, samples.reshape(-1, 128, 128), compression="zlib", compressionargs={"level": 1})


def tiff_tile(path: Path, samples: Array) -> None:
    tifffile.imwrite(path, samples, compression="lzw", tile=samples.shape[:2])


def tiff_no_data(path: Path, samples: Array) -> None:
    tifffile.imwrite(path, samples.squeeze().astype("i2"), rowsperstrip=16, extratags=[(42113, "s", 0, "7", False)])


def flo(samples: Array) -> bytes:
    return bytes(struct.pack("<4s2i", b"PIEH", WIDTH, len(samples)) + samples.tobytes())


def mrc(samples: Array) -> bytes:
    return bytes(struct.pack("<4i48x3i948x", 128, 128, samples.size // 128**2, 2, 1, 2, 3) + samples.tobytes())


def exr(tile: int = 0) -> Writer:
    def write(path: Path, samples: Array) -> None:
        header = {"compression": OpenEXR.PIZ_COMPRESSION}
        if tile:
            tiles = OpenEXR.TileDescription()
            tiles.xSize, tiles.ySize = min(tile, WIDTH), min(tile, len(samples))
            header |= {"type": OpenEXR.tiledimage, "tiles": tiles}
        OpenEXR.File(header, {"RGB": samples}).write(str(path))

    return write


def interlaced_png(samples: Array) -> bytes:
    passes = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
    rows = b"".join(b"\0" + row.tobytes() for x, y, dx, dy in passes for row in samples[y::dy, x::dx])
    header = struct.pack(">IIBBBBB", WIDTH, len(samples), 8, 2, 0, 0, 1)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)


def after(header: str, pack: Callable[[bytes], bytes] = bytes) -> Writer:
    """The header may name {width}, {rows}, {points}, and the {slices} of a volume of 128x128."""

    def encode(samples: Array) -> bytes:
        points = len(samples) * WIDTH
        text = header.format(width=WIDTH, rows=len(samples), points=points, slices=points // 128**2)
        return text.encode() + pack(samples.tobytes())

    return joined(encode)


def quick_gzip(data: bytes) -> bytes:
    return gzip.compress(data, 1)


def repeated_bzip2(data: bytes) -> bytes:
    """The first slice over and over, since bzip2 is slow to write."""
    return bz2.compress(data[: 2 * 128**2]) * (len(data) // (2 * 128**2))


def text_of(line: bytes, point_bytes: int) -> Callable[[bytes], bytes]:
    return lambda data: line * (len(data) // point_bytes)


def sized_lzf(data: bytes) -> bytes:
    """With as much again in fields that are not kept."""
    packed: bytes = imagecodecs.lzf_encode(data + data)
    return struct.pack("<II", len(packed), 2 * len(data)) + packed


def nifti(samples: Array, slope: float = 0) -> bytes:
    """With a slope, the file holds 16-bit integers that decode to the samples' floats."""
    header = bytearray(352)
    struct.pack_into("<i", header, 0, 348)
    struct.pack_into("<4h", header, 40, 3, 128, 128, samples.size // 128**2)
    struct.pack_into("<2h", header, 70, 4, 16)
    struct.pack_into("<2f", header, 108, 352, slope)
    struct.pack_into("4s", header, 344, b"n+1")
    return bytes(header + samples.astype("<i2").tobytes())


def element(tag: int, kind: bytes, value: bytes) -> bytes:
    value += b"\0" * (len(value) % 2)
    layout = "<HH2s2xI" if kind in (b"OB", b"SQ") else "<HH2sH"
    return struct.pack(layout, tag >> 16, tag & 0xFFFF, kind, len(value)) + value


def item(number: int, value: bytes) -> bytes:
    return struct.pack("<HHI", 0xFFFE, number, len(value)) + value


def dicom_file(frame: Array, syntax: str, pixels: bytes, height: int = 0) -> bytes:
    body = element(0x00200032, b"DS", b"0\\0\\%d" % height) + element(0x00200037, b"DS", b"1\\0\\0\\0\\1\\0")
    for tag, value in ((0x00280010, frame.shape[0]), (0x00280011, frame.shape[1]), (0x00280100, 16)):
        body += element(tag, b"US", struct.pack("<H", value))
    body += b"\xe0\x7f\x10\0OB\0\0"
    if syntax.startswith("1"):
        body += struct.pack("<I", len(pixels)) + pixels
    else:
        body += b"\xff" * 4 + item(0xE000, b"") + item(0xE000, pixels) + item(0xE0DD, b"")
    meta = element(0x00020010, b"UI", b"1.2.840.10008.1.2." + syntax.encode())
    return bytes(128) + b"DICM" + meta + (zlib.compress(body, 1, -15) if syntax == "1.99" else body)


def dicom(syntax: str, pack: Callable[[Array], bytes]) -> Writer:
    return joined(lambda samples: dicom_file(samples, syntax, pack(samples.squeeze())))


def dicom_runs(frame: Array) -> bytes:
    high, low = (imagecodecs.packbits_encode((frame >> shift).astype("u1")) for shift in (8, 0))
    return bytes(struct.pack("<3I52x", 2, 64, 64 + len(high)) + high + low)


def dicom_folder(path: Path, samples: Array) -> None:
    path.mkdir()
    for height, frame in enumerate(samples.reshape(-1, 128, 128)):
        (path / f"{height}.dcm").write_bytes(dicom_file(frame, "1", frame.tobytes(), height))


def dicom_segmentation(samples: Array) -> bytes:
    """Two segments that overlap, of which the second lacks its first frame."""

    def groups(segment: int, height: int) -> bytes:
        place = element(0x00209113, b"SQ", item(0xE000, element(0x00200032, b"DS", b"0\\0\\%d" % height)))
        number = item(0xE000, element(0x0062000B, b"US", struct.pack("<H", segment)))
        return item(0xE000, place + element(0x0062000A, b"SQ", number))

    slices = samples.reshape(-1, 128, 128)
    frames = [groups(segment, height) for segment in (1, 2) for height in range(segment - 1, len(slices))]
    body = element(0x00200037, b"DS", b"1\\0\\0\\0\\1\\0") + element(0x00280008, b"IS", b"%d" % len(frames))
    for tag, value in ((0x00280010, 128), (0x00280011, 128), (0x00280100, 1)):
        body += element(tag, b"US", struct.pack("<H", value))
    body += element(0x00620001, b"CS", b"BINARY") + element(0x52009230, b"SQ", b"".join(frames))
    bits = numpy.packbits(numpy.concatenate([slices > 100, slices[1:] > 200]), bitorder="little")
    return bytes(128) + b"DICM" + body + element(0x7FE00010, b"OB", bits.tobytes())


def las(path: Path, samples: Array) -> None:
    cloud = laspy.create(point_format=6)
    cloud.X, cloud.Y, cloud.Z, cloud.intensity = samples.reshape(-1, 4).T.astype("u2")
    cloud.write(path)


def turned() -> Any:
    exif = Image.Exif()
    exif[0x112] = 6
    return exif


NRRD = "NRRD0005\ntype: short\ndimension: 3\nsizes: 128 128 {slices}\nendian: little\nencoding: %s\n\n"
META = (
    "NDims = 3\nDimSize = 128 128 {slices}\nElementType = MET_SHORT\nCompressedData = True\nElementDataFile = LOCAL\n"
)
PLY = "ply\nformat %s 1.0\nelement vertex {points}\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
PCD = "FIELDS x y z %s\nPOINTS {points}\nDATA %s\n"
POINT = b"1.25 -20.5 300.75\n"

CASES = (
    Case("PNG", "a.png", "u1", 3, pillow("RGB", compress_level=1)),
    Case("PNG, interlaced", "a.png", "u1", 3, joined(interlaced_png)),
    Case("JPEG", "a.jpg", "u1", 3, pillow("RGB", quality=90)),
    Case("JPEG, turned by EXIF", "a.jpg", "u1", 3, pillow("RGB", exif=turned())),
    Case("JPEG, CMYK", "a.jpg", "u1", 3, pillow("CMYK")),
    Case("JPEG, progressive 4:2:0", "a.jpg", "u1", 3, pillow("RGB", progressive=True)),
    Case("JPEG, progressive 4:4:4", "a.jpg", "u1", 3, pillow("RGB", progressive=True, subsampling=0)),
    Case("JPEG, progressive CMYK", "a.jpg", "u1", 3, pillow("CMYK", progressive=True)),
    Case("BMP", "a.bmp", "u1", 3, pillow("RGB")),
    Case("TGA, runs", "a.tga", "u1", 3, pillow("RGB", rle=True)),
    Case("GIF", "a.gif", "u1", 3, pillow("L")),
    Case("WebP", "a.webp", "u1", 3, pillow("RGB", method=0)),
    Case("WebP, lossless", "a.webp", "u1", 3, pillow("RGB", lossless=True, method=0, quality=0)),
    Case("Radiance HDR", "a.hdr", "f4", 3, joined(imagecodecs.rgbe_encode)),
    Case("OpenEXR", "a.exr", "f2", 3, exr()),
    Case("OpenEXR, tiles", "a.exr", "f2", 3, exr(tile=64)),
    Case("OpenEXR, one tile", "a.exr", "f2", 3, exr(tile=1 << 20)),
    Case("TIFF, LZW tiles", "a.tif", "u2", 3, tiff(compression="lzw", tile=(256, 256))),
    Case("TIFF, one LZW strip", "a.tif", "u1", 3, tiff(compression="lzw", rowsperstrip=1 << 20)),
    Case("TIFF, one LZW tile", "a.tif", "u1", 3, tiff_tile),
    Case("TIFF, deflated pages", "a.tif", "u2", 1, tiff_pages),
    Case("TIFF, Lab", "a.tif", "u1", 3, tiff(photometric="cielab", rowsperstrip=16)),
    Case("TIFF, one LZW strip of Lab", "a.tif", "u1", 3, tiff(photometric=8, compression="lzw", rowsperstrip=1 << 20)),
    Case("TIFF, no-data to f32", "a.tif", "f4", 1, tiff_no_data),
    Case("PPM", "a.ppm", "u1", 3, after("P6 {width} {rows} 255\n")),
    Case("PGM, text", "a.pgm", "u2", 1, after("P2 {width} {rows} 999\n", text_of(b"123\n", 2))),
    Case("PFM", "a.pfm", "f4", 3, after("PF {width} {rows} -1\n")),
    Case("PFM, depth", "a.pfm", "f4", 1, after("Pf {width} {rows} -1\n")),
    Case("Middlebury flow", "a.flo", "f4", 2, joined(flo)),
    Case("MRC", "a.mrc", "f4", 1, joined(mrc)),
    Case("MRC, gzip", "a.map.gz", "f4", 1, joined(lambda samples: quick_gzip(mrc(samples)))),
    Case("NumPy", "a.npy", "f4", 3, numpy.save),
    Case("raw", "a.raw", "f4", 3, after(""), "--raw {width}x{rows},3:f32"),
    Case("NRRD, gzip", "a.nrrd", "i2", 1, after(NRRD % "gzip", quick_gzip)),
    Case("NRRD, bzip2", "a.nrrd", "i2", 1, after(NRRD % "bzip2", repeated_bzip2)),
    Case("NIfTI, gzip", "a.nii.gz", "i2", 1, joined(lambda samples: quick_gzip(nifti(samples)))),
    Case("NIfTI, rescaled to f32", "a.nii", "f4", 1, joined(lambda samples: nifti(samples, 0.5))),
    Case("MetaImage, zlib", "a.mha", "i2", 1, after(META, lambda data: zlib.compress(data, 1))),
    Case("DICOM, a folder", "series", "u2", 1, dicom_folder),
    Case("DICOM, deflated", "a.dcm", "u2", 1, dicom("1.99", numpy.ndarray.tobytes)),
    Case("DICOM, RLE", "a.dcm", "u2", 1, dicom("5", dicom_runs)),
    Case("DICOM, JPEG", "a.dcm", "u2", 1, dicom("4.70", lambda f: imagecodecs.ljpeg_encode(f, bitspersample=16))),
    Case("DICOM, JPEG-LS", "a.dcm", "u2", 1, dicom("4.80", imagecodecs.jpegls_encode)),
    Case("DICOM, JPEG 2000", "a.dcm", "u2", 1, dicom("4.90", imagecodecs.jpeg2k_encode)),
    Case("DICOM, a segmentation", "a.dcm", "u1", 1, joined(dicom_segmentation)),
    Case("PLY", "a.ply", "f4", 3, after(PLY % "binary_little_endian")),
    Case("PLY, text", "a.ply", "f4", 3, after(PLY % "ascii", text_of(POINT, 12))),
    Case("PCD", "a.pcd", "f4", 3, after(PCD % ("", "binary"))),
    Case("PCD, compressed", "a.pcd", "f4", 3, after(PCD % ("nx ny nz", "binary_compressed"), sized_lzf)),
    Case("text points", "a.xyz", "f8", 3, after("", text_of(POINT, 24))),
    Case("CSV with labels", "a.csv", "f8", 3, after("name,x,y,z\n", text_of(b'"a, b",1.25,-20.5,300.75\n', 24))),
    Case("KITTI", "a.bin", "f4", 4, after("")),
    Case("LAS", "a.las", "f8", 4, las),
    Case("LAZ", "a.laz", "f8", 4, las),
)


@dataclass(frozen=True)
class Cost:
    decoded: int
    peak: int
    seconds: float


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str]) -> tuple[int, float]:
    """Peak bytes and CPU seconds. The peak of a child of this process would count this process's memory."""
    before = children_seconds()
    result = subprocess.run(["time", "--format=%M", *command], capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return 1024 * int(result.stderr.split()[-1]), children_seconds() - before


def measure(program: Path, case: Case) -> list[Cost]:
    """The highest peak and the least time of each size. The sizes take turns."""
    with tempfile.TemporaryDirectory() as folder:
        sizes, commands = [], []
        for scale in (1, 10):
            samples = case.samples(scale)
            path = Path(folder, f"{scale}{case.file}")
            case.write(path, samples)
            sizes.append(samples.nbytes)
            flags = case.flags.format(width=WIDTH, rows=len(samples)).split()
            commands.append([str(program), "--backend", "cpu", "--info", str(path), *flags])
        runs = zip(*([run(command) for command in commands] for _ in range(ROUNDS)), strict=True)
    return [Cost(size, max(r[0] for r in own), min(r[1] for r in own)) for size, own in zip(sizes, runs, strict=True)]


def row(name: str, small: Cost, large: Cost) -> str:
    """The memory is a line through the two peaks. A figure in bold misses its target."""
    factor = (large.peak - small.peak) / (large.decoded - small.decoded)
    constant = (small.peak - factor * small.decoded) / 2**20
    growth = large.seconds / small.seconds

    def marked(value: float, target: float) -> str:
        return f"**{value:.1f}x**" if round(value, 1) > target else f"{value:.1f}x"

    return f"| {name} | {marked(factor, 2)} | {constant:.0f} MiB | {large.seconds:.2f} s | {marked(growth, 12)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build" / "cuscope")
    parser.add_argument("words", nargs="*", help="only the cases whose names have one of these")
    arguments = parser.parse_args()
    print("| file | peak, of the decoded size | plus | CPU time | of a tenth of the data's |\n|---|---|---|---|---|")
    for case in CASES:
        if not arguments.words or any(word in case.name for word in arguments.words):
            print(row(case.name, *measure(arguments.program.resolve(), case)), flush=True)


if __name__ == "__main__":
    main()
