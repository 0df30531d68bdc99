// Live settings: limits that change while the program runs. See docs/settings.md.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vt/woven.hpp>

namespace vt {

// In each source, `url` is the server's http:// or https:// address, with no query.

struct Nacos {
  enum class Api { automatic, v1, v3 };

  std::string url{};  // A path in it replaces the usual "/nacos".
  std::string data_id{};
  std::string group = "DEFAULT_GROUP";
  std::string namespace_id{};
  std::string username{};  // If empty, there is no login.
  std::string password{};
  Api api = Api::automatic;
};

struct Apollo {
  std::string url{};  // Of the config service, not of the portal.
  std::string app_id{};
  std::string cluster = "default";
  std::string namespace_name{};  // With its suffix, as in "limits.txt".
  std::string key = "content";   // In a properties namespace, the property that holds the text.
  std::string secret{};          // The access key. If empty, requests are not signed.
  std::string label{};           // For grey releases.
};

struct Consul {
  std::string url{};
  std::string key{};
  std::string token{};
  std::string datacenter{};
};

// Any other store. `read` runs on the watch's thread; it returns the whole text, or throws.
struct CustomSource {
  std::string name{};  // For logs and metrics.
  std::function<std::string()> read{};
};

struct WatchOptions {
  // Between reads. By default 200 ms for a file, and 2 s for anything else.
  std::optional<std::chrono::milliseconds> interval{};
  // How long one request may take, and how long a file may be half-written before that is an error.
  std::chrono::milliseconds timeout{3000};
  // How long a changed file must stay the same before it is applied.
  std::chrono::milliseconds settle{500};
  // For HTTPS, in PEM: the only authorities to trust, and a client certificate with its key.
  std::filesystem::path ca_file{};
  std::filesystem::path certificate_file{};
  std::filesystem::path key_file{};
};

struct ConfigStatus {
  std::uint64_t reloads = 0;  // Texts applied, the first included.
  std::uint64_t errors = 0;   // Failures. One that lasts counts once.
  std::string error;          // Why the settings are stale. Empty if the latest read was good.
};

namespace config {
class Watcher;
}

// Follows a source while it lives. The settings that it has applied stay in force after it. In the
// child of a fork it follows nothing, and status() says so.
class VT_API ConfigWatch {
 public:
  explicit ConfigWatch(std::shared_ptr<config::Watcher> watcher) : watcher_(std::move(watcher)) {}
  ConfigWatch(ConfigWatch&&) = default;
  ConfigWatch& operator=(ConfigWatch&&) = default;

  ConfigStatus status() const;

 private:
  std::shared_ptr<config::Watcher> watcher_;
};

// Applies the source's settings, and then follows them from a thread of its own. Settings that are
// wrong or cannot be read change nothing: that is logged and shown in status(), and never thrown.
// Throws std::invalid_argument if the arguments could never work, as with a malformed URL.
[[nodiscard]] VT_API ConfigWatch watch_config(const std::filesystem::path& file,
                                              const WatchOptions& options = {});
[[nodiscard]] VT_API ConfigWatch watch_config(const Nacos& source,
                                              const WatchOptions& options = {});
[[nodiscard]] VT_API ConfigWatch watch_config(const Apollo& source,
                                              const WatchOptions& options = {});
[[nodiscard]] VT_API ConfigWatch watch_config(const Consul& source,
                                              const WatchOptions& options = {});
[[nodiscard]] VT_API ConfigWatch watch_config(const CustomSource& source,
                                              const WatchOptions& options = {});

}  // namespace vt
