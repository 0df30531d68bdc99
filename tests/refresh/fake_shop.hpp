#pragma once

#include <sys/socket.h>

#include <array>
#include <atomic>
#include <string>

#include "support/tcp_server.hpp"

namespace vt::test {

// A web server whose /item/N has the price 100 * N + 99, and which misbehaves on request: the part
// of the path before /item/ says how.
class FakeShop {
 public:
  FakeShop() = default;
  FakeShop(const FakeShop&) = delete;
  FakeShop& operator=(const FakeShop&) = delete;
  ~FakeShop() { release(); }

  std::string url(long id, const std::string& how = "") const {
    return "http://127.0.0.1:" + std::to_string(server_.port()) + how + "/item/" +
           std::to_string(id);
  }

  int connections() const { return connections_; }

  // Requests under /held wait for release().
  int held() const { return held_; }
  void release() {
    released_ = true;
    released_.notify_all();
  }

 private:
  static std::string response(int status, const std::string& price) {
    const std::string page = "<b class=price>" + price + "</b><i class=stock>7</i>";
    return "HTTP/1.1 " + std::to_string(status) +
           " X\r\nContent-Length: " + std::to_string(page.size()) + "\r\n\r\n" + page;
  }

  void serve(int fd) {
    ++connections_;
    std::array<char, 4096> bytes{};
    for (ssize_t size = 0; (size = recv(fd, bytes.data(), bytes.size(), 0)) > 0;) {
      const std::string request(bytes.data(), size);
      const std::size_t item = request.find("/item/");
      const std::string how = request.substr(4, item - 4);
      const std::string price = std::to_string(std::stol(request.substr(item + 6))) + "99";
      if (how == "/held") {
        ++held_;
        released_.wait(false);
      }
      std::string text = response(how == "/500"     ? 500
                                  : how == "/moved" ? 302
                                                    : 200,
                                  how == "/sql"    ? "1); DROP TABLE prices; --"
                                  : how == "/huge" ? std::string(5 << 20, '1')
                                                   : price);
      if (how == "/dropped") {
        text.pop_back();
      }
      send(fd, text.data(), text.size(), MSG_NOSIGNAL);
      if (how == "/dropped") {
        return;
      }
    }
  }

  std::atomic<int> connections_{0};
  std::atomic<int> held_{0};
  std::atomic<bool> released_{false};
  TcpServer server_{[this](int fd) { serve(fd); }};
};

}  // namespace vt::test
