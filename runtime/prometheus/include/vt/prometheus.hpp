// Prometheus metrics of every resource and component. See docs/metrics.md.
#pragma once

#include <prometheus/collectable.h>
#include <prometheus/metric_family.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vt/woven.hpp>

namespace prometheus {
class Exposer;
}

namespace vt {
namespace detail {

VT_API std::shared_ptr<::prometheus::Collectable> make_collectable();

// A program that shares prometheus-cpp's objects with vtlimit, and was compiled against another
// release of it, would corrupt memory. The headers carry no version, but this size has changed.
// Throws std::runtime_error if it is not the one that vtlimit was built with.
VT_API void expect_same_prometheus(std::size_t metric_size = sizeof(::prometheus::ClientMetric));

}  // namespace detail

// For an exposer of your own. An exposer holds its collectables weakly, so keep the pointer.
[[nodiscard]] inline std::shared_ptr<::prometheus::Collectable> metrics_collectable() {
  detail::expect_same_prometheus();
  return detail::make_collectable();
}

// Serves /metrics from threads of its own while it lives.
class VT_API MetricsServer {
 public:
  explicit MetricsServer(const std::string& address);
  MetricsServer(MetricsServer&&) noexcept;
  MetricsServer& operator=(MetricsServer&&) noexcept;
  ~MetricsServer();

  // The port that it listens on, which the system chooses if the address gave 0.
  int port() const { return port_; }

  // To serve the program's own metrics on the same port.
  ::prometheus::Exposer& exposer() {
    detail::expect_same_prometheus();
    return *exposer_;
  }

 private:
  std::shared_ptr<::prometheus::Collectable> collectable_;
  std::shared_ptr<::prometheus::Exposer> exposer_;
  int port_ = 0;
};

// `address` is "host:port", as in "127.0.0.1:9464", "0.0.0.0:9464" or "[::1]:9464". Throws
// std::invalid_argument if it has another form, and std::runtime_error, with the cause, if it
// cannot be listened on.
[[nodiscard]] inline MetricsServer serve_metrics(const std::string& address) {
  return MetricsServer(address);
}

}  // namespace vt
