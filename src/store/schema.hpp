#pragma once

#include "store/database.hpp"

namespace photofinish::store {
// Results are clustered by state, so that one trend is one short scan.
inline constexpr const char* schema = R"(
CREATE TABLE races (
  id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, started_at TEXT NOT NULL,
  base_label TEXT NOT NULL, base_sha TEXT NOT NULL, base_edits TEXT NOT NULL,
  target_label TEXT NOT NULL, target_sha TEXT NOT NULL, target_edits TEXT NOT NULL,
  pull_request INTEGER NOT NULL, gpu TEXT NOT NULL, driver TEXT NOT NULL, cuda TEXT NOT NULL,
  toolkit TEXT NOT NULL, cpu TEXT NOT NULL);
CREATE TABLE states (
  id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, suite TEXT NOT NULL,
  benchmark TEXT NOT NULL, device INTEGER, metric TEXT NOT NULL);
CREATE TABLE axes (
  state INTEGER REFERENCES states, position INTEGER, name TEXT NOT NULL, value TEXT NOT NULL,
  PRIMARY KEY (state, position)) WITHOUT ROWID;
CREATE TABLE results (
  state INTEGER REFERENCES states, race INTEGER REFERENCES races, status TEXT NOT NULL,
  base REAL, target REAL, delta REAL, low REAL, high REAL, threshold REAL,
  broke INTEGER NOT NULL, accepted INTEGER NOT NULL,
  PRIMARY KEY (state, race)) WITHOUT ROWID;
CREATE TABLE announcements (
  processor TEXT, state INTEGER REFERENCES states, sha TEXT,
  PRIMARY KEY (processor, state, sha)) WITHOUT ROWID;
)";

inline constexpr database_format history_format{.contents = "history",
                                                .application_id = 0x50464831,  // "PFH1"
                                                .version = 1,
                                                .schema = schema};
}  // namespace photofinish::store
