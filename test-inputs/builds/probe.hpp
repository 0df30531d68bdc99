#pragma once

#pragma GCC visibility push(default)
void report(const char* label, const char* resource);
#pragma GCC visibility pop
