#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vt/woven.hpp>

namespace vt {
namespace detail {

// One value in the chain of those that a fiber or thread has bound, innermost first. Tasks share
// the chain by counted reference, so they may outlive the scope that bound it.
struct VT_API Binding {
  explicit Binding(const void* bound_key) : key(bound_key) {}
  virtual ~Binding() = default;

  const void* key;
  Binding* outer = nullptr;  // One reference.
  std::atomic<long> references{1};
};

// The caller's innermost binding: one reference, or null.
VT_API Binding*& current_binding();

VT_API void drop_binding(Binding* binding) noexcept;

inline Binding* share_binding(Binding* binding) noexcept {
  if (binding != nullptr) {
    binding->references.fetch_add(1, std::memory_order_relaxed);
  }
  return binding;
}

}  // namespace detail

// An immutable value, such as a trace id, that is bound for a scope. Everything called in the scope
// can read it, and so can the tasks spawned there, without a copy.
//
//   static vt::ScopedValue<std::string> trace_id;
//   const auto scope = trace_id.bind("4bf92f35");
//   group.spawn([] { log(trace_id.get()); });
template <class T>
class ScopedValue {
  struct Bound : detail::Binding {
    Bound(const void* bound_key, T bound_value)
        : Binding(bound_key), value(std::move(bound_value)) {}
    const T value;
  };

 public:
  // Keeps a value bound until it is destroyed. Keep it on the stack, and not across a co_await.
  class Scope {
   public:
    Scope(const ScopedValue& key, T value) : current_(detail::current_binding()) {
      auto* binding = new Bound(&key, std::move(value));
      binding->outer = std::exchange(current_, binding);
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      detail::drop_binding(std::exchange(current_, detail::share_binding(current_->outer)));
    }

   private:
    detail::Binding*& current_;
  };

  constexpr ScopedValue() = default;
  ScopedValue(const ScopedValue&) = delete;
  ScopedValue& operator=(const ScopedValue&) = delete;

  [[nodiscard]] Scope bind(T value) const { return Scope(*this, std::move(value)); }

  // Calls `function` with `value` bound.
  template <class Function>
  decltype(auto) run(T value, Function&& function) const {
    const Scope scope(*this, std::move(value));
    return std::invoke(std::forward<Function>(function));
  }

  // Null if nothing is bound.
  const T* get_if() const {
    for (auto* binding = detail::current_binding(); binding != nullptr; binding = binding->outer) {
      if (binding->key == this) {
        return &static_cast<const Bound*>(binding)->value;
      }
    }
    return nullptr;
  }

  bool is_bound() const { return get_if() != nullptr; }

  // Throws std::logic_error if nothing is bound.
  const T& get() const {
    const T* value = get_if();
    if (value == nullptr) {
      throw std::logic_error("vt::ScopedValue::get: no value is bound on this fiber or thread");
    }
    return *value;
  }
};

}  // namespace vt
