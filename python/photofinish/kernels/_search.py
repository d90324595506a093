"""The string search, for strings on the GPU or in a pyarrow array."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from photofinish.kernels import _kernels
from photofinish.kernels._arrays import DLPackArray, Stream, device_of, queue_on, take
from photofinish.kernels._kernels import Question

if TYPE_CHECKING:
    import pyarrow

Strings: TypeAlias = "tuple[DLPackArray, DLPackArray] | pyarrow.Array | pyarrow.ChunkedArray"
Texts = Iterable[str | bytes]


class Targets:
    """Strings to look for. Searches that share this object compile them only once."""

    def __init__(self, texts: Texts) -> None:
        listed = list(texts)
        if isinstance(texts, str | bytes) or not all(isinstance(t, str | bytes) for t in listed):
            raise TypeError("the targets must be a list of str or bytes")
        if not listed:
            raise ValueError("there are no targets")
        self.encoded = [text.encode() if isinstance(text, str) else text for text in listed]
        self._by_device: dict[int, _kernels.TargetSet] = {}

    def __len__(self) -> int:
        return len(self.encoded)

    def _compiled_for(self, device: int) -> _kernels.TargetSet:
        if device not in self._by_device:
            self._by_device[device] = _kernels.TargetSet(device, self.encoded)
        return self._by_device[device]


def _search_on_gpu(
    question: Question,
    strings: tuple[DLPackArray, DLPackArray],
    targets: Targets,
    out: DLPackArray | None,
    stream: Stream,
) -> None:
    if len(strings) != 2 or out is None:
        raise TypeError("strings on the GPU are (chars, offsets), and need `out` for the answers")
    queue = queue_on(device_of("chars", strings[0]), stream)
    chars = take("chars", strings[0], queue, ["uint8", "int8"])
    offsets = take("offsets", strings[1], queue, ["int32", "int64"])
    if offsets.count == 0:
        raise ValueError("offsets must have one item more than there are strings")
    rows = offsets.count - 1
    shape = (rows,) if question == Question.ANY else (len(targets), rows)
    types = ["int64"] if question == Question.WHERE else ["bool", "uint8"]
    answers = take("out", out, queue, types, len(shape))
    answers.require_shape(*shape)
    answers.require_apart_from(chars)
    answers.require_apart_from(offsets)
    searched = _kernels.Strings(chars.address, offsets.address, offsets.item_bytes, rows)
    _kernels.search(queue, question, searched, targets._compiled_for(queue.device), answers.address)


def _search(
    question: Question,
    strings: Strings,
    given: Targets | Texts,
    out: DLPackArray | None,
    stream: Stream,
) -> Any:
    targets = given if isinstance(given, Targets) else Targets(given)
    if isinstance(strings, tuple):
        return _search_on_gpu(question, strings, targets, out, stream)
    if not type(strings).__module__.startswith("pyarrow"):
        raise TypeError(
            f"strings must be (chars, offsets) or a pyarrow array, not a {type(strings).__name__}"
        )
    if out is not None or stream is not None:
        raise TypeError("a pyarrow array takes no `out` or `stream`: its answers are returned")
    from photofinish.kernels._arrow import search_arrow

    return search_arrow(question, strings, targets)


def contains_multiple(
    strings: Strings,
    targets: Targets | Texts,
    out: DLPackArray | None = None,
    *,
    stream: Stream = None,
) -> "pyarrow.Table | None":
    """Whether each string has each target: in `out[target, row]`, or a table's columns."""
    return _search(Question.EACH, strings, targets, out, stream)


def contains_any(
    strings: Strings,
    targets: Targets | Texts,
    out: DLPackArray | None = None,
    *,
    stream: Stream = None,
) -> "pyarrow.ChunkedArray | None":
    """Whether each string has any of the targets: in `out[row]`, or a pyarrow array."""
    return _search(Question.ANY, strings, targets, out, stream)


def find_multiple(
    strings: Strings,
    targets: Targets | Texts,
    out: DLPackArray | None = None,
    *,
    stream: Stream = None,
) -> "pyarrow.Table | None":
    """As `contains_multiple`, but how many characters come before the first match, or -1."""
    return _search(Question.WHERE, strings, targets, out, stream)
