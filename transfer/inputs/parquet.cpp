#include "transfer/inputs/parquet.hpp"

#include "support/error.hpp"

#include <arrow/array/array_base.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <parquet/arrow/reader.h>

#include <bit>

namespace photofinish::transfer {
namespace {
template <typename T>
T value_of(arrow::Result<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().message());
  return std::move(result).ValueUnsafe();
}

leaf leaf_of(const arrow::ArrayData& array, std::size_t position) {
  using spec = arrow::DataTypeLayout;
  const auto& buffer = *array.buffers[position];
  leaf found{.role = leaf_role::string_bytes,
             .bytes = {buffer.data_as<std::byte>(), static_cast<std::size_t>(buffer.size())}};
  const auto specs = array.type->layout().buffers;
  if (position >= specs.size() || specs[position].kind == spec::VARIABLE_WIDTH) return found;

  const bool points_into_more = specs.size() > 2 || !array.child_data.empty();
  found.role = points_into_more ? leaf_role::offsets : leaf_role::values;
  if (position == 0) found.role = leaf_role::validity;
  const auto width = static_cast<std::uint64_t>(specs[position].byte_width);
  if (std::has_single_bit(width) && width <= 8) found.element_bytes = static_cast<int>(width);
  return found;
}

/// `shape` gains a line for each array: its length, its nulls and its buffers' sizes.
void add_array(const arrow::ArrayData& array, input_table& table, std::string& shape) {
  table.nulls += array.GetNullCount();
  shape += std::to_string(array.length) + " " + std::to_string(array.GetNullCount());
  for (std::size_t position = 0; position < array.buffers.size(); ++position) {
    const auto& buffer = array.buffers[position];
    shape += " " + std::to_string(buffer ? buffer->size() : 0);
    if (buffer) table.columns.back().leaves.push_back(leaf_of(array, position));
  }
  shape += '\n';
  for (const auto& child : array.child_data) add_array(*child, table, shape);
  if (array.dictionary) add_array(*array.dictionary, table, shape);
}

input_table table_in(const std::string& path) {
  const auto reader = value_of(parquet::arrow::OpenFile(
      value_of(arrow::io::ReadableFile::Open(path)), arrow::default_memory_pool()));
  const auto whole = value_of(reader->ReadTable());
  input_table table{
      .source = path, .rows = static_cast<std::uint64_t>(whole->num_rows()), .owners = {whole}};
  for (int index = 0; index < whole->num_columns(); ++index) {
    table.columns.push_back({.name = whole->field(index)->name()});
    const auto shape = std::make_shared<std::string>(whole->field(index)->ToString() + '\n');
    const auto chunked = whole->column(index);
    for (const auto& chunk : chunked->chunks()) add_array(*chunk->data(), table, *shape);
    table.columns.back().leaves.push_back(
        {.role = leaf_role::metadata, .bytes = std::as_bytes(std::span(*shape))});
    table.owners.push_back(shape);
  }
  return table;
}
}  // namespace

input_table read_parquet(const std::string& path) {
  try {
    return table_in(path);
  } catch (const std::exception& error) {
    throw bad_input(path + " cannot be read as Parquet: " + error.what());
  }
}
}  // namespace photofinish::transfer
