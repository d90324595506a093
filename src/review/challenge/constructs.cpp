#include "review/challenge/challenge.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace photofinish::review {
namespace {
enum class trend : std::uint8_t { gained, lost };
enum class scope : std::uint8_t { product, benchmarks, tests };

/// `question` follows "NAME gains WORD." or "NAME loses WORD."
struct construct {
  scope in;
  trend when;
  theme about;
  const char* beginnings;  // of its names, between spaces
  const char* question;
};

constexpr std::array<construct, 22> constructs{{
    {scope::product, trend::lost, theme::assumptions, "__syncthreads __syncwarp __threadfence",
     "What orders the threads' reads and writes now, and has racecheck seen it?"},
    {scope::product, trend::gained, theme::assumptions, "__syncthreads",
     "Does every thread of the block reach it, in the last, partial block too?"},
    {scope::product, trend::gained, theme::assumptions,
     "__shfl __ballot __any_sync __all_sync __match_",
     "Is every lane of the mask active there, when the size is no multiple of 32?"},
    {scope::product, trend::gained, theme::assumptions, "reinterpret_cast",
     "What guarantees the alignment, for a pointer into the middle of a buffer?"},
    {scope::product, trend::gained, theme::assumptions, "__restrict __ldg",
     "Does any caller pass the same buffer as input and output?"},
    {scope::product, trend::gained, theme::assumptions, "__shared__",
     "Does it fit on the oldest supported GPU with the widest type, and at what occupancy?"},
    {scope::product, trend::gained, theme::promises, "atomicAdd atomicExch atomicCAS",
     "Do results now depend on the order of threads, and how fast is it when all hit one address?"},
    {scope::product, trend::lost, theme::assumptions, "atomic",
     "What keeps two threads from writing the same place now?"},
    {scope::product, trend::gained, theme::assumptions, "__CUDA_ARCH__ NV_IF_TARGET asm",
     "What do the other supported GPUs run, and is that path built and tested?"},
    {scope::product, trend::gained, theme::assumptions, "__launch_bounds__",
     "Does every launch stay within it, and does the register limit cause spills?"},
    {scope::product, trend::gained, theme::promises,
     "cudaDeviceSynchronize cudaStreamSynchronize synchronize",
     "Did callers rely on it not waiting, to overlap work or to capture a graph?"},
    {scope::product, trend::lost, theme::assumptions,
     "cudaDeviceSynchronize cudaStreamSynchronize synchronize",
     "Does the host read or free anything that the GPU may still be using?"},
    {scope::product, trend::gained, theme::promises,
     "cudaMalloc device_vector device_uvector device_buffer",
     "Was it promised not to allocate, and what is its peak memory on the largest input?"},
    {scope::product, trend::gained, theme::promises,
     "__fdividef __expf __logf __powf __sinf __cosf",
     "Which inputs lose accuracy, and does any test bound the error?"},
    {scope::product, trend::lost, theme::assumptions,
     "throw assert static_assert CUDF_EXPECTS raise",
     "What now happens to the input that this refused?"},
    {scope::product, trend::gained, theme::breakage, "throw static_assert CUDF_EXPECTS raise",
     "Which calls that work today are refused from now on?"},
    {scope::product, trend::gained, theme::simplicity, "getenv virtual",
     "Is there a second case that needs it, or would a plain argument do?"},
    {scope::benchmarks, trend::lost, theme::assumptions, "sync",
     "Is it certain that nothing in the launcher waits for the GPU, for any axis value?"},
    {scope::benchmarks, trend::gained, theme::promises, "skip",
     "Which states stop being measured, and are they the slow ones?"},
    {scope::tests, trend::gained, theme::promises, "GTEST_SKIP DISABLED_ SKIP skip xfail",
     "What did it guard, and what guards that now?"},
    {scope::tests, trend::lost, theme::promises, "EXPECT_ ASSERT_ REQUIRE CHECK assert",
     "Did the change break what this asserted?"},
    {scope::tests, trend::gained, theme::promises, "EXPECT_NEAR ASSERT_NEAR approx Approx allclose",
     "Where does the tolerance come from, and were results exact before?"},
}};

struct changed_side {
  const source* file;
  std::vector<const token*> words;  // the names and signs on the lines that differ

  changed_side(const source& of, const std::function<bool(int)>& differs) : file(&of) {
    const auto add = [&](const token& word) {
      if (!word.is_string() && differs(word.line)) words.push_back(&word);
    };
    std::ranges::for_each(of.lexed.tokens, add);
    for (const auto& one : of.lexed.directives) std::ranges::for_each(one.words, add);
  }

