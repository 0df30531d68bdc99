// examples/price-refresh, run as a user would run it.
#include <gmock/gmock.h>

#include <csignal>
#include <string>
#include <vector>

#include "refresh/fake_shop.hpp"
#include "support/eventually.hpp"
#include "support/mariadb.hpp"
#include "support/words.hpp"

namespace vt::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAreArray;

class Refresh : public testing::Test {
 protected:
  Refresh() { database.query("CREATE TABLE prices (id INT PRIMARY KEY, cents BIGINT, stock INT)"); }

  std::string items(int first, int last, const std::string& how = "") const {
    std::string text;
    for (int id = first; id <= last; ++id) {
      text += shop.url(id, how) + "\n";
    }
    return text;
  }

  // `wrapper` is a command that runs the rest.
  Words command(const std::string& urls, const Words& options = {}, Words wrapper = {}) const {
    folder.write("价格 urls.txt", urls);
    wrapper.insert(wrapper.end(), {"env", "no_proxy=*", PRICE_REFRESH, "--urls", "价格 urls.txt",
                                   "--db", address});
    wrapper.insert(wrapper.end(), options.begin(), options.end());
    return wrapper;
  }

  Finished refresh(const std::string& urls, const Words& options = {}) const {
    return run(command(urls, options), folder.path());
  }

  void expect_right_rows(int count) const {
    EXPECT_EQ(database.query("SELECT COUNT(*), COUNT(IF(cents = 100 * id + 99 AND stock = 7, 1, "
                             "NULL)) FROM prices"),
              std::to_string(count) + "\t" + std::to_string(count));
  }

  static void expect_refusal(const Finished& finished, const std::string& message) {
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.err, HasSubstr(message));
  }

  MariaDb database;
  const std::string address = "mysql://root@127.0.0.1:" + std::to_string(database.port()) + "/test";
  FakeShop shop;
  Scratch folder;
};

