// Usage: PROGRAM PORT QUERY. Runs the query once on each of 12 connections, all at once.
#include <mysql.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kClients = 12;
int port;
const char* query;

void* run_client(void*) {
  MYSQL* mysql = mysql_init(nullptr);
  if (mysql_real_connect(mysql, "127.0.0.1", "root", "", "test", port, nullptr, 0) == nullptr ||
      mysql_real_query(mysql, query, std::strlen(query)) != 0) {
    std::fprintf(stderr, "%s\n", mysql_error(mysql));
    std::exit(1);
  }
  mysql_close(mysql);
  return nullptr;
}

}  // namespace

int main(int, char** argv) {
  port = std::atoi(argv[1]);
  query = argv[2];
  mysql_library_init(0, nullptr, nullptr);
  pthread_t clients[kClients];
  for (pthread_t& client : clients) {
    pthread_create(&client, nullptr, run_client, nullptr);
  }
  for (pthread_t client : clients) {
    pthread_join(client, nullptr);
  }
}
