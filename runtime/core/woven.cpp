// The slow path of a woven function.
#include <vt/woven.hpp>

#include "admission.hpp"
#include "holds.hpp"

namespace vt::woven {
namespace {

constinit thread_local detail::Rejection latest_rejection [[gnu::tls_model("initial-exec")]]{};

}  // namespace

Ticket enter(Site& site, OnRejection on_rejection, Gate* claimed, void* frame) {
  detail::ResourceState& resource = detail::resource_of(site);
  detail::Caller& caller = detail::current_caller();
  // A guard claims only when its caller holds nothing.
  if (claimed == nullptr && detail::is_nested(caller, resource, site, frame)) {
    return {nullptr, &detail::add_extra_hold(caller, resource, frame, Permit())};
  }

  detail::Request request = detail::request_of(site, resource, on_rejection);
  request.claimed = claimed != nullptr;
  detail::Admission admission(resource, request);
  if (!admission.run(caller)) {
    if (on_rejection == OnRejection::kThrow) {
      throw admission.rejection().to_exception();
    }
    latest_rejection = admission.rejection();
    return {nullptr, nullptr};
  }

  if (admission.is_plain()) {
    if (Hold* hold = detail::add_first_hold(caller, resource, frame)) {
      return {&resource, hold};
    }
  }
  return {nullptr, &detail::add_extra_hold(caller, resource, frame, admission.permit())};
}

Rejected last_rejection() {
  return latest_rejection.to_exception();
}

}  // namespace vt::woven
