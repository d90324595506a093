#pragma once

#include "results/sides.hpp"
#include "support/files.hpp"

#include <string>

/// The process that races one shard for an `ab` that has spread its race. It builds nothing, and
/// touches neither git nor the cache.
namespace photofinish::ab {
/// `photofinish --shard-worker ORDERS INDEX FOLDER`, which is not for users.
inline constexpr const char* shard_worker_flag = "--shard-worker";

/// What a worker leaves in its folder.
struct shard_files {
  fs::path folder;

  fs::path comparison() const { return folder / "shard.json"; }
  fs::path durations() const { return folder / "durations.json"; }
  /// It is there if another attempt could tell more, and may say why this one did not finish.
  fs::path cut_short() const { return folder / "cut-short"; }
  /// Why the request is bad, if the worker found that it is.
  fs::path refusal() const { return folder / "refusal"; }
  /// Its own copy of a file in one of the two sides' folders.
  fs::path own(const fs::path& file) const {
    return folder / file.parent_path().filename() / file.filename();
  }
};

inline fs::path samples_beside(fs::path log) { return log.replace_extension(".json"); }

/// The exit code, which is 0 unless running the shard again might give more.
int work_on_shard(const fs::path& orders_file, const std::string& index, const shard_files& files);
}  // namespace photofinish::ab
