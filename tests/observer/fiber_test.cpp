#include <gmock/gmock.h>

#include <map>
#include <vt/fiber.hpp>

#include "recorder.hpp"
#include "support/limited.hpp"

namespace vt::test {
namespace {

TEST(ObservingFibers, EachEventSeesItsOwnCallersScopedValue) {
  static const ScopedValue<int> request;
  std::map<int, std::string> stories;
  set_observer(std::make_shared<Recorder>(
      [&stories](const std::string& kind) { stories[request.get()] += kind + " "; }));

  Limited limited(1);
  Scheduler({.carriers = 1}).run([&] {
    const auto scope = request.bind(0);
    limited([&] {
      for (const int id : {1, 2}) {
        spawn([&limited, id] { request.run(id, [&] { limited([] { yield(); }); }); });
      }
      while (limited.stats().waiting < 2) {
        sleep_for(std::chrono::milliseconds(1));
      }
    });
  });
  set_observer(nullptr);

  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(stories, ElementsAre(Pair(0, "admit release "), Pair(1, "wait admit release "),
                                   Pair(2, "wait admit release ")));
}

}  // namespace
}  // namespace vt::test
