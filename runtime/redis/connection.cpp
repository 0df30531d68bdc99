#include "connection.hpp"

#include <fcntl.h>
#include <hiredis.h>

#include <cerrno>
#include <stdexcept>

namespace vt::redis {
namespace {

timeval to_timeval(std::chrono::milliseconds time) {
  return {.tv_sec = time.count() / 1000, .tv_usec = time.count() % 1000 * 1000};
}

}  // namespace

Connection::Connection(const Address& address, std::chrono::milliseconds timeout)
    : context_(redisConnectWithTimeout(address.host.c_str(), address.port, to_timeval(timeout)),
               redisFree) {
  if (context_ == nullptr) {
    throw std::bad_alloc();
  }
  if (context_->err != 0 || redisSetTimeout(context_.get(), to_timeval(timeout)) != REDIS_OK) {
    throw std::runtime_error(context_->errstr);
  }
  fcntl(context_->fd, F_SETFD, FD_CLOEXEC);

  if (!address.user.empty()) {
    call({"AUTH", address.user, address.password});
  } else if (!address.password.empty()) {
    call({"AUTH", address.password});
  }
  if (address.database != 0) {
    call({"SELECT", std::to_string(address.database)});
  }
}

Connection::Reply Connection::call(const std::vector<std::string>& command) {
  std::vector<const char*> words;
  std::vector<std::size_t> lengths;
  for (const std::string& word : command) {
    words.push_back(word.data());
    lengths.push_back(word.size());
  }
  const std::unique_ptr<redisReply, void (*)(void*)> raw(
      static_cast<redisReply*>(redisCommandArgv(context_.get(), static_cast<int>(words.size()),
                                                words.data(), lengths.data())),
      freeReplyObject);
  if (raw == nullptr) {
    const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
    throw std::runtime_error(timed_out ? "no answer in time" : context_->errstr);
  }

  Reply reply;
  if (raw->str != nullptr) {
    reply.text.assign(raw->str, raw->len);
  }
  if (raw->type == REDIS_REPLY_ERROR) {
    // A server that does not know AUTH repeats its arguments.
    const bool may_hold_password =
        command[0] == "AUTH" && reply.text.find("args") != reply.text.npos;
    throw std::runtime_error(may_hold_password ? "AUTH is not supported" : reply.text);
  }
  for (std::size_t index = 0; index < raw->elements; ++index) {
    reply.numbers.push_back(raw->element[index]->integer);
  }
  return reply;
}

}  // namespace vt::redis
