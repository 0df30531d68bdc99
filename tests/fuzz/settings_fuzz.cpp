// Any text gives settings that can be applied, or errors of one line each.

#include "config/settings_parser.hpp"
#include "require.hpp"

void vt::test::fuzz(std::string_view input) {
  const config::ParsedSettings parsed = config::parse_settings(input);
  for (const config::SettingsError& error : parsed.errors) {
    require(!error.message.empty() && error.message.find('\n') == std::string::npos);
  }
  for (const config::ResourceSettings& resource : parsed.resources) {
    require(!resource.name.empty() && resource.permits.value_or(0) >= 0 &&
            resource.timeout_ms.value_or(0) >= 0 && resource.max_waiting.value_or(0) >= 0);
  }
}
