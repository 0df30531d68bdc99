// flags: -std=c++17
#include <memory>
#include <pqxx/pqxx>

void use() {
  pqxx::connection db("");                           // expect: unlimited-call
  auto other = std::make_unique<pqxx::connection>("");  // expect: unlimited-call
  pqxx::work work(db);                               // expect: unlimited-call
  pqxx::result rows = work.exec("");                 // expect: unlimited-call
  work.exec_params("", 1);                           // expect: unlimited-call
  work.quote(rows[0][0].as<int>());
  work.commit();  // expect: unlimited-call
}
