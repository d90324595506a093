#pragma once

#include <vector>

namespace photofinish::repo {
/// While this lives, the programs that we start inherit none of the variables that hold a GitHub
/// token. The entries are set aside by their names; their values are not looked at.
class hidden_tokens {
 public:
  hidden_tokens();
  hidden_tokens(const hidden_tokens&) = delete;
  hidden_tokens& operator=(const hidden_tokens&) = delete;
  ~hidden_tokens();

 private:
  std::vector<char*> m_entries;
};
}  // namespace photofinish::repo
