// Unmodified client libraries, called by 200 fibers of one carrier, against real servers.
//
// Each server holds the first calls at a gate until it counts all 200 inside, which it never would
// if one of them blocked the carrier. Then each fiber makes a 100 ms call, and the time that they
// take together is printed.
#include <curl/curl.h>
#include <gtest/gtest.h>
#include <hiredis/hiredis.h>
#include <libpq-fe.h>
#include <mysql.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <barrier>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>
#include <vt/fiber.hpp>

#include "support/eventually.hpp"
#include "support/mariadb.hpp"
#include "support/nginx.hpp"
#include "support/postgres.hpp"
#include "support/server.hpp"
#include "support/tcp_server.hpp"

namespace vt::test {
namespace {

using namespace std::chrono_literals;

constexpr int kFibers = 200;

// One connection: sends a request, and returns the answer as text.
using Client = std::function<std::string(const std::string& request)>;

struct Trial {
  std::function<Client()> connect;
  std::string held_request;
  std::string slow_request;
  std::string answer;  // To either.
  std::function<int()> held_by_server;
  std::function<void()> open_gate;
};

void expect_all_to_overlap(const Trial& trial) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  std::vector<std::chrono::steady_clock::time_point> marks;
  std::barrier together(kFibers, [&]() noexcept { marks.push_back(detail::Clock::now()); });
  Scheduler scheduler({.carriers = 1, .stall_threshold = 1min});
  for (int index = 0; index < kFibers; ++index) {
    scheduler.spawn([&] {
      const Client client = trial.connect();
      EXPECT_EQ(client(trial.held_request), trial.answer);
      together.arrive_and_wait();
      EXPECT_EQ(client(trial.slow_request), trial.answer);
      together.arrive_and_wait();
    });
  }
  int held = 0;
  EXPECT_TRUE(eventually([&] { return (held = trial.held_by_server()) == kFibers; })) << held;
  trial.open_gate();
  scheduler.run([] {});
  std::cout << kFibers << " calls of 100 ms took " << (marks.at(1) - marks.at(0)) / 1ms << " ms\n";
}

Client curl_client(const std::string& origin, const std::string& certificate) {
  const std::shared_ptr<CURL> curl(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_CAINFO, certificate.c_str());
  curl_easy_setopt(
      curl.get(), CURLOPT_WRITEFUNCTION, +[](char* bytes, size_t, size_t size, void* page) {
        static_cast<std::string*>(page)->append(bytes, size);
        return size;
      });
  return [=](const std::string& path) -> std::string {
    std::string page;
    curl_easy_setopt(curl.get(), CURLOPT_URL, (origin + path).c_str());
    curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &page);
    const CURLcode result = curl_easy_perform(curl.get());
    return result == CURLE_OK ? page : curl_easy_strerror(result);
  };
}

// nginx passes held requests on to a server that counts them.
void expect_curl_to_overlap(std::string (Nginx::*origin)() const) {
  std::atomic<int> held{0};
  std::atomic<bool> open{false};
  const TcpServer gate([&](int fd) {
    std::array<char, 4096> request{};
    recv(fd, request.data(), request.size(), 0);
    ++held;
    open.wait(false);
    const std::string response = "HTTP/1.0 200 OK\r\n\r\ndone\n";
    send(fd, response.data(), response.size(), MSG_NOSIGNAL);
  });
  const Nginx nginx(
      "location /slow { echo_sleep 0.1; echo done; }"
      "location /held { proxy_pass http://127.0.0.1:" +
      std::to_string(gate.port()) + "; }");
  curl_global_init(CURL_GLOBAL_DEFAULT);
  expect_all_to_overlap(
      {.connect = [&] { return curl_client((nginx.*origin)(), nginx.certificate()); },
       .held_request = "/held",
       .slow_request = "/slow",
       .answer = "done\n",
       .held_by_server = [&] { return held.load(); },
       .open_gate =
           [&] {
             open = true;
             open.notify_all();
           }});
}

TEST(Clients, LibcurlOverHttp) {
  expect_curl_to_overlap(&Nginx::http);
}

