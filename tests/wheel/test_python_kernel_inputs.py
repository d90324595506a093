"""What photofinish.kernels refuses before it touches a GPU."""

import numpy
import pyarrow
import pytest
from photofinish import kernels


class OnGpu:
    """A NumPy array that claims to be on a GPU."""

    def __init__(self, array, device=0):
        self.array, self.device, self.streams = array, device, []

    def __dlpack_device__(self):
        return 2, self.device

    def __dlpack__(self, *, stream):
        self.streams.append(stream)
        return self.array.__dlpack__()


def zeros(shape, kind="int32"):
    return OnGpu(numpy.zeros(shape, kind))


SHARED = numpy.zeros(8, "int32")
STRINGS = zeros(5, "uint8"), zeros(4)
ARROW = pyarrow.array(["a"])


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (kernels.sort, [[3, 1]], "keys must be an array with __dlpack__, not a list"),
        (kernels.sort, [SHARED], "keys must be in a CUDA GPU's memory"),
        (kernels.sort, [zeros(3, "complex64")], "keys cannot be of complex64"),
        (kernels.sort, [zeros((2, 2))], "keys must be 1-dimensional, not 2"),
        (kernels.sort, [OnGpu(SHARED[::2])], "keys must be contiguous"),
        (kernels.sort, [OnGpu(SHARED[::-1])], "keys must be contiguous"),
        (kernels.sort, [OnGpu(SHARED.view("uint8")[1:9].view("int32"))], "multiple of its items"),
        (kernels.sort, [zeros(3), zeros(4)], r"values must have the shape \(3,\), not \(4,\)"),
        (kernels.sort, [zeros(3), zeros(3, "int16")], "values cannot be of int16"),
        (kernels.sort, [zeros(8), OnGpu(SHARED, device=1)], "on GPU 0 too, not on GPU 1"),
        (kernels.sort, [OnGpu(SHARED), OnGpu(SHARED)], "values and keys overlap"),
        (kernels.adjacent_difference, [zeros(3), zeros(3, "int64")], "out cannot be of int64"),
        (kernels.adjacent_difference, [OnGpu(SHARED[3:7]), OnGpu(SHARED[:4])], "overlap"),
        (kernels.contains_any, [STRINGS, ["a"]], "need `out`"),
        (kernels.contains_any, [STRINGS, "ab", zeros(3, "bool")], "a list of str or bytes"),
        (kernels.contains_any, [STRINGS, [None], zeros(3, "bool")], "a list of str or bytes"),
        (kernels.contains_any, [STRINGS, [], zeros(3, "bool")], "there are no targets"),
        (kernels.contains_any, [(STRINGS[0], zeros(0)), ["a"], zeros(0, "bool")], "one item more"),
        (kernels.contains_multiple, [STRINGS, ["a", "b"], zeros((3, 2), "bool")], r"\(2, 3\)"),
        (kernels.find_multiple, [STRINGS, ["a"], zeros((1, 3))], "out cannot be of int32"),
        (kernels.contains_any, [["a"], ["a"]], "or a pyarrow array, not a list"),
        (kernels.contains_any, [pyarrow.array([1]), ["a"]], "strings cannot be of int64"),
        (kernels.contains_any, [pyarrow.table([ARROW], ["a"]), ["a"]], "one column, not a Table"),
        (kernels.contains_any, [ARROW, ["a"], zeros(1, "bool")], "takes no `out`"),
    ],
)
def test_a_refusal_names_its_cause(call, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(*arguments)


class Stream:
    def __cuda_stream__(self):
        return 0, 64


@pytest.mark.parametrize(("stream", "told"), [(None, 1), (0, 1), (48, 48), (Stream(), 64)])
def test_an_arrays_library_is_told_the_stream(stream, told):
    keys = zeros((2, 2))
    with pytest.raises(ValueError, match="dimensional"):
        kernels.sort(keys, stream=stream)
    assert keys.streams == [told]


def test_no_strings_give_empty_columns():
    found = kernels.find_multiple(ARROW[:0], ["é", b"\xff"])
    assert found.schema == pyarrow.schema([("é", "int64"), ("\\xff", "int64")])
    assert found.num_rows == 0
