"""Stands in for each extension, in a wheel that was built with no CUDA toolkit."""

raise ImportError(
    "this photofinish was built with no CUDA toolkit, so it has the program, `load` and `compare` "
    "alone. Put nvcc on the PATH and install it again."
)
