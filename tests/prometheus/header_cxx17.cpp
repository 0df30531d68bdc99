#include <vt/prometheus.hpp>
