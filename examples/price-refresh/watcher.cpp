#include "watcher.hpp"

#include <pthread.h>

#include <cstdlib>

#include "report.hpp"

namespace refresh {
namespace {

constexpr timespec kBetweenRedraws{0, 200'000'000};
constexpr timespec kBetweenLogLines{5, 0};
constexpr int kWakeUp = SIGUSR1;

}  // namespace

Watcher::Watcher(Job& job) : job_(job) {
  sigemptyset(&signals_);
  for (const int number : {SIGINT, SIGTERM, kWakeUp}) {
    sigaddset(&signals_, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  thread_ = std::thread([this] { watch(); });
}

int Watcher::finish() {
  if (!finished_.exchange(true)) {
    pthread_kill(thread_.native_handle(), kWakeUp);
    thread_.join();
    erase_progress();
  }
  return stopped_by_;
}

void Watcher::watch() {
  const timespec pause = progress_is_redrawn() ? kBetweenRedraws : kBetweenLogLines;
  while (!finished_) {
    const int number = sigtimedwait(&signals_, nullptr, &pause);
    if (number == SIGINT || number == SIGTERM) {
      on_signal(number);
    } else if (!finished_) {
      print_progress(job_.tally(), job_.urls().total());
    }
  }
}

void Watcher::on_signal(int number) {
  if (stopped_by_ != 0) {
    erase_progress();
    std::_Exit(128 + number);
  }
  stopped_by_ = number;
  job_.stop();
  print_message("Finishing the items in flight; press Ctrl-C again to abandon them");
}

}  // namespace refresh
