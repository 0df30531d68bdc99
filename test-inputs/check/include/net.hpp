// Downstream calls for the cases, without the cost of real headers.
#pragma once

extern "C" int curl_easy_perform(void* handle = nullptr);  // In the catalogue: any limit covers it.
[[vt::downstream("db")]] int query();                      // Only the limit of "db" covers it.
