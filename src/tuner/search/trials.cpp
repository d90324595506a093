#include "tuner/search/trials.hpp"

#include "store/database.hpp"
#include "support/digest.hpp"
#include "support/enumerators.hpp"
#include "support/text.hpp"

namespace photofinish::tuner {
namespace {
constexpr const char* trials_schema = R"(
CREATE TABLE studies (
  id INTEGER PRIMARY KEY, benchmark TEXT NOT NULL, digest TEXT NOT NULL, gpu TEXT NOT NULL,
  driver TEXT NOT NULL, cuda TEXT NOT NULL, toolkit TEXT NOT NULL, cpu TEXT NOT NULL,
  UNIQUE (digest, gpu, driver, cpu));
CREATE TABLE trials (
  id INTEGER PRIMARY KEY, study INTEGER NOT NULL REFERENCES studies, variant TEXT NOT NULL,
  defines TEXT NOT NULL, ended_at TEXT NOT NULL);
CREATE INDEX trials_by_study ON trials (study);
CREATE TABLE cells (
  trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE, cell TEXT NOT NULL,
  status TEXT NOT NULL, reason TEXT NOT NULL, seconds REAL NOT NULL, samples INTEGER NOT NULL,
  digest TEXT NOT NULL, PRIMARY KEY (trial, cell)) WITHOUT ROWID;
)";

constexpr store::database_format trials_format{.contents = "trials",
                                               .application_id = 0x70667475,  // "pftu"
                                               .version = 1,
                                               .schema = trials_schema};
}  // namespace

std::string study_digest(const std::string& of_builds, const std::vector<std::string>& settings) {
  digest all;
  for (const auto& word : settings) all.add(word);
  return settings.empty() ? of_builds : of_builds + all.text();
}

fs::path trials::usual_file() { return store::data_folder("--trials") / "trials.sqlite"; }

trials::trials(const fs::path& file) : m_database(std::make_unique<store::database>(file)) {
  m_database->run("PRAGMA foreign_keys = ON; BEGIN IMMEDIATE");
  if (!m_database->has_tables_of(trials_format)) m_database->create_tables_of(trials_format);
  m_database->run("COMMIT");
}

trials::~trials() = default;

bool trials::has_tried(const std::string& digest_of_builds) {
  auto found = m_database->prepare(
      "SELECT 1 FROM studies JOIN trials ON study = studies.id "
      "WHERE instr(digest, ?) = 1 AND variant != 'base'");
  return found.with(digest_of_builds).next();
}

void trials::open(const study& subject) {
  const auto& [benchmark, digest, gpu, driver, cuda, toolkit, cpu] = subject;
  m_database->prepare("INSERT OR IGNORE INTO studies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")
      .with(benchmark, digest, gpu, driver, cuda, toolkit, cpu)
      .next();
  auto found =
      m_database->prepare("SELECT id FROM studies WHERE (digest, gpu, driver, cpu) = (?, ?, ?, ?)");
  found.with(digest, gpu, driver, cpu).next();
  m_study = found.integer(0);
}

std::vector<std::pair<tune::variant, look>> trials::earlier(const tune::space& variants) {
  auto rows = m_database->prepare(
      "SELECT id, variant, defines, cell, status, reason, seconds FROM trials "
      "JOIN cells ON trial = id WHERE study = ? ORDER BY id");
  rows.with(m_study);
  std::vector<std::pair<tune::variant, look>> found;
  for (std::int64_t latest = -1; rows.next();) {
    const auto values = variants.variant_named(rows.text(1));
    if (!values || !variants.allows(*values) ||
        !std::ranges::is_permutation(variants.definitions(*values), split(rows.text(2), ' '))) {
      continue;
    }
    if (std::exchange(latest, rows.integer(0)) != rows.integer(0)) found.push_back({*values, {}});
    // An outcome that this release does not know cannot win.
    const auto ending = enumerator_named(rows.text(4), outcome::wrong_output);
    found.back().second[rows.text(3)] = {.outcome = ending.value_or(outcome::skipped),
                                         .reason = rows.text(5),
                                         .seconds = rows.real(6)};
  }
  return found;
}

void trials::forget_failures() {
  m_database
      ->prepare(
          "DELETE FROM trials WHERE study = ? AND EXISTS (SELECT 1 FROM cells WHERE trial = id AND "
          "status NOT IN ('measured', 'dropped'))")
      .with(m_study)
      .next();
}

void trials::add(const std::string& name, const std::vector<std::string>& defines,
                 const look& seen) {
  m_database->run("BEGIN IMMEDIATE");
  auto trial = m_database->prepare(
      "INSERT INTO trials VALUES (NULL, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'))");
  const auto id = m_database->insert(trial.with(m_study, name, join(defines, " ")));
  auto row = m_database->prepare("INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [key, cell] : seen) {
    row.with(id, key, std::string(tuner::name(cell.outcome)), cell.reason, cell.seconds,
             cell.samples, cell.digest)
        .next();
  }
  m_database->run("COMMIT");
}
}  // namespace photofinish::tuner
