"""Splits work into groups of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def groups_by_size(
    items: Iterable[Item], size_of: Callable[[Item], int], full: int, most: int | None = None
) -> Iterator[list[Item]]:
    """A group ends with the item that takes its size to `full`, or its count to `most`."""
    group, size = [], 0
    for item in items:
        group.append(item)
        size += size_of(item)
        if size >= full or len(group) == most:
            yield group
            group, size = [], 0
    if group:
        yield group
