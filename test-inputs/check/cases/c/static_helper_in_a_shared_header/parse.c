#include "http.h"

int parse(const char* text) { return text[0]; }
