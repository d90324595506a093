#pragma once

#include "support/files.hpp"

#include <algorithm>
#include <vector>

namespace photofinish::tuner {
/// The folder through which the tuner and its workers talk, since that is all that a Slurm node
/// shares with us. A worker claims an order by moving it into its own folder, and removes it once
/// it has put an answer of the same name beside the others.
struct mailbox {
  fs::path folder;

  fs::path settings() const { return folder / "settings"; }
  /// Workers end when this is gone.
  fs::path orders() const { return folder / "orders"; }
  fs::path answers() const { return folder / "answers"; }
  /// In a worker's own folder: why it could not go on.
  static fs::path last_words(const fs::path& own) { return own / "error"; }

  /// Oldest first. Listing a folder, unlike asking for a name, makes NFS look again.
  static std::vector<fs::path> letters_in(const fs::path& place) {
    std::vector<fs::path> letters;
    std::error_code gone;
    for (const auto& entry : fs::directory_iterator(place, gone)) {
      if (entry.path().extension() == ".json") letters.push_back(entry);
    }
    std::ranges::sort(letters);
    return letters;
  }

  /// False if someone else was quicker.
  static bool move(const fs::path& letter, const fs::path& place) {
    std::error_code taken;
    fs::rename(letter, place / letter.filename(), taken);
    return !taken;
  }
};
}  // namespace photofinish::tuner
