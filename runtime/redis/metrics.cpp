#include "metrics.hpp"

namespace vt::redis {

void append_readings(const std::string& resource, const ClusterStatus& status,
                     std::vector<control::Reading>& readings) {
  using Kind = control::Reading::Kind;
  const auto add = [&](const char* name, Kind kind, auto value, const char* help) {
    readings.push_back({name, help, kind, {{"resource", resource}}, static_cast<double>(value)});
  };
  add("vt_cluster_connected", Kind::kGauge, status.connected,
      "1 if the latest attempt to renew the lease in Redis succeeded.");
  add("vt_cluster_outage", Kind::kGauge, status.in_outage,
      "1 while this process has no lease and runs on outage_permits.");
  add("vt_cluster_permits", Kind::kGauge, status.permits,
      "Permits that this process has leased, or outage_permits.");
  add("vt_cluster_limit", Kind::kGauge, status.total, "Permits that all processes share.");
  add("vt_cluster_processes", Kind::kGauge, status.processes, "Processes that share the resource.");
  add("vt_cluster_renewals_total", Kind::kCounter, status.renewals, "Renewals of the lease.");
  add("vt_cluster_renewal_failures_total", Kind::kCounter, status.failures,
      "Attempts to renew the lease that failed.");
}

}  // namespace vt::redis
