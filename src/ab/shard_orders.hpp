#pragma once

#include "ab/own_libraries.hpp"
#include "race/race.hpp"
#include "workspace/thresholds.hpp"

#include <map>

namespace photofinish::ab {
/// What the functions in a race's entries go by, as data that can be handed to another process.
struct entry_rules {
  std::map<std::string, workspace::threshold_rules> thresholds;  // by suite
  own_libraries::of_both_sides libraries;
};

/// All that a worker needs in order to race a shard of two sides that are built and vetted.
struct shard_orders {
  std::vector<race::entry> entries;
  entry_rules rules;
  race::race_settings race;
  race::gpu_settings gpu;
  std::size_t shards = 1;
  bool explain = false;
};

/// No stored format: only the program that wrote the file reads it.
void write_orders(const fs::path& file, shard_orders orders);
/// @throws bad_input
shard_orders read_orders(const fs::path& file);
}  // namespace photofinish::ab
