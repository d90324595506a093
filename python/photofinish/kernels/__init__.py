"""The sort, adjacent difference and string search, on any library's GPU arrays.

Arrays come through DLPack and are never copied. A call returns when its work is done, unless it is
given a `stream`: then it only queues the work, and the arrays must outlive that.
"""

from photofinish.kernels._kernels import CudaError
from photofinish.kernels._primitives import adjacent_difference, sort
from photofinish.kernels._search import Targets, contains_any, contains_multiple, find_multiple

__all__ = [
    "CudaError",
    "Targets",
    "adjacent_difference",
    "contains_any",
    "contains_multiple",
    "find_multiple",
    "sort",
]
