#include "setup/draft.hpp"

#include "support/format.hpp"
#include "support/text.hpp"

namespace photofinish::setup {
namespace {
constexpr std::size_t line_width = 90;

std::string escaped_for_toml(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped +=
        c < 0x20 || c == 0x7F ? formatted("\\u{:04X}", c) : std::string(1, static_cast<char>(c));
  }
  return escaped;
}

std::string key_line(const char* key, const std::string& value) {
  return formatted("{} = \"{}\"\n", key, escaped_for_toml(value));
}

/// Placeholders need no quotes of ours, and read better without.
std::string word_for_shell(const std::string& argument) {
  auto rest = argument;
  for (const std::string_view placeholder : {"{source}", "{build}"}) {
    if (rest.starts_with(placeholder)) rest.replace(0, placeholder.size(), "x");
  }
  return shell_word(rest) == rest ? argument : shell_word(argument);
}

/// TOML joins the lines that end in a backslash.
std::string command_lines(const char* key, const std::vector<std::string>& arguments) {
  std::vector<std::string> lines{""};
  for (const auto& argument : arguments) {
    const auto word = escaped_for_toml(word_for_shell(argument));
    if (!lines.back().empty() && lines.back().size() + word.size() > line_width - 12) {
      lines.emplace_back();
    }
    lines.back() += (lines.back().empty() ? "" : " ") + word;
  }
  return formatted("{0} = {1}{2}{1}\n", key, lines.size() > 1 ? R"(""")" : R"(")",
                   join(lines, " \\\n  "));
}
}  // namespace

std::vector<std::string> draft::configure_arguments() const {
  const auto source = project.empty() ? "{source}" : "{source}/" + project.string();
  std::vector<std::string> arguments{"cmake", "-S", source, "-B", "{build}", "-G", generator};
  for (const auto& [name, value] : options) arguments.push_back(formatted("-D{}={}", name, value));
  return arguments;
}

std::string draft::text() const {
  std::string text =
      "# How photofinish builds and races this project. `photofinish doctor` checks this file.\n\n"
      "[build]\n";
  if (!directory.empty()) {
    text += "# Your work is built in this folder. Base is configured to match it.\n";
    text += key_line("directory", directory);
  }
  text += command_lines("configure", configure_arguments());
  // Ninja is parallel by itself, and Make with a bare --parallel has no limit.
  text += formatted("command = \"cmake --build {{build}}{} --target {{targets}}\"\n",
                    generator == "Ninja" ? "" : " --parallel $(nproc)");

  text +=
      "\n# Suites are chosen by the files that changed. To decide that yourself, add `paths`.\n";
  for (const auto& suite : suites) {
    if (&suite != suites.data()) text += "\n";
    text += "[[suite]]\n" + key_line("name", suite.name);
    if (suite.target.empty()) text += "# Each program that matches is a suite.\n";
    text += key_line("executable", suite.executable);
    if (!suite.target.empty()) {
      text += formatted("targets = [\"{}\"]\n", escaped_for_toml(suite.target));
    }
    if (!gpu) text += "gpu = false\n";
  }
  return text;
}
}  // namespace photofinish::setup
