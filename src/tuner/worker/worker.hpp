#pragma once

#include "support/files.hpp"

/// The process that runs programs for a tuner, on one GPU. It builds nothing, and touches neither
/// git nor the trials.
namespace photofinish::tuner {
/// `photofinish --tune-worker MAILBOX FOLDER`, which is not for users.
inline constexpr const char* worker_flag = "--tune-worker";

/// Answers orders until the mailbox is gone. Returns the exit code.
int work(const fs::path& mailbox_folder, const fs::path& own_folder);
}  // namespace photofinish::tuner
