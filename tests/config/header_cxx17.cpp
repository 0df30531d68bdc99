#include <vt/config.hpp>
