from collections.abc import Sequence
from os import PathLike

version: str

class Array:
    @property
    def is_empty(self) -> bool: ...

def from_interface(
    owner: object,
    address: int,
    code: str,
    shape: Sequence[int],
    strides: Sequence[int],
    on_device: bool,
    stream: int,
    /,
) -> Array: ...
def from_dlpack(exported: object, stream: int, needs_lease: bool) -> Array: ...
def matches_glob(pattern: str, text: str, /) -> bool: ...

class Options:
    def __init__(
        self,
        labels: Array | None = None,
        color: Array | None = None,
        kind: str | None = None,
        layout: str | None = None,
        range: Sequence[float] | None = None,
        colormap: str | None = None,
        alpha: bool | None = None,
        spacing: Sequence[float] | None = None,
        intrinsics: Sequence[float] | None = None,
        depth_scale: float | None = None,
        axes: str = "",
        index: Sequence[int] = (),
    ) -> None: ...

class Source:
    def __init__(self, name: str, key: str, array: Array, options: Options, /) -> None: ...
    def show(self) -> None: ...

def flush(milliseconds: int, /) -> bool: ...
def is_waiting() -> bool: ...
def is_disabled() -> bool: ...
def allow_launch() -> None: ...
def prefer_viewer(program: PathLike[str], /) -> None: ...

class Pixels:
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def rgba(self) -> bytearray: ...
    def save(self, path: str | PathLike[str], /) -> None: ...

class Action:
    def __init__(self, name: str, arguments: str | Sequence[float], /) -> None: ...

def snapshot(
    source: Source, reference: Source | None, size: Sequence[int] | None, actions: Sequence[Action], keys: str
) -> Pixels: ...
def info(
    source: Source, reference: Source | None, places: Sequence[Sequence[int]], elements: Sequence[Sequence[int]]
) -> str: ...
