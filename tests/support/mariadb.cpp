#include "support/mariadb.hpp"

#include <vector>

#include "support/server.hpp"

namespace vt::test {

// Without grant tables the server needs no mariadb-install-db, which takes seconds.
MariaDb::MariaDb() {
  std::filesystem::create_directories(folder_ / "data/test");
  process_.emplace(std::vector<std::string>{
      "/usr/sbin/mariadbd", "--no-defaults", "--user=root", "--skip-grant-tables",
      "--datadir=" + (folder_ / "data").string(), "--socket=" + (folder_ / "socket").string(),
      "--tmpdir=" + folder_.path().string(), "--bind-address=127.0.0.1",
      "--port=" + std::to_string(port_), "--skip-name-resolve", "--max-connections=1000",
      "--back-log=1000", "--innodb-buffer-pool-size=16M", "--innodb-log-file-size=4M",
      "--innodb-flush-log-at-trx-commit=0"});
  await_message(*process_, "ready for connections");
}

std::string MariaDb::query(const std::string& sql) const {
  return output_of({"mariadb", "--no-defaults", "--user=root", "--host=127.0.0.1",
                    "--port=" + std::to_string(port_), "--batch", "--skip-column-names",
                    "--execute=" + sql, "test"});
}

long MariaDb::status(const std::string& variable) const {
  const std::string row = query("SHOW GLOBAL STATUS LIKE '" + variable + "'");
  return std::stol(row.substr(row.find('\t') + 1));
}

}  // namespace vt::test