TEST(Clients, LibcurlOverTls) {
  expect_curl_to_overlap(&Nginx::https);
}

Client mariadb_client(int port) {
  const std::shared_ptr<MYSQL> mysql(mysql_init(nullptr), mysql_close);
  mysql_real_connect(mysql.get(), "127.0.0.1", "root", "", "test", port, nullptr, 0);
  return [=](const std::string& sql) -> std::string {
    if (mysql_query(mysql.get(), sql.c_str()) != 0) {
      return mysql_error(mysql.get());
    }
    const std::shared_ptr<MYSQL_RES> rows(mysql_store_result(mysql.get()), mysql_free_result);
    return rows == nullptr ? "" : mysql_fetch_row(rows.get())[0];
  };
}

TEST(Clients, Libmariadb) {
  const MariaDb server;
  server.query("CREATE TABLE gate (id INT)");
  const Client keeper = mariadb_client(server.port());
  ASSERT_EQ(keeper("LOCK TABLES gate WRITE"), "");
  expect_all_to_overlap({.connect = [&] { return mariadb_client(server.port()); },
                         .held_request = "SELECT COUNT(*) FROM gate",
                         .slow_request = "SELECT SLEEP(0.1)",
                         .answer = "0",
                         .held_by_server =
                             [&] {
                               return std::stoi(
                                   keeper("SELECT COUNT(*) FROM information_schema.processlist "
                                          "WHERE state LIKE 'Waiting for table%'"));
                             },
                         .open_gate = [&] { keeper("UNLOCK TABLES"); }});
}

Client postgres_client(const std::string& url) {
  const std::shared_ptr<PGconn> connection(PQconnectdb(url.c_str()), PQfinish);
  return [=](const std::string& sql) -> std::string {
    const std::shared_ptr<PGresult> rows(PQexec(connection.get(), sql.c_str()), PQclear);
    return PQresultStatus(rows.get()) == PGRES_TUPLES_OK ? PQgetvalue(rows.get(), 0, 0)
                                                         : PQerrorMessage(connection.get());
  };
}

TEST(Clients, Libpq) {
  const Postgres server;
  const Client keeper = postgres_client(server.url());
  ASSERT_EQ(keeper("SELECT 'done', pg_advisory_lock(1)"), "done");
  expect_all_to_overlap(
      {.connect = [&] { return postgres_client(server.url()); },
       .held_request = "SELECT 'done', pg_advisory_lock_shared(1)",
       .slow_request = "SELECT 'done', pg_sleep(0.1)",
       .answer = "done",
       .held_by_server =
           [&] { return std::stoi(keeper("SELECT count(*) FROM pg_locks WHERE NOT granted")); },
       .open_gate = [&] { keeper("SELECT pg_advisory_unlock(1)"); }});
}

Client redis_client(int port) {
  const std::shared_ptr<redisContext> context(redisConnect("127.0.0.1", port), redisFree);
  return [=](const std::string& command) -> std::string {
    const std::shared_ptr<redisReply> reply(
        static_cast<redisReply*>(redisCommand(context.get(), command.c_str())), freeReplyObject);
    if (reply == nullptr) {
      return context->errstr;
    }
    return reply->str != nullptr ? reply->str : "no text";
  };
}

TEST(Clients, Hiredis) {
  const int port = free_port();
  const Scratch folder;
  Process server({"redis-server", "--bind", "127.0.0.1", "--port", std::to_string(port), "--save",
                  "", "--hz", "500"},
                 folder.path());
  await_message(server, "Ready to accept");
  const Client keeper = redis_client(port);
  const auto blocked_clients = [&] {
    const std::string info = keeper("INFO clients");
    return std::stoi(info.substr(info.find(':', info.find("blocked_clients")) + 1));
  };
  expect_all_to_overlap({.connect = [&] { return redis_client(port); },
                         .held_request = "XREAD BLOCK 0 STREAMS gate 0",
                         .slow_request = "BLPOP empty 0.1",
                         .answer = "no text",
                         .held_by_server = blocked_clients,
                         .open_gate = [&] { keeper("XADD gate * open yes"); }});
}

}  // namespace
}  // namespace vt::test
