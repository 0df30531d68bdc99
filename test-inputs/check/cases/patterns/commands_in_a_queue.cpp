#include <memory>
#include <vector>

#include "net.hpp"

struct Command {
  virtual ~Command() = default;
  virtual void run() = 0;
};
struct Insert : Command {
  void run() override { query(); }
};

[[vt::semaphore_limit(4, "db", 100)]] void flush(std::vector<std::unique_ptr<Command>>& batch) {
  for (const auto& command : batch) {
    command->run();
  }
}

int main() {
  std::vector<std::unique_ptr<Command>> batch;
  batch.push_back(std::make_unique<Insert>());
  flush(batch);
}
