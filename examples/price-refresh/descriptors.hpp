#pragma once

namespace refresh {

// Raises the limit on open files as far as so many requests at once need. Throws if it cannot.
void reserve_descriptors(int max_requests);

}  // namespace refresh
