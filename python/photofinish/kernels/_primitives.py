"""The sort and adjacent difference."""

from typing import Literal

from photofinish.kernels import _kernels
from photofinish.kernels._arrays import DLPackArray, Stream, device_of, queue_on, take

VALUES = ("int32", "int64", "uint32", "uint64", "float32", "float64")
NUMBERS = ("int8", "int16", "uint8", "uint16", "float16", "bfloat16", *VALUES)


def sort(
    keys: DLPackArray,
    values: DLPackArray | None = None,
    *,
    descending: bool = False,
    stream: Stream = None,
) -> None:
    """Sorts `keys` in place and stably. Each of `values` moves with its key."""
    queue = queue_on(device_of("keys", keys), stream)
    taken = take("keys", keys, queue, NUMBERS)
    address = item_bytes = 0
    if values is not None:
        moved = take("values", values, queue, VALUES)
        moved.require_shape(taken.count)
        moved.require_apart_from(taken)
        address, item_bytes = moved.address, moved.item_bytes
    _kernels.sort(queue, taken.type, taken.address, taken.count, address, item_bytes, descending)


def adjacent_difference(
    items: DLPackArray,
    out: DLPackArray | None = None,
    *,
    neighbour: Literal["left", "right"] = "left",
    stream: Stream = None,
) -> None:
    """Each item less its neighbour, into `out` or else in place: [3, 10, 4] gives [3, 7, -6].

    The item that has no neighbour is kept, and integers wrap.
    """
    if neighbour not in ("left", "right"):
        raise ValueError(f"neighbour must be 'left' or 'right', not {neighbour!r}")
    queue = queue_on(device_of("items", items), stream)
    taken = take("items", items, queue, NUMBERS)
    written = taken if out is None else take("out", out, queue, [taken.type])
    written.require_shape(taken.count)
    if written.address != taken.address:
        written.require_apart_from(taken)
    _kernels.subtract(
        queue, taken.type, taken.address, taken.count, written.address, neighbour == "right"
    )