TEST_F(Refresh, StoresEveryRowOverReusedConnections) {
  database.query("INSERT INTO prices VALUES (5, 1, 1)");
  const long before = database.status("Connections");
  const Finished finished = refresh(items(1, 1000), {"--in-flight", "100", "--max-requests", "60"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, ContainsRegex("1000 stored, 0 failed.*p50 [0-9]+ ms, p99 [0-9]+ ms"));
  EXPECT_LE(database.status("Connections") - before, 30 + 1);  // One is for asking.
  EXPECT_LE(shop.connections(), 60);
  expect_right_rows(1000);
}

TEST_F(Refresh, TheAnnotatedValueDoesNotCapInFlight) {
  Process process(command(items(1, 400, "/held"), {"--in-flight", "300"}), folder.path());
  EXPECT_TRUE(eventually([&] { return shop.held() == 300; }));
  shop.release();
  EXPECT_EQ(process.wait().status, 0);
  EXPECT_EQ(shop.connections(), 300);
  expect_right_rows(400);
}

TEST_F(Refresh, ReadsAFileAsUsersSaveIt) {
  const Finished finished =
      refresh("\xEF\xBB\xBF" + shop.url(1) + "\r\n\r\n \t\r\n  " + shop.url(2) + " \r" +
              shop.url(3) + "?from=/item/9\nbad\n" + shop.url(4));
  EXPECT_THAT(finished.out, HasSubstr("4 stored, 1 failed"));
  EXPECT_THAT(finished.err, HasSubstr("价格 urls.txt:6: not a URL"));
  expect_right_rows(4);
}

TEST_F(Refresh, EachKindOfFailureFailsItsItemAlone) {
  const std::vector<std::pair<std::string, std::string>> failures{
      {"no url", "a space"},
      {"http://127.0.0.1:port/item/901", "URL"},
      {"file:///item/902", "Unsupported protocol"},
      {shop.url(903) + "x", "not a URL of the form"},
      {shop.url(904, "/500"), "the server answered 500"},
      {shop.url(905, "/moved"), "the server answered 302"},
      {shop.url(906, "/dropped"), "partial file"},
      {shop.url(907, "/sql"), "no whole number after 'class=price>'"},
      {shop.url(908, "/huge"), "larger than 4 MiB"},
      {shop.url(5'000'000'000), "database: Out of range"}};
  std::string urls;
  Words bad;
  for (const auto& [url, message] : failures) {
    const int first = static_cast<int>(bad.size()) * 9 + 1;
    urls += url + "\n" + items(first, first + 8);
    bad.push_back(url);
  }
  const Finished finished = refresh(urls, {"--in-flight", "4"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, HasSubstr("90 stored, 10 failed"));
  for (std::size_t index = 0; index < failures.size(); ++index) {
    EXPECT_THAT(finished.err, ContainsRegex("txt:" + std::to_string(index * 10 + 1) + ": [^\n]*" +
                                            failures[index].second));
  }
  EXPECT_THAT(lines_of(read_file(folder / "failed-urls.txt")), UnorderedElementsAreArray(bad));
  expect_right_rows(90);
}

TEST_F(Refresh, AServerThatNeverAnswersTimesOut) {
  const Finished finished = refresh(items(1, 1, "/held"), {"--http-timeout", "1"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("Timeout was reached"));
}

TEST_F(Refresh, DroppedDatabaseConnectionsAreReplaced) {
  Process process(command(items(1, 50) + items(51, 100, "/held"), {"--in-flight", "20"}),
                  folder.path());
  ASSERT_TRUE(eventually([&] { return shop.held() == 20; }));
  const Words connections = lines_of(database.query(
      "SELECT id FROM information_schema.processlist WHERE db = 'test' AND id <> CONNECTION_ID()"));
  ASSERT_FALSE(connections.empty());
  for (const std::string& id : connections) {
    run({"mariadb", "--no-defaults", "-uroot", "-h127.0.0.1",
         "-P" + std::to_string(database.port()), "-eKILL " + id});
  }
  const long before = database.status("Connections");
  shop.release();
  EXPECT_EQ(process.wait().status, 0);
  EXPECT_GT(database.status("Connections") - before, 1);
  expect_right_rows(100);
}

TEST_F(Refresh, ARowThatLosesItsConnectionEveryTimeFailsAlone) {
  database.query(
      "DELIMITER //\nCREATE TRIGGER cut BEFORE INSERT ON prices FOR EACH ROW "
      "IF NEW.id = 13 THEN KILL CONNECTION_ID(); END IF //");
  const Finished finished = refresh(items(1, 40), {"--in-flight", "4"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(read_file(folder / "failed-urls.txt"), items(13, 13));
  expect_right_rows(39);
}

TEST_F(Refresh, ShowsProgressAndOnCtrlCFinishesWhatIsInFlight) {
  Process process(command(items(1, 50) + items(51, 100, "/held"), {"--in-flight", "10"}),
                  folder.path());
  const auto printed = [&](const char* text) {
    return eventually([&] { return testing::Value(process.err(), ContainsRegex(text)); });
  };
  ASSERT_TRUE(printed(R"(\[#{10}\.{10}\] 50/100, 0 failed, [0-9]+/s, 0:[0-9]{2} left)"));
  process.signal(SIGINT);
  ASSERT_TRUE(printed("Finishing"));
  shop.release();
  const Finished finished = process.wait();
  EXPECT_EQ(finished.status, 130);
  // The line that was waiting for a slot is done too.
  EXPECT_THAT(finished.out, HasSubstr("nothing after 价格 urls.txt:61 was tried"));
  expect_right_rows(61);
}

TEST_F(Refresh, ASecondCtrlCEndsItAtOnce) {
  Process process(command(items(1, 5, "/held"), {"--http-timeout", "1000"}), folder.path());
  ASSERT_TRUE(eventually([&] { return shop.held() == 5; }));
  process.signal(SIGINT);
  ASSERT_TRUE(eventually([&] { return process.err().find("Finishing") != std::string::npos; }));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait().status, 130);
}

TEST_F(Refresh, TooFewDescriptorsAreReportedAtTheStart) {
  const auto with_limit = [&](const std::string& limit) {
    return run(command(items(1, 300), {"--in-flight", "100"}, {"prlimit", "--nofile=" + limit}),
               folder.path());
  };
  expect_refusal(with_limit("200:200"), "need 462 file descriptors, and the limit is 200");
  EXPECT_EQ(shop.connections(), 0);
  EXPECT_EQ(with_limit("64:462").status, 0);
  expect_right_rows(300);
}

TEST_F(Refresh, WhatCannotWorkIsRefusedWithTheCause) {
  const std::string urls = items(1, 3);
  expect_refusal(refresh(urls, {"--in-flight", "0"}), "--in-flight needs a whole number");
  expect_refusal(refresh(urls, {"--urls", "missing"}), "missing: No such file");
  expect_refusal(refresh(urls, {"--urls", "."}), "Is a directory");
  expect_refusal(refresh(urls, {"--failed", "./价格 urls.txt"}), "would overwrite");
  expect_refusal(refresh(urls, {"--db", address + "2"}), "Unknown database 'test2'");
  expect_refusal(refresh(std::string("\xFF\xFEh\0t\0", 6)), ":1: a zero byte, as in UTF-16");
  expect_refusal(refresh(urls + std::string(70'000, 'x')), ":4: the line is longer");
  expect_refusal(refresh("bad\n", {"--failed", "/dev/full"}), "could not be written");
  const Finished bad_address = refresh(urls, {"--db", "postgres://me:secret@127.0.0.1/shop"});
  expect_refusal(bad_address, "--db must look like");
  EXPECT_THAT(bad_address.err, Not(HasSubstr("secret")));
  EXPECT_EQ(shop.connections(), 0);
}

TEST(RefreshScripts, RunItBesideAThrowawayShop) {
  const std::string example = VTLIMIT_SOURCE_DIR "/examples/price-refresh/";
  const Finished finished =
      run({"env", "SHOP_HTTP_PORT=" + std::to_string(free_port()),
           "SHOP_DB_PORT=" + std::to_string(free_port()), example + "with-shop.sh",
           example + "refresh-shop.sh", "1000", "240", PRICE_REFRESH});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("1000 of 1000 rows are right"));
}

}  // namespace
}  // namespace vt::test
