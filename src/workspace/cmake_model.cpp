#include "workspace/cmake_model.hpp"

#include "support/format.hpp"
#include "support/json.hpp"
#include "workspace/paths.hpp"

#include <algorithm>
#include <set>

namespace photofinish::workspace {
namespace {
constexpr const char* api_folder = ".cmake/api/v1";
constexpr std::size_t most_bytes = 256 << 20;

template <typename Reader>
auto read_reply(const fs::path& file, const Reader& reader) {
  const auto damaged = [&](const std::exception& error) {
    return cannot_finish(formatted(
        "cannot read CMake's description of its targets. Delete {} and configure again. {}",
        file.parent_path().string(), error.what()));
  };
  try {
    return reader(json::parse(read_file(file, most_bytes)));
  } catch (const json::exception& error) {
    throw damaged(error);
  } catch (const bad_input& error) {
    throw damaged(error);
  }
}

std::string text_in(const json& object, const char* key) { return object.at(key); }

/// CMake leaves out a list that would be empty.
const json& list_in(const json& object, const char* key) {
  static const json empty = json::array();
  return object.contains(key) ? object.at(key) : empty;
}

fs::path path_from(const fs::path& folder, const std::string& path) {
  return normal_path(folder / path);
}

/// While CMake writes a new index, the old one is still there. The greatest name is the latest.
fs::path latest_index(const fs::path& replies) {
  fs::path latest;
  std::error_code no_such_folder;
  for (const auto& entry : fs::directory_iterator(replies, no_such_folder)) {
    const auto name = entry.path().filename().string();
    if (name.starts_with("index-") && name.ends_with(".json")) {
      latest = std::max(latest, entry.path());
    }
  }
  return latest;
}

std::string codemodel_named_in(const json& index) {
  for (const auto& object : index.at("objects")) {
    if (text_in(object, "kind") == "codemodel" && object.at("version").at("major") == 2) {
      return text_in(object, "jsonFile");
    }
  }
  return "";
}

const json& release_among(const json& configurations) {
  for (const auto& configuration : configurations) {
    if (text_in(configuration, "name") == "Release") return configuration;
  }
  return configurations.at(0);
}
}  // namespace

void cmake_model::ask_for(const fs::path& build_folder) {
  write_file(build_folder / api_folder / "query/client-photofinish/codemodel-v2", "");
}

std::optional<cmake_model> cmake_model::of(const fs::path& build_folder) {
  const auto replies = build_folder / api_folder / "reply";
  const auto index = latest_index(replies);
  const auto codemodel = index.empty() ? "" : read_reply(index, codemodel_named_in);
  if (codemodel.empty()) return std::nullopt;

  return read_reply(replies / codemodel, [&](const json& reply) {
    cmake_model model;
    model.m_source_folder = text_in(reply.at("paths"), "source");
    model.m_build_folder = text_in(reply.at("paths"), "build");
    for (const auto& target : list_in(release_among(reply.at("configurations")), "targets")) {
      const auto name = text_in(target, "name");
      model.m_description_files[name] = replies / text_in(target, "jsonFile");
      model.m_names[text_in(target, "id")] = name;
    }
    return model;
  });
}

cmake_target cmake_model::read_target(const fs::path& file) const {
  return read_reply(file, [&](const json& reply) {
    cmake_target target{.name = text_in(reply, "name"),
                        .type = text_in(reply, "type"),
                        .folder = path_from(m_source_folder, text_in(reply.at("paths"), "source"))};
    if (const auto& artifacts = list_in(reply, "artifacts"); !artifacts.empty()) {
      target.file = path_from(m_build_folder, text_in(artifacts.front(), "path"));
    }
    for (const auto& source : list_in(reply, "sources")) {
      target.sources.push_back(path_from(m_source_folder, text_in(source, "path")));
    }
    for (const auto& group : list_in(reply, "compileGroups")) {
      target.languages.push_back(text_in(group, "language"));
      for (const auto& folder : list_in(group, "includes")) {
        target.include_folders.push_back(path_from(m_source_folder, text_in(folder, "path")));
      }
    }
    if (reply.contains("link")) {
      for (const auto& part : list_in(reply.at("link"), "commandFragments")) {
        if (text_in(part, "role") != "libraries") continue;
        target.link_libraries.push_back(text_in(part, "fragment"));
      }
    }
    for (const auto& dependency : list_in(reply, "dependencies")) {
      const auto known = m_names.find(text_in(dependency, "id"));
      if (known != m_names.end()) target.dependencies.push_back(known->second);
    }
    return target;
  });
}

const cmake_target* cmake_model::find(const std::string& name) const {
  if (const auto read = m_read.find(name); read != m_read.end()) return &read->second;
  const auto file = m_description_files.find(name);
  if (file == m_description_files.end()) return nullptr;
  return &m_read.emplace(name, read_target(file->second)).first->second;
}

const cmake_target* cmake_model::maker_of(const fs::path& program) const {
  // CMake keeps a symbolic link in a folder's path as it was given.
  const auto makes_it = [&](const cmake_target* target) {
    return target != nullptr && target->file.filename() == program.filename() &&
           fs::weakly_canonical(target->file) == fs::weakly_canonical(program);
  };
  if (const auto* namesake = find(program.filename()); makes_it(namesake)) return namesake;
  const auto all = executables();
  const auto found = std::ranges::find_if(all, makes_it);
  return found == all.end() ? nullptr : *found;
}

std::vector<const cmake_target*> cmake_model::targets() const {
  std::vector<const cmake_target*> all;
  all.reserve(m_description_files.size());
  for (const auto& [name, file] : m_description_files) all.push_back(find(name));
  return all;
}

std::vector<const cmake_target*> cmake_model::executables() const {
  auto found = targets();
  std::erase_if(found, [](const auto* target) { return !target->is_executable(); });
  return found;
}

std::vector<const cmake_target*> cmake_model::with_dependencies(const cmake_target& start) const {
  std::vector<const cmake_target*> found{&start};
  std::set<std::string> seen{start.name};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto& name : found[next]->dependencies) {
      if (seen.insert(name).second) found.push_back(find(name));
    }
  }
  return found;
}
}  // namespace photofinish::workspace
