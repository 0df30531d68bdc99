#include "load.hpp"
