#include "db_fake.hpp"
