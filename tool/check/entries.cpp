#include "check/entries.hpp"

#include <llvm/ADT/STLExtras.h>

namespace vt::check {
namespace {

// Marks all that `start` reaches, by edges in one direction, through nodes that are not marked.
// Returns them, each after all that it reaches.
std::vector<NodeIndex> sweep(const std::vector<Node>& nodes, const std::vector<Edge>& edges,
                             NodeIndex start, bool is_forward, std::vector<bool>& marked) {
  std::vector<NodeIndex> finished;
  std::vector<std::pair<NodeIndex, std::size_t>> stack;
  const auto visit = [&](NodeIndex node) {
    if (!marked[node]) {
      marked[node] = true;
      stack.emplace_back(node, 0);
    }
  };
  for (visit(start); !stack.empty();) {
    const Node& node = nodes[stack.back().first];
    const std::vector<EdgeIndex>& onward = is_forward ? node.out : node.in;
    if (const std::size_t next = stack.back().second++; next < onward.size()) {
      const Edge& edge = edges[onward[next]];
      visit(is_forward ? edge.to : edge.from);
    } else {
      finished.push_back(stack.back().first);
      stack.pop_back();
    }
  }
  return finished;
}

}  // namespace

void mark_entries(std::vector<Node>& nodes, const std::vector<Edge>& edges) {
  std::vector<bool> is_reached(nodes.size());
  for (NodeIndex index = 0; index < nodes.size(); ++index) {
    Node& node = nodes[index];
    node.is_entry = node.is_entry || node.in.empty() ||
                    (node.function != nullptr && node.function->is_entry && !node.is_copy);
    if (node.is_entry) {
      sweep(nodes, edges, index, true, is_reached);
    }
  }
  std::vector<bool> is_listed = is_reached;
  std::vector<NodeIndex> finished;
  for (NodeIndex index = 0; index < nodes.size(); ++index) {
    const std::vector<NodeIndex> more = sweep(nodes, edges, index, true, is_listed);
    finished.insert(finished.end(), more.begin(), more.end());
  }
  // The last to finish is in such a circle, which is all that leads to it.
  std::vector<bool> is_in_circle(nodes.size());
  for (const NodeIndex last : llvm::reverse(finished)) {
    if (!is_reached[last]) {
      for (const NodeIndex member : sweep(nodes, edges, last, false, is_in_circle)) {
        nodes[member].is_entry = true;
      }
      sweep(nodes, edges, last, true, is_reached);
    }
  }
}

}  // namespace vt::check
