#pragma once

#include <string>
#include <vector>
#include <vt/control.hpp>
#include <vt/redis.hpp>

namespace vt::redis {

void append_readings(const std::string& resource, const ClusterStatus& status,
                     std::vector<control::Reading>& readings);

}  // namespace vt::redis
