#include "support/nginx.hpp"

#include <vector>

#include "support/server.hpp"

namespace vt::test {
namespace {

constexpr const char* kPreamble = R"(
load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
daemon off; master_process off; pid nginx.pid; error_log stderr notice;
events { worker_connections 1000; }
http {
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
  uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  ssl_certificate certificate.pem; ssl_certificate_key key.pem;
  server {
)";

}  // namespace

Nginx::Nginx(const std::string& locations) {
  output_of({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
             "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder_ / "key.pem", "-out",
             certificate()});
  folder_.write("nginx.conf", kPreamble + ("listen 127.0.0.1:" + std::to_string(http_port_)) +
                                  ";\nlisten 127.0.0.1:" + std::to_string(https_port_) + " ssl;\n" +
                                  locations + "\n}}\n");
  process_.emplace(std::vector<std::string>{"/usr/sbin/nginx", "-e", "stderr", "-p", folder_.path(),
                                            "-c", "nginx.conf"});
  await_message(*process_, "nginx/");  // Its version, which it logs once the ports are open.
}

}  // namespace vt::test
