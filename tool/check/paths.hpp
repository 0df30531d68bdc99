// The paths on which the program reaches some goals without a given permit.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "check/finding.hpp"
#include "check/program.hpp"

namespace vt::check {

// A path starts at an entry or at an edge that detaches. The search first goes back from the goals,
// so its cost is that of the code between them and their limits, not that of the program.
class Paths {
 public:
  enum class Verdict {
    kOpen,
    kCovered,  // The call is made with the permit, though that is no help to a task that it starts.
    kWaived,
    kStart,  // The caller is known to be reached without the permit, so the search can stop.
  };

  Paths(const Program& program, const std::vector<NodeIndex>& goals,
        const std::function<Verdict(const Edge&)>& judge);

  // Each edge that is on such a path.
  const std::vector<EdgeIndex>& edges() const { return edges_; }

  // The shortest way from a start to one of those edges, which is its last.
  std::vector<EdgeIndex> path_through(EdgeIndex edge) const;

  // The shortest way on to a goal, from a node that one of those edges leads to.
  std::vector<EdgeIndex> path_from(NodeIndex node) const;

  // Whether such a node is a goal, or has only slots and library frames between it and one.
  bool is_at_goal(NodeIndex node) const { return reached_.at(node).is_at_goal; }

 private:
  struct Reached {
    std::optional<EdgeIndex> onward;  // Absent for a goal.
    bool is_at_goal = true;
    std::vector<EdgeIndex> open = {};
    std::optional<EdgeIndex> by = std::nullopt;  // Absent for an entry.
    bool is_live = false;
  };

  const Program& program_;
  std::unordered_map<NodeIndex, Reached> reached_;
  std::vector<EdgeIndex> edges_;
};

// One note for each call of the user's code on a path. Slots and library frames are passed over.
std::vector<Note> describe(const Program& program, const std::vector<EdgeIndex>& path);

// The last edge of a path that the user's code makes, or null.
const Edge* last_visible(const Program& program, const std::vector<EdgeIndex>& path);

}  // namespace vt::check
