#include <variant>

#include "net.hpp"

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

struct Read {};
struct Write {};

[[vt::semaphore_limit(4, "db", 100)]] int apply(const std::variant<Read, Write>& step) {
  return std::visit(Overloaded{[](Read) { return query(); }, [](const auto&) { return query(); }}, step);
}
