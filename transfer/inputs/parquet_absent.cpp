// Takes the place of parquet.cpp in a build without Arrow.
#include "support/error.hpp"
#include "transfer/inputs/parquet.hpp"

namespace photofinish::transfer {
input_table read_parquet(const std::string& path) {
  throw bad_input(path +
                  " is a Parquet file, and this build has no Arrow: install it (PyPI's pyarrow or "
                  "conda-forge's libparquet) and build again, as `make transfer` does");
}
}  // namespace photofinish::transfer
