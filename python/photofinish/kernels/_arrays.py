"""Takes a call's arrays through DLPack, and refuses those that a kernel cannot use as they are."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Protocol

from photofinish.kernels._kernels import Queue, View

GPU_MEMORY = (2, 13)  # DLPack's kDLCUDA and kDLCUDAManaged
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
BOOL = 6
LEGACY_DEFAULT_STREAM = 1  # to DLPack and to CUDA


class DLPackArray(Protocol):
    def __dlpack__(self, *, stream: Any) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class OwnedStream(Protocol):
    def __cuda_stream__(self) -> tuple[int, int]: ...


Stream = OwnedStream | int | None


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    view: View

    @property
    def address(self) -> int:
        return self.view.address

    @property
    def count(self) -> int:
        return math.prod(self.view.shape)

    @property
    def item_bytes(self) -> int:
        return self.view.bits // 8

    def require_shape(self, *shape: int) -> None:
        if tuple(self.view.shape) != shape:
            raise ValueError(f"{self.name} must have the shape {shape}, not {(*self.view.shape,)}")

    def require_apart_from(self, other: "Array") -> None:
        first, second = sorted([self, other], key=lambda array: array.address)
        if second.count and second.address < first.address + first.count * first.item_bytes:
            raise ValueError(f"{self.name} and {other.name} overlap")


def device_of(name: str, array: DLPackArray) -> int:
    if not hasattr(array, "__dlpack_device__"):
        raise TypeError(f"{name} must be an array with __dlpack__, not a {type(array).__name__}")
    kind, device = array.__dlpack_device__()
    if kind not in GPU_MEMORY:
        raise ValueError(f"{name} must be in a CUDA GPU's memory")
    return device


def queue_on(device: int, stream: Stream) -> Queue:
    if stream is None:
        return Queue(device, LEGACY_DEFAULT_STREAM, waits=True)
    address = stream if isinstance(stream, int) else stream.__cuda_stream__()[1]
    return Queue(device, address or LEGACY_DEFAULT_STREAM, waits=False)


def _is_contiguous(view: View) -> bool:
    return 0 in view.shape or all(
        size == 1 or stride == math.prod(view.shape[axis + 1 :])
        for axis, (size, stride) in enumerate(zip(view.shape, view.strides, strict=True))
    )


def take(
    name: str, array: DLPackArray, queue: Queue, types: Collection[str], dimensions: int = 1
) -> Array:
    """The array's library makes the queue's stream wait for its own work."""
    if (device := device_of(name, array)) != queue.device:
        raise ValueError(f"{name} must be on GPU {queue.device} too, not on GPU {device}")
    view = View(array.__dlpack__(stream=queue.stream))
    found = "bool" if view.code == BOOL else f"{KINDS.get(view.code, 'other')}{view.bits}"
    if found not in types:
        raise TypeError(f"{name} cannot be of {found}. Choose from: {', '.join(types)}")
    if len(view.shape) != dimensions:
        raise ValueError(f"{name} must be {dimensions}-dimensional, not {len(view.shape)}")
    if not _is_contiguous(view):
        raise ValueError(f"{name} must be contiguous, in C order")
    if view.address % (view.bits // 8):
        raise ValueError(f"{name} must start at a multiple of its items' size")
    return Array(name, found, view)
