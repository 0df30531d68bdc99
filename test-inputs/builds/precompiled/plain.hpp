#pragma once

#include "probe.hpp"
