#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace vt::test {

// A new self-signed certificate and its key, in PEM files.
struct Certificate {
  explicit Certificate(const std::string& name = "IP:127.0.0.1") {
    const Finished made =
        run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
             "-addext", "subjectAltName=" + name, "-keyout", key, "-out", certificate});
    if (made.status != 0) {
      throw std::runtime_error("openssl made no certificate: " + made.err);
    }
  }

  Scratch folder;
  std::filesystem::path certificate = folder / "certificate.pem";
  std::filesystem::path key = folder / "key.pem";
};

}  // namespace vt::test
