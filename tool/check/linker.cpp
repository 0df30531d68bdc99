#include "check/linker.hpp"

#include <llvm/ADT/STLExtras.h>

namespace vt::check {
namespace {

using model::CallKind;
using model::Function;
using model::Id;

// Tells apart two readings of one inline function, which macros may have made different.
std::uint64_t hash_of_body(const Function& function) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t part) { hash = model::derived_id(hash + 1, part); };
  for (const model::Call& call : function.calls) {
    add(call.target);
    add(call.site.line);
    add(static_cast<std::uint64_t>(call.kind));
    for (const std::string& permit : call.permits) {
      add(std::hash<std::string>()(permit));
    }
    for (const model::Argument& argument : call.arguments) {
      add(argument.value);
    }
  }
  for (const model::Flow& flow : function.flows) {
    add(flow.value);
    add(flow.slot);
  }
  return hash;
}

// Marks all that `start` reaches, by edges in one direction, through nodes that are not marked.
// Returns them, each after all that it reaches.
std::vector<NodeIndex> sweep(const Program& program, NodeIndex start, bool is_forward,
                             std::vector<bool>& marked) {
  std::vector<NodeIndex> finished;
  std::vector<std::pair<NodeIndex, std::size_t>> stack;
  const auto visit = [&](NodeIndex node) {
    if (!marked[node]) {
      marked[node] = true;
      stack.emplace_back(node, 0);
    }
  };
  for (visit(start); !stack.empty();) {
    const Node& node = program.nodes()[stack.back().first];
    const std::vector<EdgeIndex>& edges = is_forward ? node.out : node.in;
    if (const std::size_t next = stack.back().second++; next < edges.size()) {
      const Edge& edge = program.edges()[edges[next]];
      visit(is_forward ? edge.to : edge.from);
    } else {
      finished.push_back(stack.back().first);
      stack.pop_back();
    }
  }
  return finished;
}

}  // namespace

void Linker::link() {
  for (const bool is_defined : {true, false}) {
    for (Unit& unit : program_.units_) {
      for (Function& function : unit.summary.functions) {
        if (function.is_defined == is_defined) {
          add_function(function, unit);
        }
      }
    }
  }
  add_dispatches();
  for (const Body& body : bodies_) {
    for (const Id parameter : body.function->parameters) {
      uses_of_parameter_.try_emplace(parameter);
    }
  }
  for (const Body& body : bodies_) {
    add_uses(body);
  }
  for (; !steps_.empty(); steps_.pop_front()) {
    take(steps_.front());
  }
  mark_entries();
}

void Linker::add_function(Function& function, const Unit& unit) {
  std::vector<NodeIndex>& namesakes = nodes_by_id_[function.id];
  if (!function.is_defined && !namesakes.empty()) {
    share_annotations(function);
    return;
  }
  const auto [entry, is_new] =
      definitions_.try_emplace({function.id, function.site}, nodes_.size());
  const NodeIndex node = entry->second;
  if (is_new) {
    namesakes.push_back(add_node({&function}));
    records_.push_back(&function);
  }
  if (function.is_defined) {
    defined_in_[{function.id, &unit}] = node;
    if (!unit.is_woven && function.limit && nodes_[node].unwoven_in == nullptr) {
      nodes_[node].unwoven_in = &unit;
    }
  }
  if (known_bodies_.emplace(node, hash_of_body(function)).second) {
    bodies_.push_back({&function, node, &unit});
  }
}

// Only the callers may see the declaration that makes a function downstream.
void Linker::share_annotations(const Function& declaration) {
  if (!declaration.downstream) {
    return;
  }
  for (const NodeIndex node : nodes_by_id_[declaration.id]) {
    if (!records_[node]->downstream) {
      records_[node]->downstream = declaration.downstream;
    }
  }
}

void Linker::add_dispatches() {
  for (NodeIndex node = 0; node < records_.size(); ++node) {
    if (records_[node]->is_virtual) {
      overriders_[model::dispatch_of(records_[node]->id)].push_back(node);
    }
    for (const Id base : records_[node]->overrides) {
      overriders_[model::dispatch_of(base)].push_back(node);
    }
  }
}

void Linker::add_uses(const Body& body) {
  for (const model::Call& call : body.function->calls) {
    add_use({body, &call}, call.target);
    for (const model::Argument& argument : call.arguments) {
      add_use({body, &call, &argument}, argument.value);
    }
  }
  for (const model::Flow& flow : body.function->flows) {
    add_use({body, nullptr, nullptr, &flow}, flow.value);
  }
}

// The use of a parameter waits until something is passed to it.
void Linker::add_use(const Use& use, Id value) {
  if (const auto waiting = uses_of_parameter_.find(value); waiting != uses_of_parameter_.end()) {
    waiting->second.push_back(use);
    return;
  }
  const bool is_call = use.call != nullptr && use.argument == nullptr;
  for (const NodeIndex node : resolve(value, use.body.unit)) {
    if (is_call) {
      add_call(use.body.node, node, *use.call);
      continue;
    }
    steps_.push_back({use, use.body.node, node});
    // What a function returns to a caller that does not name it cannot be followed.
    const Function* function = nodes_[node].function;
    if (function != nullptr) {
      for (const NodeIndex result : resolve(model::result_of(function->id), nullptr)) {
        nodes_[result].is_entry = true;
      }
    }
  }
}

