#include "weave/random_program.hpp"

#include <iterator>
#include <map>
#include <random>

namespace vt::test {
namespace {

// In these templates, `@` is the function's number, `$name` is another template, and `~` is a gap.

constexpr const char* kPreamble = R"(#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <vt/vt.hpp>
#define LIMIT(name) [[vt::semaphore_limit(1, name)]]
#define PASS(...) __VA_ARGS__
using namespace std::chrono_literals;
constexpr int kOne = 1;
[[maybe_unused]] constexpr auto kWait = 5s;
struct Noisy {
  explicit Noisy(int number) : value(number) {}
  Noisy(const Noisy& other) : value(other.value) { std::puts("copied"); }
  ~Noisy() { std::printf("destroyed %d\n", value); }
  operator int() const { return value; }
  int value;
};
int cell = kOne;
int visit([[maybe_unused]] const char* resource, const char* function, int value,
          std::source_location here = std::source_location::current()) {
#ifdef WOVEN
  if (vt::find_resource(resource) == nullptr || vt::find_resource(resource)->stats().in_use != 1) {
    std::printf("%s ran without its permit\n", resource);
    std::exit(1);
  }
#endif
  std::printf("%s %u:%u %d\n", function, here.line(), here.column(), value);
  return value;
}
)";

struct Shape {
  const char* definition;
  const char* call;
};

constexpr Shape kShapes[] = {
    {"$limit~$type~f@~(int x)~$body", "f@(@)"},
    {"$limit~static~$type~f@(int x);~static $type f@(int x)~$body", "f@(@)"},
    {"$type~f@~$limit~(int x, char = 0)~$body", "f@(@)"},
    {"namespace n@ {~$limit~$type f(int);~}~$type n@::f(int x)~$body", "n@::f(@)"},
    {"template <class T>~$limit~$type f@(T x)~$body", "f@(@)"},
    {"$limit~auto f@(int x)~-> $type~$body", "f@(@)"},
    {"struct S@ {~$limit~$type f(int x) const&~$body~};", "S@().f(@)"},
    {"struct S@ {~$limit~$type operator()(int);~};~$type S@::operator()(int x)~$body", "S@()(@)"},
    {"struct~$limit~S@ {~static $type f(int x)~$body~};", "S@::f(@)"},
    {"template <class T> struct S@ {~$limit~$type f(T);~};~"
     "template <class U> $type S@<U>::f(U x)~$body",
     "S@<int>().f(@)"},
    {"struct S@ {~$limit~friend $type f@(S@, int x)~$body~};", "f@(S@(), @)"},
    {"const auto f@ = []~$limit~(int x) -> $type~{~$statements~};", "f@(@)"},
    {"$type g@(int) { std::abort(); }~$limit~[[vt::fallback(g@)]]~$type f@(int x)~$body", "f@(@)"},
};

constexpr const char* kLimits[] = {
    R"([[~vt::semaphore_limit(~1~,~"r@"~)~]])",
    R"([[using vt~:~semaphore_limit(kOne, "r@", kWait)]])",
    R"([[maybe_unused,~vt~::~semaphore_limit(kOne * 2 - 1, "r" "@", 100)]])",
    R"(LIMIT(~"r@"~))",
    R"(PASS([[vt::semaphore_limit(1, "r@", vt::no_wait)]]))",
};

constexpr const char* kBodies[] = {
    "{~$statements~}",
    "<%~$statements~%>",
    "try~{~$statements~}~catch (const char*)~{ throw; }",
};

struct Result {
  const char* type;
  const char* statements;
};

constexpr Result kResults[] = {
    {"int", R"(return~visit("r@", __func__, x);)"},
    {"int&", R"(cell += visit("r@", __func__, x);~return cell;)"},
    {"Noisy", R"(return Noisy(~visit("r@", __func__, x));)"},
    {"long", R"(const Noisy local(x);~throw visit("r@", __func__, local);)"},
};

constexpr const char* kGaps[] = {
    " ", " ", " ", "\n", "\r\n", "\t", " \\\n ", " /* { ]] */ ", " // }\n", " /* 注释 */ "};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  template <class Choices>
  auto pick(const Choices& choices) {
    return choices[random_() % std::size(choices)];
  }

  std::string expand(std::string_view text, int number,
                     const std::map<std::string, std::string>& parts) {
    std::string expanded;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '@') {
        expanded += std::to_string(number);
      } else if (text[at] == '~') {
        expanded += pick(kGaps);
      } else if (text[at] == '$') {
        const std::string_view rest = text.substr(at + 1);
        const std::string name(rest.substr(0, rest.find_first_of(" ~")));
        expanded += expand(parts.at(name), number, parts);
        at += name.size();
      } else {
        expanded += text[at];
      }
    }
    return expanded;
  }

 private:
  std::mt19937 random_;
};

}  // namespace

std::string random_program(unsigned seed, int functions) {
  Generator generator(seed);
  std::string definitions = kPreamble;
  std::string calls;
  for (int number = 0; number < functions; ++number) {
    const Shape shape = generator.pick(kShapes);
    const Result result = generator.pick(kResults);
    const std::map<std::string, std::string> parts = {{"limit", generator.pick(kLimits)},
                                                      {"body", generator.pick(kBodies)},
                                                      {"type", result.type},
                                                      {"statements", result.statements},
                                                      {"call", shape.call}};
    definitions += generator.expand(std::string(shape.definition) + "~", number, parts);
    calls += generator.expand(R"(  try { std::printf("= %ld\n", static_cast<long>($call )); })"
                              R"( catch (int thrown) { std::printf("threw %d\n", thrown); })",
                              number, parts) +
             "\n";
  }
  return definitions + "\nint main() {\n" + calls + "}\n";
}

}  // namespace vt::test
