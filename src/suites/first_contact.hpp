#pragma once

#include "suites/launcher.hpp"
#include "suites/stock/dialect.hpp"

namespace photofinish::suites {
enum class program_kind { linked, nvbench, google_benchmark, plain, transfer };

/// Completes "The program ...".
const char* describe(program_kind kind);

/// From the text in its file, without running it. Nothing for a wrapper or a plain program.
std::optional<program_kind> kind_by_content(const fs::path& program);

/// What one side's program turns out to be. All is empty on a side that lacks it.
struct first_contact {
  std::optional<program_kind> kind;
  std::optional<protocol::catalog> catalog;
  std::unique_ptr<dialect> stock;
  std::optional<side_failure> failure;
};

/// Runs it with `--help`, and then to list its states.
/// @throws bad_input if it refuses its arguments.
first_contact meet(const suite_spec& spec, side one, const conditions& under);
}  // namespace photofinish::suites
