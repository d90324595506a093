#include "transfer/cli/flags.hpp"

#include "support/error.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "support/units.hpp"
#include "support/version.hpp"
#include "transfer/cli/quantities.hpp"
#include "transfer/cli/values.hpp"
#include "transfer/inputs/synthetic.hpp"

#include <getopt.h>

#include <algorithm>

namespace photofinish::transfer {
namespace {
/// Some flags change what others mean, whatever their order.
struct parse_state : command_line {
  bool is_data_only = false;
  bool sweeps = false;
  bool shapes_synthetic = false;
};

using text_value = const std::string&;

struct flag {
  char letter;  // or 0
  const char* name;
  const char* value;  // null if it takes none
  const char* help;
  void (*apply)(parse_state&, text_value);
};

std::string help_text();

template <typename Enum>
Enum named(const char* kind, text_value word, std::span<const char* const> names) {
  return static_cast<Enum>(position_among(kind, word, names));
}

std::size_t count_from(text_value text, std::int64_t least) {
  return static_cast<std::size_t>(whole_number(text, least, 100'000));
}

constexpr std::array all_flags{
    flag{'F', "files", "GLOB",
         "Parquet or plain files, or a folder. Rank r reads match r modulo their number",
         [](parse_state& to, text_value text) { to.asked.file_patterns.push_back(text); }},
    flag{0, "synthetic", "KINDS",
         "Seeded data instead, a column for each of: integers, timestamps, text, entropy:BITS, "
         "repeats:TIMES, random, zeros",
         [](parse_state& to, text_value text) {
           to.asked.synthetic_kinds = listed_items(text);
           for (const auto& kind : to.asked.synthetic_kinds) check_synthetic_kind(kind);
         }},
    flag{0, "size", "SIZE", "Of each rank's synthetic data (256MiB)",
         [](parse_state& to, text_value text) {
           to.asked.synthetic_bytes = parse_size(text);
           to.shapes_synthetic = true;
         }},
    flag{0, "seed", "N", "Of the synthetic data (1)",
         [](parse_state& to, text_value text) {
           to.asked.seed = whole_number(text, 0, INT64_MAX);
           to.shapes_synthetic = true;
         }},
    flag{'P', "packing", "MODE", "table: one buffer; column: one for each column (table)",
         [](parse_state& to, text_value text) {
           to.asked.packing = named<packing_mode>("packing", text, {packing_names.data(), 2});
         }},
    flag{'D', "data-only", nullptr, "Each of Arrow's buffers apart, with no metadata. Overrides -P",
         [](parse_state& to, text_value) { to.is_data_only = true; }},
    flag{'A', "codec", "NAMES",
         "lz4, zstd, snappy, cascaded, ans; a list, or all (cascaded on a GPU, else lz4)",
         [](parse_state& to, text_value text) { set_algorithms(to.asked, text); }},
    flag{'K', "codec-options", "K=V,...",
         "chunk_size (64KiB); Cascaded's rle (1), delta (1), bitpack (1) and element_bytes (the "
         "data's); level (1) of Zstd on the CPU",
         [](parse_state& to, text_value text) { set_codec_options(to.asked, text); }},
    flag{0, "chunk-sizes", "SIZES", "Try each of these",
         [](parse_state& to, text_value text) { to.asked.chunk_sizes = chunk_sizes_in(text); }},
    flag{0, "sweep", nullptr,
         "-A all --chunk-sizes 16KiB,64KiB,256KiB,1MiB, unless those are given",
         [](parse_state& to, text_value) { to.sweeps = true; }},
    flag{0, "segment", "SIZE",
         "Raw bytes in a message (on a GPU 2,048 chunks, 3,072 for ans; else 1MiB)",
         [](parse_state& to, text_value text) {
           const auto bytes = to.asked.segment_bytes = parse_size(text);
           if (bytes == 0 || bytes > most_bytes_per_frame) throw bad_input("give 1 B to 1 GiB");
         }},
    flag{0, "lanes", "N", "Segments compressed at once, and decompressed (4 on a GPU, else 1)",
         [](parse_state& to, text_value text) { to.asked.lanes = whole_number(text, 1, 256); }},
    flag{0, "device", "KIND", "gpu or cpu (gpu, if every rank has one)",
         [](parse_state& to, text_value text) {
           to.asked.device = named<processor>("device", text, std::array{"cpu", "gpu"});
         }},
    flag{'m', "allocator", "NAME", "Of GPU memory: cuda, pool, async or managed (pool)",
         [](parse_state& to, text_value text) {
           to.asked.allocator = named<allocator_kind>("allocator", text, allocator_names);
         }},
    flag{'M', "memory-trace", "PREFIX", "Trace allocations to PREFIX<rank>.csv",
         [](parse_state& to, text_value text) { to.asked.trace_prefix = text; }},
    flag{'C', "transport", "NAME", "mpi, or ucx, also as ucxx (mpi)",
         [](parse_state& to, text_value text) {
           const auto word = lower_case(text) == "ucxx" ? "ucx" : text;
           to.asked.transport = named<transport_kind>("transport", word, transport_names);
         }},
    flag{0, "staged", nullptr, "Go through pinned memory even if the transport takes the GPU's",
         [](parse_state& to, text_value) { to.asked.forces_staging = true; }},
    flag{0, "link-rate", "RATE", "Pace each sender to a slower link: 1.5GB/s, 25Gbit/s",
         [](parse_state& to, text_value text) { to.asked.link_rate = parse_link_rate(text); }},
    flag{0, "check-break-even", nullptr, "Also find each break-even speed by pacing",
         [](parse_state& to, text_value) { to.asked.checks_break_even = true; }},
    flag{0, "timeout", "TIME", "Give up on a rank that is silent for this long (60s)",
         [](parse_state& to, text_value text) { to.asked.timeout = parse_duration(text); }},
    flag{'r', "runs", "N", "Measured runs (5)",
         [](parse_state& to, text_value text) { to.asked.runs = count_from(text, 1); }},
    flag{'w', "warm-ups", "N", "Runs before those (1)",
         [](parse_state& to, text_value text) { to.asked.warm_ups = count_from(text, 0); }},
    flag{'p', "exchanges", "N", "Whole exchanges in a run, which gives their mean (1)",
         [](parse_state& to, text_value text) { to.asked.exchanges = count_from(text, 1); }},
    flag{0, "format", "NAME", "text, markdown or json (text)",
         [](parse_state& to, text_value text) {
           to.format = named<output_format>("format", text, std::array{"text", "markdown", "json"});
         }},
    flag{0, "json", "FILE", "Also save the JSON",
         [](parse_state& to, text_value text) {
           if (text == "-") throw bad_input("for the standard output, use --format json");
           to.json_path = text;
         }},
    flag{0, "plot", "FILE.svg", "Save a plot of throughput against link speed",
         [](parse_state& to, text_value text) {
           if (!lower_case(text).ends_with(".svg")) throw bad_input("the name must end in .svg");
           to.plot_path = text;
         }},
    flag{'v', "verbose", nullptr, "Show every rank's runs and choices in a sweep too",
         [](parse_state& to, text_value) { to.shows_every_run = true; }},
    flag{0, "log-steps", nullptr, "Write each rank's steps to standard error, to find a slow one",
         [](parse_state& to, text_value) { to.asked.logs_steps = true; }},
    flag{0, "list-states", nullptr, "Only name the states that the JSON would hold",
         [](parse_state& to, text_value) { to.only_lists = true; }},
    flag{0, "version", nullptr, "Show the release",
         [](parse_state& to, text_value) {
           to.reply = formatted("photofinish-transfer {}\n", version());
         }},
    flag{'h', "help", nullptr, "Show this",
         [](parse_state& to, text_value) { to.reply = help_text(); }},
};

std::string help_text() {
  constexpr std::size_t flag_column = 32;
  std::string text =
      "Tells whether compress + send + decompress beats sending raw, for your data on this link.\n"
      "Usage: mpirun -n 2 --bind-to none photofinish-transfer (-F GLOB | --synthetic KINDS) "
      "[FLAGS]\n\n";
  for (const auto& each : all_flags) {
    const auto names =
        formatted("{} --{} {}", each.letter == 0 ? "   " : formatted("-{},", each.letter),
                  each.name, each.value == nullptr ? "" : each.value);
    text += formatted(
        "  {:{}}{}\n", names, flag_column - 2,
        join(wrapped(each.help, 100 - flag_column), "\n" + std::string(flag_column, ' ')));
  }
  return text + R"(
Examples:
  mpirun -n 2 --bind-to none photofinish-transfer -F 'data/*.parquet' --sweep --plot link.svg
  mpirun -n 2 --bind-to none photofinish-transfer --synthetic text -A lz4,zstd --link-rate 10Gbit/s

Exit codes: 0 finished, 1 wrong bytes arrived, 2 bad input, 3 could not finish.
)";
}

/// What getopt gives for a flag.
int code_of(const flag& which) {
  return which.letter != 0 ? which.letter : 256 + static_cast<int>(&which - all_flags.data());
}

void apply_flag(parse_state& state, int code, const char* word) {
  for (const auto& each : all_flags) {
    if (code == ':' && optopt == code_of(each)) {
      throw bad_input(formatted("{} needs a value: {}", word, each.value));
    }
    if (code != code_of(each)) continue;
    try {
      return each.apply(state, optarg == nullptr ? "" : optarg);
    } catch (const std::exception& error) {
      const auto letter = each.letter == 0 ? "" : formatted("-{}, ", each.letter);
      throw bad_input(formatted("{}--{}: {}", letter, each.name, error.what()));
    }
  }
  const auto given = optopt > 0 && optopt < 256 && !std::string_view(word).starts_with("--")
                         ? formatted("-{:c}", optopt)
                         : word;
  throw bad_input(formatted("{} is not understood. See --help", shell_word(given)));
}

/// getopt would take an abbreviation, which the next new flag could make ambiguous.
void require_whole_name(std::string_view word) {
  if (!word.starts_with("--") || word == "--") return;
  std::vector<std::string> known;
  known.reserve(all_flags.size());
  for (const auto& each : all_flags) known.push_back(formatted("--{}", each.name));
  const auto name = word.substr(0, word.find('='));
  if (std::ranges::find(known, name) != known.end()) return;
  throw bad_input(not_among("flag", name, known) + " See --help");
}

void apply_flags(parse_state& state, int argc, char** argv) {
  std::string letters = "+:";
  std::vector<option> names;
  for (const auto& each : all_flags) {
    const bool has_value = each.value != nullptr;
    if (each.letter != 0) letters += each.letter + std::string(has_value ? ":" : "");
    names.push_back(
        {each.name, has_value ? required_argument : no_argument, nullptr, code_of(each)});
  }
  names.emplace_back();
  optind = 0;
  while (!state.reply) {
    if (const int next = std::max(optind, 1); next < argc) require_whole_name(argv[next]);
    const int code = ::getopt_long(argc, argv, letters.c_str(), names.data(), nullptr);
    if (code == -1) break;
    apply_flag(state, code, argv[optind - 1]);
  }
  if (!state.reply && optind < argc) {
    throw bad_input(formatted("{} is the value of no flag. If the shell expanded a glob, quote it",
                              shell_word(argv[optind])));
  }
}
}  // namespace

command_line parse_command_line(int argc, char** argv) {
  parse_state state;
  auto& asked = state.asked;
  asked.chunk_sizes.clear();
  apply_flags(state, argc, argv);
  if (state.reply) return state;

  if (asked.file_patterns.empty() == asked.synthetic_kinds.empty()) {
    throw bad_input("give one input: -F GLOB, or --synthetic KINDS such as integers,text");
  }
  if (state.shapes_synthetic && asked.synthetic_kinds.empty()) {
    throw bad_input("--size and --seed are only for --synthetic; a file is sent whole");
  }
  if (state.is_data_only) asked.packing = packing_mode::data_only;
  if (state.sweeps && asked.algorithms.empty()) asked.wants_all_algorithms = true;
  if (asked.chunk_sizes.empty()) {
    asked.chunk_sizes =
        state.sweeps ? chunk_sizes_in("16KiB,64KiB,256KiB,1MiB") : request{}.chunk_sizes;
  }
  return state;
}
}  // namespace photofinish::transfer
