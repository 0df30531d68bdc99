// An entry is a checksum and then the fields of a summary. The checksum covers the key too, so an
// entry that is damaged, or was made by anything else, is never decoded.
#include "check/cache.hpp"

#include <clang/Basic/Version.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include <cstring>
#include <type_traits>

#include "command/files.hpp"
#include "scan/clang_arguments.hpp"
#include "scan/summary/summarise.hpp"

namespace vt::check {
namespace {

// Writes or reads values, as `Bytes` does. The bindings stop the build if a field is left out.
template <class Bytes>
struct Codec {
  template <class... Values>
  void all(Values&... values) {
    (one(values), ...);
  }

  template <class Plain>
    requires std::is_scalar_v<Plain>
  void one(Plain& value) {
    bytes(&value, sizeof value);
  }

  void one(std::string& text) {
    resize(text);
    bytes(text.data(), text.size());
  }

  template <class Element>
  void one(std::vector<Element>& elements) {
    resize(elements);
    for (Element& element : elements) {
      one(element);
    }
  }

  template <class Value>
  void one(std::optional<Value>& value) {
    bool is_present = value.has_value();
    one(is_present);
    if (is_present) {
      one(value ? *value : value.emplace());
    }
  }

  void one(model::Place& value) {
    auto& [file, line, column] = value;
    all(file, line, column);
  }

  void one(model::Site& value) {
    auto& [file, line, column] = value;
    all(file, line, column);
  }

  void one(model::Limit& value) {
    auto& [permits, resource, timeout, place, from_class] = value;
    all(permits, resource, timeout, place, from_class);
  }

  void one(model::Waiver& value) {
    auto& [reason, place, from_class] = value;
    all(reason, place, from_class);
  }

  void one(model::Argument& argument) {
    auto& [index, value] = argument;
    all(index, value);
  }

  void one(model::Call& value) {
    auto& [target, site, kind, permits, arguments] = value;
    all(target, site, kind, permits, arguments);
  }

  void one(model::Flow& flow) {
    auto& [value, slot, site] = flow;
    all(value, slot, site);
  }

  void one(model::Function& value) {
    auto& [id, name, site, is_defined, is_library, is_coroutine, is_virtual, is_entry, is_acquire,
           is_limitable, is_exempt, cannot_reject, joins, limit, waiver, downstream, overrides,
           parameters, calls, flows] = value;
    all(id, name, site, is_defined, is_library, is_coroutine, is_virtual, is_entry, is_acquire,
        is_limitable, is_exempt, cannot_reject, joins, limit, waiver, downstream, overrides,
        parameters, calls, flows);
  }

  void one(model::Input& value) {
    auto& [path, state] = value;
    all(path, state);
  }

  void one(model::Summary& value) {
    auto& [files, functions, resources, inputs] = value;
    all(files, functions, resources, inputs);
  }

  template <class Container>
  void resize(Container& container) {
    auto size = static_cast<std::uint32_t>(container.size());
    one(size);
    container.resize(size);
  }

  Bytes bytes;
};

struct Writer {
  void operator()(const void* data, std::size_t size) {
    text.append(static_cast<const char*>(data), size);
  }

  std::string text;
};

struct Reader {
  void operator()(void* data, std::size_t size) {
    std::memcpy(data, next, size);
    next += size;
  }

  const char* next;
};

std::string checksum(const std::string& key, llvm::StringRef content) {
  return std::to_string(llvm::xxh3_64bits(key)) + ' ' + std::to_string(llvm::xxh3_64bits(content));
}

}  // namespace

Cache::Cache(std::filesystem::path folder, const model::Catalogue& catalogue)
    : folder_(std::move(folder)),
      maker_(std::to_string(scan::state_on_disk("/proc/self/exe")) + clang::getClangFullVersion() +
             catalogue.fingerprint()) {}

std::optional<model::Summary> Cache::load(const command::CompileCommand& command) {
  const auto file = llvm::MemoryBuffer::getFile(path_for(command).string());
  if (!file) {
    return std::nullopt;
  }
  const auto [first_line, content] = (*file)->getBuffer().split('\n');
  if (first_line != checksum(key_for(command), content)) {
    return std::nullopt;
  }
  model::Summary summary;
  Codec<Reader>{{content.begin()}}.one(summary);
  for (const model::Input& input : summary.inputs) {
    if (state_of(input.path) != input.state) {
      return std::nullopt;
    }
  }
  return summary;
}

void Cache::save(const command::CompileCommand& command, model::Summary& summary) const {
  Codec<Writer> codec;
  codec.one(summary);
  const std::string& content = codec.bytes.text;
  std::filesystem::create_directories(folder_);
  command::write_file(path_for(command), checksum(key_for(command), content) + '\n' + content);
}

// By source and object file, so that a unit's new entry replaces its old one.
std::filesystem::path Cache::path_for(const command::CompileCommand& command) const {
  std::string name = command.directory;
  for (const command::Role role : {command::Role::kCxxSource, command::Role::kOutput}) {
    for (const std::string& file : command.values(role)) {
      name += '\0' + file;
    }
  }
  return folder_ / std::to_string(llvm::xxh3_64bits(name));
}

std::string Cache::key_for(const command::CompileCommand& command) const {
  std::string key = maker_ + command.directory;
  for (const std::string& word : scan::clang_arguments(command)) {
    key += '\0' + word;
  }
  return key;
}

std::uint64_t Cache::state_of(const std::string& path) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = states_.find(path); known != states_.end()) {
      return known->second;
    }
  }
  const std::uint64_t state = scan::state_on_disk(path);
  const std::scoped_lock lock(mutex_);
  states_.emplace(path, state);
  return state;
}

}  // namespace vt::check
