// TLS for a connection to Redis. Debian 12's hiredis has none.
#pragma once

#include <openssl/bio.h>

#include <memory>
#include <string>

#include "address.hpp"

namespace vt::redis {

// A stream of bytes, with any layers below it.
using Stream = std::unique_ptr<BIO, decltype(&BIO_free_all)>;

// Puts TLS over `socket`. The first write shakes hands, and fails unless the server proves to be
// address.host. Throws std::runtime_error if a file of the address cannot be used.
Stream with_tls(Stream socket, const Address& address);

// Why TLS has failed on `stream`, or empty if the fault lies elsewhere.
std::string tls_failure(BIO* stream);

}  // namespace vt::redis
