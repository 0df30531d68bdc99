#pragma once

#include <mysql.h>

[[vt::semaphore_limit(3, "order-db")]]
int mysql_real_query(MYSQL* mysql, const char* query, unsigned long length);