void Linker::take(const Step& step) {
  const Use& use = step.use;
  if (use.argument != nullptr) {
    for (const NodeIndex callee : callees(use.call->target, use.body.unit)) {
      pass(step, callee);
    }
  } else if (use.call != nullptr) {
    add_call(step.maker, step.value, *use.call);
  } else if (use.flow->slot == model::kOutside) {
    add_edge({step.maker, step.value, use.flow->site, CallKind::kEscape});
  } else {
    // Whether a coroutine is awaited is not known here, so it counts as not.
    add_edge({resolve(use.flow->slot, nullptr).front(), step.value, use.flow->site});
  }
}

void Linker::pass(const Step& step, NodeIndex callee) {
  const Function* function = nodes_[callee].function;
  const unsigned index = step.use.argument->index;
  const auto uses = function != nullptr && function->is_defined
                        ? uses_of_parameter_.find(model::parameter_of(function->id, index))
                        : uses_of_parameter_.end();
  if (uses == uses_of_parameter_.end()) {
    // The base of a virtual call may be pure, and then it is never the one that runs.
    if (function == nullptr || !function->is_virtual ||
        overriders_[model::dispatch_of(function->id)].size() == 1) {
      add_edge({step.maker, step.value, step.use.call->site, CallKind::kEscape});
    }
    return;
  }
  const auto [entry, is_new] = copies_.try_emplace({callee, index, step.value}, nodes_.size());
  const NodeIndex copy = entry->second;
  if (is_new) {
    add_node({function, true});
    for (const Use& use : uses->second) {
      // A lambda that captured the parameter is shared by all callers.
      if (use.body.function->id != function->id) {
        steps_.push_back({use, use.body.node, step.value});
      } else if (use.body.node == callee) {
        steps_.push_back({use, copy, step.value});
      }
    }
  }
  add_call(step.maker, copy, *step.use.call);
}

// An entry is what nothing calls, or a member of a circle of calls that nothing outside it calls.
void Linker::mark_entries() {
  std::vector<bool> is_reached(nodes_.size());
  for (NodeIndex index = 0; index < nodes_.size(); ++index) {
    Node& node = nodes_[index];
    node.is_entry = node.is_entry || node.in.empty() ||
                    (node.function != nullptr && node.function->is_entry && !node.is_copy);
    if (node.is_entry) {
      sweep(program_, index, true, is_reached);
    }
  }
  std::vector<bool> is_listed = is_reached;
  std::vector<NodeIndex> finished;
  for (NodeIndex index = 0; index < nodes_.size(); ++index) {
    const std::vector<NodeIndex> more = sweep(program_, index, true, is_listed);
    finished.insert(finished.end(), more.begin(), more.end());
  }
  // The last to finish is in such a circle, which is all that leads to it.
  std::vector<bool> is_in_circle(nodes_.size());
  for (const NodeIndex last : llvm::reverse(finished)) {
    if (!is_reached[last]) {
      for (const NodeIndex member : sweep(program_, last, false, is_in_circle)) {
        nodes_[member].is_entry = true;
      }
      sweep(program_, last, true, is_reached);
    }
  }
}

// Makes the node of a slot or a dispatch when it is first named.
std::vector<NodeIndex> Linker::resolve(Id id, const Unit* unit) {
  std::vector<NodeIndex>& found = nodes_by_id_[id];
  if (found.empty()) {
    found.push_back(add_node({}));
    if (const auto dispatch = overriders_.find(id); dispatch != overriders_.end()) {
      for (const NodeIndex overrider : dispatch->second) {
        // The edge into the dispatch says whether the call is awaited.
        add_edge({found.front(), overrider, {}, CallKind::kAwaited});
        nodes_[found.front()].is_lazy |= nodes_[overrider].is_coroutine();
      }
    }
  }
  if (found.size() > 1) {
    if (const auto own = defined_in_.find({id, unit}); own != defined_in_.end()) {
      return {own->second};
    }
  }
  return found;
}

std::vector<NodeIndex> Linker::callees(Id id, const Unit* unit) {
  const auto dispatch = overriders_.find(id);
  return dispatch != overriders_.end() ? dispatch->second : resolve(id, unit);
}

NodeIndex Linker::add_node(const Node& node) {
  nodes_.push_back(node);
  nodes_.back().is_lazy = node.is_coroutine();
  return static_cast<NodeIndex>(nodes_.size() - 1);
}

void Linker::add_edge(const Edge& edge) {
  const auto index = static_cast<EdgeIndex>(program_.edges_.size());
  nodes_[edge.from].out.push_back(index);
  nodes_[edge.to].in.push_back(index);
  program_.edges_.push_back(edge);
}

void Linker::add_call(NodeIndex from, NodeIndex to, const model::Call& call) {
  add_edge({from, to, call.site, call.kind, &call.permits});
}

}  // namespace vt::check
