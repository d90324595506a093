#pragma once

#include "tune/space.hpp"
#include "tuner/worker/orders.hpp"

#include <memory>

namespace photofinish::store {
class database;
}

namespace photofinish::tuner {
/// What trials must share to be compared.
struct study {
  std::string benchmark;
  std::string digest;
  std::string gpu;
  std::string driver;
  std::string cuda;
  std::string toolkit;
  std::string cpu;  // empty if all is timed on the GPU
};

/// It starts with the digest of the builds.
std::string study_digest(const std::string& of_builds, const std::vector<std::string>& settings);

/// One study's trials in a SQLite file, which docs/formats.md describes.
class trials {
 public:
  /// @throws bad_input if there is no folder for it.
  static fs::path usual_file();

  /// @throws bad_input if the file is not ours, or of a later version.
  explicit trials(const fs::path& file);
  trials(const trials&) = delete;
  trials& operator=(const trials&) = delete;
  ~trials();

  /// Whether any study of these builds has tried a variant, on whatever machine.
  bool has_tried(const std::string& digest_of_builds);

  /// The calls below are about this study.
  void open(const study& subject);

  /// Oldest first, of the variants that the space allows.
  std::vector<std::pair<tune::variant, look>> earlier(const tune::space& variants);
  void forget_failures();

  /// It is on disk when this returns.
  void add(const std::string& name, const std::vector<std::string>& defines, const look& seen);

 private:
  std::unique_ptr<store::database> m_database;
  std::int64_t m_study = 0;
};
}  // namespace photofinish::tuner
