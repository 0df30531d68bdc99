#include "client.hpp"

#include "net.hpp"

struct Client::Impl {
  int load() { return query(); }
};

Client::Client() : impl_(std::make_unique<Impl>()) {}
Client::~Client() = default;
int Client::load() { return impl_->load(); }
