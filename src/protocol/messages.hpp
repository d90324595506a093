#pragma once

#include "results/gpu_work.hpp"
#include "results/run.hpp"

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// What a race and a linked benchmark say to each other: see docs/protocol.md. The two may be
/// different releases, so a version's messages never change, except by gaining optional keys.
namespace photofinish::protocol {
inline constexpr int oldest_version = 1;
inline constexpr int newest_version = 1;

/// Set by the race to the number of the socket that the benchmark inherits.
inline constexpr const char* socket_variable = "PHOTOFINISH_RACE_FD";

/// How a linked benchmark's `--help` begins, by which a race tells it from one that links NVBench.
inline constexpr const char* help_opening = "Runs this program's benchmarks.";

struct violation : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// From the benchmark.
struct hello {
  int oldest = oldest_version;
  int newest = newest_version;
  std::string release;
};
struct catalog {
  std::vector<results::state_id> states;
  std::vector<std::string> unmatched;  // -b values that name nothing in this program
  bool uses_cuda_already = false;      // as a custom main with a memory pool does
};
struct refusal {
  std::string reason;
};
struct started {
  std::string gpu;  // empty if there is none, or none was asked for
};
struct ready {
  double seconds_per_sample = 0;  // wall time, the harness's own work included
};
struct samples {
  std::vector<double> seconds;
};
struct left {
  results::state_ending ending;
  std::string warning;
  std::optional<results::traced_work> trace;  // an older harness sends none
};

// From the race.
struct welcome {
  int version = newest_version;
};
struct start {
  bool driver = false;  // load it, which leaves the GPU alone
  bool gpu = false;     // create a context too
  int cpu = -1;         // where both sides begin each turn, since cores differ in speed
};
struct enter {
  std::size_t state = 0;  // a position in the catalog
  bool trace = false;     // after `leave`, trace a few more calls
};
struct measure {
  int discarded = 0;
  int kept = 0;
};
struct leave {};
struct quit {};

using message = std::variant<hello, catalog, refusal, started, ready, samples, left, welcome, start,
                             enter, measure, leave, quit>;

/// One line of JSON, without the newline.
std::string encode(const message& content);

/// @throws violation
message decode(std::string_view line);

const char* type_name(const message& content);

/// @throws violation if `content` is another kind of message.
template <typename Expected>
Expected expect(message content) {
  if (auto* expected = std::get_if<Expected>(&content)) return std::move(*expected);
  throw violation(std::string("expected '") + type_name(Expected{}) + "' but got '" +
                  type_name(content) + "'");
}

/// The newest version that both speak.
/// @throws violation if there is none.
int agree_on_version(const hello& greeting);
}  // namespace photofinish::protocol
