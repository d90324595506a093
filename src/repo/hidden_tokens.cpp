#include "repo/hidden_tokens.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>

namespace photofinish::repo {
hidden_tokens::hidden_tokens() {
  for (const std::string name :
       {"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}) {
    const auto start = name + "=";
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (std::strncmp(*entry, start.c_str(), start.size()) == 0) m_entries.push_back(*entry);
    }
    ::unsetenv(name.c_str());
  }
}

hidden_tokens::~hidden_tokens() {
  for (char* entry : m_entries) ::putenv(entry);
}
}  // namespace photofinish::repo
