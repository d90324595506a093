#include "dispatch/batch.hpp"

#include "support/format.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <fstream>

namespace photofinish::dispatch {
namespace {
constexpr const char* done_mark = "done";
}  // namespace

batch::batch(std::vector<task> tasks, fs::path folder, observer meanwhile)
    : m_tasks(std::move(tasks)),
      m_folder(std::move(folder)),
      m_meanwhile(std::move(meanwhile)),
      m_relayed_bytes(m_tasks.size()) {}

bool batch::is_open() const { return std::ranges::any_of(m_tasks, &task::is_open); }

fs::path batch::next_folder(std::size_t index) const {
  return m_folder / formatted("{}.{}", index + 1, m_tasks[index].folders.size() + 1);
}

void batch::recall(const std::function<bool(const fs::path&)>& is_final) {
  for (std::size_t index = 0; index < m_tasks.size(); ++index) {
    auto& folders = m_tasks[index].folders;
    while (fs::exists(next_folder(index))) folders.push_back(next_folder(index));
    m_tasks[index].is_done =
        !folders.empty() && was_done(folders.back()) && is_final(folders.back());
  }
}

bool batch::was_done(const fs::path& attempt) { return fs::exists(attempt / done_mark); }

std::vector<fs::path> batch::attempts_before(const fs::path& attempt) {
  std::vector<fs::path> earlier;
  for (int number = std::stoi(attempt.extension().string().substr(1)) - 1; number > 0; --number) {
    earlier.push_back(fs::path(attempt).replace_extension(std::to_string(number)));
  }
  return earlier;
}

std::vector<std::string> batch::begin_attempt(std::size_t index) {
  auto& begun = m_tasks[index];
  const auto folder = next_folder(index);
  fs::create_directories(folder);
  begun.folders.push_back(folder);
  m_relayed_bytes[index] = 0;
  return begun.arguments(folder);
}

fs::path batch::log_of(std::size_t index) const {
  return m_tasks[index].folders.back() / "output.log";
}

void batch::finish(std::size_t index) {
  relay_output(index);
  write_file(m_tasks[index].folders.back() / done_mark, "");
  m_tasks[index].is_done = true;
}

void batch::lose(std::size_t index, const std::string& how) {
  auto& lost = m_tasks[index];
  if (lost.losses.size() + 1 >= most_attempts) {
    give_up(index, formatted("{}, on the last of {} attempts", how, most_attempts));
    return;
  }
  relay_output(index);
  lost.losses.push_back(how);
  progress::warn(formatted("{} {}; it will run again", lost.name, how));
}

void batch::give_up(std::size_t index, const std::string& why) {
  relay_output(index);
  auto& lost = m_tasks[index];
  lost.losses.push_back(why);
  lost.is_given_up = true;
  progress::warn(lost.name + " " + why);
}

void batch::attend() {
  for (std::size_t index = 0; index < m_tasks.size(); ++index) {
    if (m_tasks[index].is_open()) relay_output(index);
  }
  m_meanwhile(*this);
}

void batch::relay_output(std::size_t index) {
  auto& relayed = m_relayed_bytes[index];
  if (!relayed) return;
  std::ifstream log(log_of(index));
  log.seekg(static_cast<std::streamoff>(*relayed));
  // A line that ends with the file is still being written.
  for (std::string line; std::getline(log, line) && !log.eof();) {
    *relayed += line.size() + 1;
    const bool stays = line.starts_with("warning: ") || line.starts_with("error: ");
    (stays ? progress::say : progress::step)(m_tasks[index].name + ": " + line);
  }
}
}  // namespace photofinish::dispatch
