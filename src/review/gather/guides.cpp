#include "review/gather/guides.hpp"

#include "support/text.hpp"

namespace photofinish::review {
std::vector<guide> guides_for(const change& reviewed) {
  std::vector<guide> found;
  const auto add = [&](const std::string& path) {
    auto text = reviewed.base.linked_text_of(path);
    if (!text) text = reviewed.head.linked_text_of(path);
    if (text) found.push_back({path, std::string(without_byte_order_mark(*text))});
  };
  for (const char* path :
       {"AGENTS.md", "CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"}) {
    if (found.empty()) add(path);
  }
  std::set<std::string> folders;
  for (const auto& file : reviewed.files) {
    for (auto end = file.path.find('/'); end != std::string::npos;
         end = file.path.find('/', end + 1)) {
      folders.insert(file.path.substr(0, end + 1));
    }
  }
  for (const auto& folder : folders) add(folder + "AGENTS.md");
  return found;
}
}  // namespace photofinish::review
