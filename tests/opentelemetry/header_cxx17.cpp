#include <vt/opentelemetry.hpp>
