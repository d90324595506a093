#pragma once

#include "support/files.hpp"
#include "support/process.hpp"

#include <map>
#include <string>
#include <vector>

namespace photofinish::dispatch {
/// One member of a job array, as squeue lists it.
struct queued_job {
  std::string state;  // "PENDING", "CANCELLED" and so on
  std::string nodes;
  std::string reason;  // why it waits

  bool has_ended() const;
};

/// Our jobs in Slurm's queue. They share a name that no others have, and end with this object, or
/// with this process.
class slurm_queue {
 public:
  explicit slurm_queue(std::vector<std::string> sbatch_options);
  slurm_queue(const slurm_queue&) = delete;
  slurm_queue& operator=(const slurm_queue&) = delete;
  ~slurm_queue();

  /// The id of the array.
  /// @throws cannot_finish with sbatch's complaint.
  std::string submit(const fs::path& script, const std::vector<std::string>& indices) const;

  /// By "ARRAY_INDEX". Slurm forgets a job some time after its end.
  /// @throws cannot_finish with squeue's complaint.
  std::map<std::string, queued_job> jobs() const;

 private:
  std::vector<std::string> m_options;
  std::string m_name;
  descriptor m_to_canceller;
  std::optional<child_process> m_canceller;
};
}  // namespace photofinish::dispatch