  std::vector<const token*> uses_of(const strings& beginnings) const {
    std::vector<const token*> found;
    for (const auto* word : words) {
      for (const auto& beginning : beginnings) {
        // A short word must be whole, or `sync` would match `synchronize`.
        const bool must_be_whole = beginning.size() <= 5 && beginning.back() != '_';
        if (!(must_be_whole ? word->text == beginning : word->text.starts_with(beginning)))
          continue;
        found.push_back(word);
        break;
      }
    }
    return found;
  }

  std::string function_at(int line, const std::string& path) const {
    for (const auto& one : file->declarations) {
      if (one.is_function() && file->tokens[one.whole.begin].line <= line &&
          line <= file->tokens[one.whole.end - 1].line && !looks_like_macro(file->tokens[one.at])) {
        return one.name;
      }
    }
    return file_name_of(path);
  }
};

/// As in `int i = blockIdx.x * blockDim.x + threadIdx.x`.
bool is_narrow_index(const code& m, const binding& variable) {
  return m.find(variable.value, {"blockIdx"}) && m.find(variable.value, {"*"}) &&
         !m.find(variable.value, {"size_t", "int64_t", "uint64_t", "long", "static_cast"});
}

/// As in `if (n < 1024)`.
bool is_threshold(const code& m, position at) {
  if (m[at] != "if" || m[at + 1] != "(") return false;
  const auto condition = m.inside(at + 1);
  for (auto word = condition.begin; word < condition.end; ++word) {
    if (m[word].kind == token_kind::number && m[word].text.size() > 2 &&
        m[word - 1].is_any({"<", ">", "<=", ">="})) {
      return true;
    }
  }
  return false;
}

void ask_of_statements(const changed_file& file, const changed_side& now, const code& old,
                       questionnaire& into) {
  const auto& m = now.file->tokens;
  const auto old_text = old.text(old.all());
  const auto ask = [&](const char* kind, theme about, stretch part, const char* question) {
    const auto text = m.text(part);
    const int line = m[part.begin].line;
    if (!file.touches(line, m[part.end - 1].line) || old_text.find(text) != std::string::npos)
      return;
    into.ask(kind, about, {file.path, line},
             formatted("{} now has '{}'. {}", now.function_at(line, file.path), shortened(text, 70),
                       question));
  };
  for (const auto& variable : m.bindings(m.all())) {
    if (!is_narrow_index(m, variable)) continue;
    ask("index", theme::assumptions, {variable.name, variable.value.end},
        "That product has 32 bits. What happens from 2^31 items up?");
  }
  for (position at = 0; at < m.all().end; ++at) {
    if (m[at] == "<<<" && m.partner(at) > at) {
      ask("grid", theme::assumptions, {at, m.partner(at) + 3},
          "What is the grid for an empty input, and for the largest?");
    } else if (is_threshold(m, at)) {
      ask("threshold", theme::promises, {at, m.after(at + 1)},
          "On which GPU was that limit found, and do tests and benchmarks cover both sides of it?");
    }
  }
}
}  // namespace

void ask_of_constructs(change& reviewed, const changed_file& file, questionnaire& into) {
  if (file.role == role::build || (file.is_deleted() && file.role != role::tests)) return;
  const changed_side now(reviewed.after(file), [&](int line) { return file.adds(line); });
  const changed_side was(reviewed.before(file), [&](int line) { return file.removes(line); });
  auto in = file.role == role::tests ? scope::tests : scope::benchmarks;
  if (is_product(file.role)) in = scope::product;

  for (const auto& one : constructs) {
    // Nothing that a new file does can break its callers, or loosen its tests.
    const bool needs_past = one.about == theme::breakage || in != scope::product;
    if (one.in != in || (needs_past && file.status == "added")) continue;
    const bool is_gained = one.when == trend::gained;
    const auto beginnings = split(one.beginnings, ' ');
    const auto& side = is_gained ? now : was;
    const auto uses = side.uses_of(beginnings);
    if (uses.size() <= (is_gained ? was : now).uses_of(beginnings).size()) continue;
    const int line = uses[0]->line;
    into.ask(one.question, one.about, is_gained ? place{file.path, line} : file.place_of_old(line),
             formatted("{} {} {}. {}", side.function_at(line, file.path),
                       is_gained ? "gains" : "loses", uses[0]->text, one.question));
  }
  if (in == scope::product) ask_of_statements(file, now, was.file->tokens, into);
}
}  // namespace photofinish::review
