"""Searches a pyarrow array, which is in the host's memory, one chunk at a time."""

import pyarrow
import pyarrow.compute

from photofinish.kernels import _kernels
from photofinish.kernels._arrays import queue_on
from photofinish.kernels._kernels import Question
from photofinish.kernels._search import Targets

OFFSET_BYTES = {"string": 4, "binary": 4, "large_string": 8, "large_binary": 8}


def _search_chunk(
    question: Question, chunk: pyarrow.Array, targets: Targets, columns: int
) -> list[pyarrow.Array]:
    if chunk.offset:
        chunk = pyarrow.concat_arrays([chunk])  # or all the rows before it would be sent too
    rows, offset_bytes = len(chunk), OFFSET_BYTES[str(chunk.type)]
    _, offsets, chars = chunk.buffers()
    char_bytes = int.from_bytes(offsets.slice(rows * offset_bytes, offset_bytes), "little")
    strings = _kernels.Strings(chars.address if chars else 0, offsets.address, offset_bytes, rows)
    stored = pyarrow.int64() if question == Question.WHERE else pyarrow.uint8()
    out = pyarrow.allocate_buffer(columns * rows * stored.byte_width)
    queue = queue_on(_kernels.current_device(), None)
    compiled = targets._compiled_for(queue.device)
    _kernels.search_from_host(queue, question, strings, char_bytes, compiled, out.address, out.size)
    answers = pyarrow.Array.from_buffers(stored, columns * rows, [None, out])
    is_valid = chunk.is_valid()
    return [
        pyarrow.compute.if_else(is_valid, answers.slice(column * rows, rows), None)
        for column in range(columns)
    ]


def search_arrow(
    question: Question, strings: pyarrow.Array | pyarrow.ChunkedArray, targets: Targets
) -> pyarrow.Table | pyarrow.ChunkedArray:
    if not isinstance(strings, pyarrow.Array | pyarrow.ChunkedArray):
        raise TypeError(f"strings must be one column, not a {type(strings).__name__}")
    if str(strings.type) not in OFFSET_BYTES:
        raise TypeError(f"strings cannot be of {strings.type}. Cast to: {', '.join(OFFSET_BYTES)}")
    if not strings.is_cpu:
        raise ValueError("a pyarrow array must be in the host's memory")
    chunks = strings.chunks if isinstance(strings, pyarrow.ChunkedArray) else [strings]
    count = 1 if question == Question.ANY else len(targets)
    found = [_search_chunk(question, chunk, targets, count) for chunk in chunks if len(chunk)]
    shown = pyarrow.int64() if question == Question.WHERE else pyarrow.bool_()
    columns = [
        pyarrow.chunked_array([part[column].cast(shown) for part in found], shown)
        for column in range(count)
    ]
    if question == Question.ANY:
        return columns[0]
    names = [target.decode(errors="backslashreplace") for target in targets.encoded]
    return pyarrow.Table.from_arrays(columns, names)
