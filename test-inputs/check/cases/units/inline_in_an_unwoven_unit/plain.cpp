// unwoven
#include "load.hpp"
