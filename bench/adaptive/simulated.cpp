// Capacity moves 50, 10, 80 in the seeded simulation. Prints a table of each policy's figures, and
// writes their course over time to the file named by the argument, if any, for plot.gnuplot.
#include <cstdio>
#include <fstream>
#include <utility>

#include "adaptive/simulation.hpp"

int main(int argc, char** argv) {
  using namespace vt::test;
  constexpr int kDeclared = 200;
  const std::vector<std::pair<const char*, std::function<Policy()>>> policies{
      {"adaptive", [] { return adaptive_policy(kDeclared); }},
      {"AIMD", [] { return aimd_policy(kDeclared); }},
      {"fixed 10", [] { return fixed_policy(10); }},
      {"fixed 50", [] { return fixed_policy(50); }},
      {"fixed 80", [] { return fixed_policy(80); }},
      {"fixed 200", [] { return fixed_policy(kDeclared); }}};

  std::ofstream series(argc > 1 ? argv[1] : "/dev/null");
  std::puts("goodput and p99, at capacity 50, 10 and 80");
  for (const auto& [name, make] : policies) {
    const Result result = simulate(moving_capacity(), make);
    std::printf("%-10s", name);
    for (const Figures& phase : result.phases) {
      std::printf("  %5.1f%% %5.2fx", 100 * phase.goodput, phase.p99);
    }
    std::puts("");

    double time = 0;
    series << "# " << name << '\n';
    for (const Figures& tick : result.ticks) {
      time += Result::kTick;
      series << time << ' ' << tick.least_limit << ' ' << tick.most_limit << ' '
             << 100 * tick.goodput << ' ' << tick.p99 << '\n';
    }
    series << "\n\n";
  }
}
