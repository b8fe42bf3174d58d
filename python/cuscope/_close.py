"""`assert_close`, and the pairs of arrays that it finds in its arguments."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from . import _native, _options
from ._arrays import export
from ._containers import children_of, is_container
from ._numbers import flatten

# PyTorch's rtol and atol for each element type. Any other must be equal.
DEFAULT_TOLERANCES = {
    "f16": (1e-3, 1e-5),
    "bf16": (1.6e-2, 1e-5),
    "f32": (1.3e-6, 1e-5),
    "f64": (1e-7, 1e-7),
    "c64": (1.3e-6, 1e-5),
    "c128": (1e-7, 1e-7),
}


def assert_close(
    actual: object,
    expected: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises an AssertionError that says where and how, if some |actual - expected| > atol + rtol |expected|.

    The meaning and the defaults are those of `torch.testing.assert_close`, but the two may differ in their type and
    their device, and if only one tolerance is given the other is 0. Dicts, lists and tuples are compared entry by
    entry. `msg` replaces the message, or is a function that changes it.
    """
    __tracebackhide__ = True
    for key, first, second in pairs_in(actual, expected):
        if report := report_on(first, second, rtol, atol, equal_nan):
            report = f"in {key}: {report}" if key else report
            raise AssertionError(report if msg is None else msg if isinstance(msg, str) else msg(report))


def pairs_in(actual: object, expected: object, key: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each with its key. Raises an AssertionError if the two are not built alike."""
    __tracebackhide__ = True
    if actual is None and expected is None:
        return
    if all(each is not None and not is_container(each) for each in (actual, expected)) and not _mix(actual, expected):
        yield key, actual, expected
        return
    own, other = _entries(actual), _entries(expected)
    if own is None or other is None or own.keys() != other.keys():
        raise AssertionError(f"{key or 'the result'} is {_outline(actual)}, and {_outline(expected)} is expected")
    for name, entry in own.items():
        yield from pairs_in(entry, other[name], f"{key}.{name}" if key else str(name))


def tolerance_for(actual: _native.Array, expected: _native.Array, rtol: object, atol: object) -> tuple[float, float]:
    if rtol is not None or atol is not None:
        return _options.allowance("rtol", rtol), _options.allowance("atol", atol)
    first, second = (DEFAULT_TOLERANCES.get(array.type, (0.0, 0.0)) for array in (actual, expected))
    return max(first[0], second[0]), max(first[1], second[1])


def report_on(actual: object, expected: object, rtol: object, atol: object, equal_nan: bool) -> str:
    """Empty if two arrays are close."""
    first, second = export(actual, None), export(expected, None)
    tolerance = _native.Tolerance(*tolerance_for(first, second, rtol, atol), _options.switch("equal_nan", equal_nan))
    if first.shape != second.shape:
        return f"the shape is {tuple(first.shape)}, and {tuple(second.shape)} is expected"
    return _native.compare(first, second, tolerance).rstrip("\n")


def _mix(*values: object) -> bool:
    """True for lists of numbers of several kinds, such as (count, loss). One array would round the integers."""
    lists = [flatten(value) if isinstance(value, list | tuple) else None for value in values]
    return all(lists) and any(len(set(map(type, numbers))) > 1 for _, numbers in filter(None, lists))


def _entries(value: object) -> dict[Any, Any] | None:
    if isinstance(value, Mapping):
        return dict(children_of(value))
    return dict(enumerate(value)) if isinstance(value, list | tuple) else None


def _outline(value: object) -> str:
    if isinstance(value, Mapping):
        return f"a mapping with the keys {list(value)}"
    if value is None:
        return "None"
    kind = type(value).__name__
    return f"a {kind} of {len(value)}" if isinstance(value, list | tuple) else f"one {kind}"
