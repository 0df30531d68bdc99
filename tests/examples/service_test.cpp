#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace vt::test {
namespace {

struct Row {
  int peak = 0;
  int served = 0;
  int timed_out = 0;
  int fell_back = 0;
};

std::vector<Row> rows_of(const std::string& table, const std::string& resource) {
  std::vector<Row> rows;
  for (auto at = table.find(resource); at != std::string::npos; at = table.find(resource, at + 1)) {
    Row& row = rows.emplace_back();
    std::istringstream(table.substr(at + resource.size())) >> row.peak >> row.served >>
        row.timed_out >> row.fell_back;
    EXPECT_EQ(row.served + row.timed_out + row.fell_back, 5004) << "a call is unaccounted for";
  }
  return rows;
}

TEST(Service, PeaksAtItsLimitsAndRejectsWhenTheDownstreamSlows) {
  const Finished service = run({SERVICE});
  ASSERT_EQ(service.status, 0) << service.err;
  const std::vector<Row> users = rows_of(service.out, "user-rpc");
  const std::vector<Row> orders = rows_of(service.out, "order-db");
  ASSERT_EQ(users.size(), 3U) << service.out;
  ASSERT_EQ(orders.size(), 3U) << service.out;

  EXPECT_GT(users[0].peak, 100);
  EXPECT_GT(orders[0].peak, 100);
  for (const std::size_t limited : {1U, 2U}) {
    EXPECT_EQ(users[limited].peak, 20);
    EXPECT_EQ(orders[limited].peak, 30);
  }
  EXPECT_GT(users[2].timed_out, 0);
  EXPECT_GT(orders[2].fell_back, 0);
}

}  // namespace
}  // namespace vt::test
