#pragma once

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/format.hpp"
#include "support/process.hpp"

#include <sqlite3.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

/// SQLite behind owning types. A damaged or foreign file is bad_input; the rest cannot_finish.
namespace photofinish::store {
inline void check(int code, sqlite3* connection, const fs::path& file) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  const auto cause = formatted("{}: {}", file.string(), sqlite3_errmsg(connection));
  if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_CANTOPEN) {
    throw bad_input("cannot use the database " + cause);
  }
  throw cannot_finish("cannot use the database " + cause);
}

class statement {
 public:
  statement(sqlite3* connection, fs::path file, const std::string& sql)
      : m_connection(connection), m_file(std::move(file)) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(connection, sql.c_str(), -1, &prepared, nullptr), connection, m_file);
    m_handle.reset(prepared);
  }

  /// Starts again, with these parameters.
  statement& with(const auto&... parameters) {
    sqlite3_reset(handle());
    int place = 0;
    (check(bind(++place, parameters), m_connection, m_file), ...);
    return *this;
  }

  /// False when no row is left.
  bool next() {
    const int code = sqlite3_step(handle());
    check(code, m_connection, m_file);
    return code == SQLITE_ROW;
  }

  bool is_null(int column) const { return sqlite3_column_type(handle(), column) == SQLITE_NULL; }
  std::int64_t integer(int column) const { return sqlite3_column_int64(handle(), column); }
  double real(int column) const { return sqlite3_column_double(handle(), column); }
  std::string text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(handle(), column));
    if (bytes == nullptr) return {};
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle(), column))};
  }

 private:
  sqlite3_stmt* handle() const { return m_handle.get(); }

  int bind(int place, double value) { return sqlite3_bind_double(handle(), place, value); }
  int bind(int place, std::integral auto value) {
    return sqlite3_bind_int64(handle(), place, static_cast<std::int64_t>(value));
  }
  int bind(int place, const std::string& value) {
    return sqlite3_bind_text64(handle(), place, value.data(), value.size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }
  template <typename T>
  int bind(int place, const std::optional<T>& value) {
    return value ? bind(place, *value) : sqlite3_bind_null(handle(), place);
  }

  sqlite3* m_connection;
  fs::path m_file;
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> m_handle{nullptr, sqlite3_finalize};
};

/// One kind of our files. Released ones must stay readable: a change to the schema needs a new
/// version, and a migration to it.
struct database_format {
  const char* contents;  // for messages
  std::int64_t application_id;
  std::int64_t version;
  const char* schema;
};

/// Where the databases are, unless `flag` names another file.
inline fs::path data_folder(const char* flag) {
  const fs::path data = environment_variable("XDG_DATA_HOME");
  if (!data.empty()) return data / "photofinish";
  const fs::path home = environment_variable("HOME");
  if (home.empty()) throw bad_input(formatted("HOME is not set, so name a file with {}", flag));
  return home / ".local/share/photofinish";
}

/// Closing it undoes a transaction that was not committed.
class database {
 public:
  /// Creates the file and its folder if they are missing.
  explicit database(const fs::path& file) : m_file(fs::absolute(file)) {
    constexpr int patience_ms = 120'000;  // for another process's transaction
    fs::create_directories(m_file.parent_path());
    sqlite3* opened = nullptr;
    const int code =
        sqlite3_open_v2(m_file.c_str(), &opened,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(opened);
    check(code, opened, m_file);
    sqlite3_busy_timeout(opened, patience_ms);
  }

  /// False if it is blank.
  /// @throws bad_input if it is of another kind, or from a later release.
  bool has_tables_of(const database_format& format) {
    const auto owner = number("PRAGMA application_id");
    const auto version = number("PRAGMA user_version");
    if (owner == 0 && version == 0 && number("SELECT count(*) FROM sqlite_master") == 0)
      return false;
    if (owner != format.application_id || version < 1) {
      throw bad_input(formatted("{} is another kind of database, not photofinish's {}",
                                m_file.string(), format.contents));
    }
    if (version > format.version) {
      throw bad_input(
          formatted("{} holds the {} in version {}, and this release reads up to version {}. Use a "
                    "newer photofinish",
                    m_file.string(), format.contents, version, format.version));
    }
    return true;
  }

  void create_tables_of(const database_format& format) {
    run(formatted("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", format.application_id,
                  format.version, format.schema));
  }

  void run(const std::string& sql) {
    auto* connection = m_connection.get();
    check(sqlite3_exec(connection, sql.c_str(), nullptr, nullptr, nullptr), connection, m_file);
  }
  statement prepare(const std::string& sql) { return {m_connection.get(), m_file, sql}; }
  std::int64_t number(const std::string& sql) {
    auto query = prepare(sql);
    return query.next() ? query.integer(0) : 0;
  }

  /// The id of the row that `insertion` added, unless it was ignored.
  std::optional<std::int64_t> insert(statement& insertion) {
    insertion.next();
    if (sqlite3_changes(m_connection.get()) == 0) return std::nullopt;
    return sqlite3_last_insert_rowid(m_connection.get());
  }

 private:
  fs::path m_file;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> m_connection{nullptr, sqlite3_close_v2};
};
}  // namespace photofinish::store
