#pragma once

#include "review/benchmark/program.hpp"

/// Which stream a state times, and which names lead to it.
namespace photofinish::review {
struct timed_stream {
  enum class origin : std::uint8_t { harness, default_stream, benchmark, unknown };

  origin from = origin::harness;
  name_set holders;  // in the function that calls `exec`
};

timed_stream timed_stream_at(const program& source, const declaration& owner, position exec);

bool holds_timed_stream(const program& source, stretch expression, const name_set& holders);
/// Adds the variables of `body` that are made from the timed stream, or are told of it.
void add_stream_holders(const program& source, stretch body, name_set& holders);

/// Whether the expression is nothing, 0, or a library's name for its default stream.
bool is_default_stream(const program& source, stretch expression);
}  // namespace photofinish::review
