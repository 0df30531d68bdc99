#include "net.hpp"

struct Repository {
  int load() { return query(); }  // expect: unlimited-call
  int save() { return query(); }
};
[[vt::semaphore_limit(4, "db", 100)]] int run(Repository& repository, int (Repository::*step)()) { return (repository.*step)(); }
int main() {
  Repository repository;
  auto load = &Repository::load;
  return run(repository, load) + run(repository, &Repository::save) + (repository.*load)();
}
