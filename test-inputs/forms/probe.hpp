// What the programs here check their limits with.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vt/vt.hpp>

#define EXPECT(...) \
  ((__VA_ARGS__) ? void() : (std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), std::exit(1)))

// The permits of a resource that are in use now.
inline int held(const char* name) {
  const vt::Resource* resource = vt::find_resource(name);
  return resource != nullptr ? resource->stats().in_use : 0;
}

inline int limit_of(const char* name) { return vt::find_resource(name)->stats().limit; }

// Takes the only permit of a resource, so that every call is rejected.
[[nodiscard]] inline vt::Permit exhaust(const char* name) { return vt::define_resource(name, 1).acquire(); }

template <class Call>
bool is_rejected(Call call) {
  try {
    call();
  } catch (const vt::Rejected&) {
    return true;
  }
  return false;
}
