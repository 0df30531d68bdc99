#include "tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <stdexcept>
#include <system_error>

namespace vt::redis {
namespace {

using Context = std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)>;

// OpenSSL would free its state during exit(), before the permits have gone back. Only its first
// call in the process can turn that off.
[[gnu::constructor]] void keep_openssl_through_exit() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
}

// The first of this thread's errors, which is the root of the others.
std::string take_error() {
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  if (ERR_GET_LIB(error) == ERR_LIB_SYS) {
    return std::generic_category().message(ERR_GET_REASON(error));
  }
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : "an unknown error";
}

void expect(bool succeeded, const std::string& what) {
  if (!succeeded) {
    throw std::runtime_error(what + ": " + take_error());
  }
}

// Loaded once, since that takes far longer than a handshake.
X509_STORE* system_authorities() {
  static X509_STORE* const authorities = [] {
    X509_STORE* store = X509_STORE_new();
    expect(store != nullptr && X509_STORE_set_default_paths(store) == 1,
           "cannot load the system's authorities");
    return store;
  }();
  return authorities;
}

// The files are read for each connection, so renewed ones need no restart.
Context make_context(const TlsFiles& files) {
  Context owner(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX* context = owner.get();
  expect(context != nullptr, "cannot start TLS");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  // A goodbye could raise SIGPIPE, on whichever thread drops the connection.
  SSL_CTX_set_quiet_shutdown(context, 1);
  // An encrypted key then fails, where OpenSSL would ask at the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });

  if (files.authorities.empty()) {
    SSL_CTX_set1_cert_store(context, system_authorities());
  } else {
    expect(SSL_CTX_load_verify_locations(context, files.authorities.c_str(), nullptr) == 1,
           "cannot use ca_file");
  }
  if (!files.certificate.empty()) {
    expect(SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()) == 1,
           "cannot use certificate_file");
    const std::filesystem::path& key = files.key.empty() ? files.certificate : files.key;
    expect(SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM) == 1,
           "cannot use key_file");
  }
  return owner;
}

// Null if `stream` is plain.
SSL* session_of(BIO* stream) {
  SSL* session = nullptr;
  BIO_get_ssl(stream, &session);
  return session;
}

}  // namespace

Stream with_tls(Stream socket, const Address& address) {
  Stream stream(BIO_new_ssl(make_context(address.tls.value()).get(), /*client=*/1), BIO_free_all);
  expect(stream != nullptr, "cannot start TLS");
  SSL* session = session_of(stream.get());
  const char* host = address.host.c_str();
  // A server is told the name that it is asked by, but never a numeric address.
  expect(X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host) == 1 ||
             (SSL_set1_host(session, host) == 1 && SSL_set_tlsext_host_name(session, host) == 1),
         "cannot use the host's name");
  BIO_push(stream.get(), socket.release());
  return stream;
}

std::string tls_failure(BIO* stream) {
  const SSL* session = session_of(stream);
  if (session == nullptr || ERR_peek_error() == 0) {
    return "";
  }
  const std::string cause = "TLS: " + take_error();
  const long verdict = SSL_get_verify_result(session);
  return verdict == X509_V_OK ? cause : cause + ": " + X509_verify_cert_error_string(verdict);
}

}  // namespace vt::redis
