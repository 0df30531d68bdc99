#include <opentelemetry/trace/span.h>
#include <opentelemetry/trace/span_startoptions.h>

#include <chrono>
#include <stdexcept>
#include <utility>
#include <vt/opentelemetry.hpp>

namespace vt {
namespace {

namespace nostd = opentelemetry::nostd;
namespace trace = opentelemetry::trace;

nostd::string_view view_of(std::string_view text) {
  return {text.data(), text.size()};
}

// A span is made once its wait is over, and dated back. So nothing is kept between two events, and
// it does not matter on which thread a coroutine resumes.
class WaitSpans final : public Observer {
 public:
  explicit WaitSpans(nostd::shared_ptr<trace::Tracer> tracer) : tracer_(std::move(tracer)) {}

  void on_admit(const Event& event) override {
    if (event.waited > std::chrono::nanoseconds::zero()) {
      record(event, nullptr);
    }
  }

  void on_reject(const Event& event, Reason reason) override { record(event, to_string(reason)); }

 private:
  void record(const Event& event, const char* rejection) {
    const auto now = std::chrono::steady_clock::now();
    trace::StartSpanOptions start;
    start.start_system_time = std::chrono::system_clock::now() - event.waited;
    start.start_steady_time = now - event.waited;
    const char* outcome = rejection != nullptr ? rejection : "admitted";
    const auto span = tracer_->StartSpan(
        "vt.wait", {{"vt.resource", view_of(event.resource)}, {"vt.outcome", outcome}}, start);
    if (!event.function.empty()) {
      span->SetAttribute("code.function.name", view_of(event.function));
    }
    if (rejection != nullptr) {
      span->SetStatus(trace::StatusCode::kError, rejection);
    }
    trace::EndSpanOptions end;
    end.end_steady_time = now;
    span->End(end);
  }

  nostd::shared_ptr<trace::Tracer> tracer_;
};

}  // namespace

std::shared_ptr<Observer> opentelemetry_observer(nostd::shared_ptr<trace::Tracer> tracer) {
  if (!tracer) {
    throw std::invalid_argument("vt::opentelemetry_observer: the tracer is null");
  }
  return std::make_shared<WaitSpans>(std::move(tracer));
}

}  // namespace vt
