"""Finds the arrays in dicts, lists and tuples, however they are nested."""

from collections.abc import Iterator, Mapping
from typing import Any

from ._arrays import is_array
from ._numbers import flatten


def is_container(value: object) -> bool:
    """A list of plain numbers is not one: it is an array."""
    # Asking an abstract class takes several times as long as looking for an attribute, and every call of `show` asks.
    is_mapping = hasattr(value, "items") and isinstance(value, Mapping)
    return (is_mapping or isinstance(value, (list, tuple))) and flatten(value) is None


def children_of(container: Any) -> list[tuple[Any, Any]]:
    if isinstance(container, Mapping):
        return list(container.items())
    # A namedtuple has the first, and a result such as torch.max's has the second.
    fields: Any = getattr(type(container), "_fields", None) or getattr(type(container), "__match_args__", ())
    return list(zip(fields if len(fields) == len(container) else range(len(container)), container, strict=True))


def arrays_in(container: object) -> Iterator[tuple[str, object]]:
    """Each with its key, in order. A container that is part of a cycle is entered once, and any other each time."""
    entered: dict[int, object] = {}
    returns = 0

    def walk(value: object, path: tuple[str, ...]) -> Iterator[tuple[str, object]]:
        nonlocal returns
        if id(value) in entered:
            returns += 1
        elif is_container(value):
            entered[id(value)], before = value, returns
            for key, child in children_of(value):
                yield from walk(child, (*path, str(key)))
            if returns == before:
                del entered[id(value)]
        elif is_array(value):
            yield ".".join(path), value

    return walk(container, ())
