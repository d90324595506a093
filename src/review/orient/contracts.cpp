#include "review/gather/edits.hpp"
#include "review/orient/orient.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
struct contract {
  const char* name;
  const char* question;
  bool (*is_named_by)(const token& word, const std::string& lower);
  bool (*covers)(const changed_file& file);
};

bool no_name(const token& /*word*/, const std::string& /*lower*/) { return false; }
bool no_file(const changed_file& /*file*/) { return false; }

// `follows_from_role` raises Python and Tests too.
constexpr std::array<contract, 9> own_contracts{{
    {"Streams", "Does all timed work land on the stream being timed, whoever supplied it?",
     [](const token& word, const std::string& lower) {
       return word == "<<<" || (word.is_name() && contains_any(lower, {"stream"}) &&
                                !ends_with_any(lower, {"stringstream", "fstream", "ostream",
                                                       "istream", "upstream"}));
     },
     no_file},
    {"Timers", "Is the timed region still just the work, for every kind of measurement?",
     [](const token& word, const std::string& lower) {
       return word.is_name() && (contains_any(lower, {"timer"}) ||
                                 word.is_any({"cudaEventRecord", "cudaEventElapsedTime"}));
     },
     no_file},
    {"Tags", "Do the execution tags still describe what the launcher does?",
     [](const token& word, const std::string&) { return word == "exec_tag"; }, no_file},
    {"Axes", "Does the same declaration or -a option still give the same states?",
     [](const token& word, const std::string& lower) {
       return word.is_name() &&
              (contains_any(lower, {"_axis", "_axes", "axis_", "axes_"}) ||
               starts_with_any(lower, {"nvbench_bench", "get_int64", "get_float64"}));
     },
     no_file},
    {"Outputs", "Can existing scripts still read every file and log that is written?",
     [](const token& word, const std::string& lower) {
       if (word.is_string())
         return lower.starts_with("nv/") || ends_with_any(lower, {".json", ".csv"});
       return word.is_any({"add_summary", "add_buffer_size", "ofstream"});
     },
     [](const changed_file& file) {
       return is_product(file.role) && contains_any(file_name_of(file.path), {"printer", "report"});
     }},
    {"Optional libraries", "Does it work with and without CUPTI and NVML?",
     [](const token&, const std::string& lower) { return contains_any(lower, {"cupti", "nvml"}); },
     [](const changed_file& file) {
       return contains_any(lower_case(file.path), {"cupti", "nvml"});
     }},
    {"Build", "Does it still configure, install and package on each supported toolchain?", no_name,
     [](const changed_file& file) {
       return file.role == role::build ||
              (file.role == role::public_header && file.status != "modified");
     }},
    {"Python", "Do the bindings still match?", no_name,
     [](const changed_file& file) {
       return file.role == role::bindings &&
              (is_python(file.path) || contains_any(file.path, {"python/", "bindings/"}));
     }},
    {"Tests", "Is the host side tested, and the device side?", no_name,
     [](const changed_file& file) { return file.role == role::tests; }},
}};

struct changed_word {
  const token* word;
  std::string lower;
  place at;
};

/// The tokens on its added lines, then those on its removed ones.
std::vector<changed_word> changed_words(change& reviewed, const changed_file& file) {
  std::vector<changed_word> found;
  for (const bool is_new : {true, false}) {
    const auto add = [&](const token& word) {
      if (!(is_new ? file.adds(word.line) : file.removes(word.line))) return;
      found.push_back({&word, lower_case(word.text),
                       is_new ? place{file.path, word.line} : file.place_of_old(word.line)});
    };
    const auto& lexed = (is_new ? reviewed.after(file) : reviewed.before(file)).lexed;
    for (const auto& word : lexed.tokens) add(word);
    for (const auto& one : lexed.directives) std::ranges::for_each(one.words, add);
  }
  return found;
}

/// A line within `exec(...)` is timed, and is what the tags describe.
std::optional<place> change_in_launcher(const changed_file& file, const code& m) {
  for (position at = 0; at < m.all().end; ++at) {
    if (m[at] != "exec" || !m.is_member(at) || m[at + 1] != "(") continue;
    if (file.touches(m[at].line, m[m.partner(at + 1)].line)) return place{file.path, m[at].line};
  }
  return std::nullopt;
}

bool has_python_bindings(const tree& files) {
  return std::ranges::any_of(files.paths(), [](const std::string& path) {
    return ends_with_any(path, {".pyx", ".pyi"}) ||
           (is_cpp(path) && contains_any(path, {"python/"}));
  });
}

bool follows_from_role(std::string_view name, change& reviewed, const changed_file& file,
                       bool has_bindings) {
  const bool is_reached =
      (name == "Python" && has_bindings && file.role == role::public_header) ||
      (name == "Tests" && is_product(file.role) && (is_cpp(file.path) || is_python(file.path)));
  return is_reached && changes_code(reviewed, file);
}

template <typename Test>
std::optional<place> first_place_of(const std::vector<changed_word>& words, Test is_wanted) {
  const auto found = std::ranges::find_if(words, is_wanted);
  return found == words.end() ? std::nullopt : std::optional(found->at);
}

std::optional<place> place_touching(const workspace::contract_config& added,
                                    const std::set<std::string>& covered, const changed_file& file,
                                    const std::vector<changed_word>& words) {
  auto at = first_place_of(
      words, [&](auto& one) { return std::ranges::count(added.names, one.word->text) > 0; });
  if (!at && (covered.contains(file.path) || covered.contains(file.old_path)))
    at = file.first_place();
  return at;
}
}  // namespace

std::vector<raised_contract> contracts_touched(change& reviewed,
                                               const std::vector<changed_file>& in_order) {
  const auto& added = reviewed.config.review.contracts;
  std::vector<raised_contract> raised;
  std::vector<std::set<std::string>> covered;
  raised.reserve(own_contracts.size() + added.size());
  covered.reserve(added.size());
  for (const auto& one : own_contracts) raised.push_back({one.name, one.question});
  for (const auto& one : added) {
    raised.push_back({one.name, one.question});
    covered.push_back(reviewed.matching(one.paths));
  }
  const bool has_bindings = has_python_bindings(reviewed.head);

  for (const auto& file : in_order) {
    const auto words = changed_words(reviewed, file);
    const auto in_launcher = change_in_launcher(file, reviewed.after(file).tokens);
    auto into = raised.begin();
    for (const auto& own : own_contracts) {
      auto at =
          first_place_of(words, [&](auto& one) { return own.is_named_by(*one.word, one.lower); });
      if (!at && starts_with_any(own.name, {"Streams", "Timers", "Tags"})) at = in_launcher;
      if (!at && file.role != role::docs &&
          (own.covers(file) || follows_from_role(own.name, reviewed, file, has_bindings))) {
        at = file.first_place();
      }
      if (at) into->places.push_back(*at);
      ++into;
    }
    for (std::size_t index = 0; index < added.size(); ++index, ++into) {
      const auto at = place_touching(added[index], covered[index], file, words);
      if (at) into->places.push_back(*at);
    }
  }
  std::erase_if(raised, [](const raised_contract& one) { return one.places.empty(); });
  return raised;
}
}  // namespace photofinish::review
