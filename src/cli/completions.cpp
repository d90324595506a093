#include "cli/output.hpp"

#include <array>

// The scripts know no command or flag. They ask the program (suggestions.hpp), so a saved one is
// never out of date.
namespace photofinish::cli {
namespace {
constexpr const char* bash_script = R"script(# Completion of photofinish, for bash.
_photofinish() {
  local line=${COMP_LINE:0:COMP_POINT} words=() at piece kind word

  # Bash splits words at = and :, so join the pieces that no blank parts.
  for ((at = 0; at <= COMP_CWORD; at++)); do
    [[ $at -gt 0 && $line != [[:space:]]* ]] || words+=("")
    line=${line#"${line%%[![:space:]]*}"}
    piece=${line:0:${#COMP_WORDS[at]}}
    words[-1]+=$piece
    line=${line#"$piece"}
  done
  local stays=${words[-1]%"$2"}
  # shellcheck disable=SC2162 # it is here to remove the backslashes
  IFS= read word <<<"${words[-1]}"
  words[-1]=$word

  COMPREPLY=()
  {
    read -r kind
    while IFS=$'\t' read -r word _; do
      printf -v word %q "$word"
      COMPREPLY+=("${word#"$stays"}")
    done
  } < <("${1/#\~\//$HOME/}" --complete "${words[@]:1}" 2>/dev/null)
  case $kind in
  files) compopt -o default ;;
  folders) compopt -o dirnames ;;
  esac
}
complete -F _photofinish photofinish
)script";

constexpr const char* zsh_script = R"script(#compdef photofinish
_photofinish() {
  local line program=${(Q)words[1]/#\~\//$HOME/}
  local -a answer offers
  answer=(${(f)"$($program --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
  case $answer[1] in
  files) compset -P 1 '--*='; _files ;;
  folders) compset -P 1 '--*='; _files -/ ;;
  *)
    for line in ${answer[2,-1]//(#m)[\\:]/\\$MATCH}; do offers+=(${${line%$'\t'}/$'\t'/:}); done
    _describe -t words photofinish offers
    ;;
  esac
}

# It is either loaded from $fpath for a first completion, or sourced.
if [[ $funcstack[1] == _photofinish ]]; then
  _photofinish "$@"
else
  compdef _photofinish photofinish
fi
)script";

constexpr const char* fish_script = R"script(# Completion of photofinish, for fish.
function __photofinish_answer
    set -l words (commandline -opc)
    set -l typed (commandline -ct | string unescape)
    set -l program (string replace -r '^~(?=/)' ~ -- $words[1])
    set -e words[1]
    command -q $program; and $program --complete $words "$typed" 2>/dev/null
end

function __photofinish_wants_files
    set -l answer (__photofinish_answer)
    test "$answer[1]" = files
end

function __photofinish_offers
    set -l answer (__photofinish_answer)
    if test "$answer[1]" = folders
        __fish_complete_directories
    else
        set -e answer[1]
        string join \n -- $answer
    end
end

complete -c photofinish -e
complete -c photofinish -n 'not __photofinish_wants_files' -f -a '(__photofinish_offers)'
)script";
}  // namespace

subcommand completions_command() {
  const auto shell = std::make_shared<std::optional<std::size_t>>();
  return {.name = "completions",
          .summary = "Print the completion script for bash, zsh or fish.",
          .details = "It completes commands, flags, their choices, git's refs, files and folders.",
          .flags = {choice_flag<std::size_t>("shell", *shell,
                                             {.names = "SHELL",
                                              .help = "bash, zsh or fish.",
                                              .choices = {"bash", "zsh", "fish"},
                                              .required = true})},
          .examples = {{"In ~/.bashrc", "source <(photofinish completions bash)"},
                       {"In ~/.zshrc, after compinit", "source <(photofinish completions zsh)"},
                       {"In ~/.config/fish/config.fish", "photofinish completions fish | source"}},
          .run = [shell] {
            if (!*shell) throw bad_input("name the SHELL: bash, zsh or fish");
            print_text(std::array{bash_script, zsh_script, fish_script}.at(**shell));
            return exit_code::fine;
          }};
}
}  // namespace photofinish::cli
