#pragma once

inline void beside() { std::printf("%s:%d %d\n", __FILE__, __LINE__, __INCLUDE_LEVEL__); }
