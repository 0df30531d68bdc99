#include "api.hpp"

void call_all() {
  Store().query();
  in_shared();
  in_objects();
}
