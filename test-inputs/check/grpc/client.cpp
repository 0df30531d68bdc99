// flags: -std=c++17
#include "users.grpc.pb.h"

[[vt::semaphore_limit(4, "users", 100)]] void limited(shop::Users::Stub& stub) {
  grpc::ClientContext context;
  shop::User user;
  stub.Get(&context, user, &user);
}

void unlimited(std::shared_ptr<grpc::ChannelInterface> channel, shop::Users::StubInterface& any,
               grpc::ClientContext* context, grpc::CompletionQueue* queue) {
  shop::User user;
  user.set_id(1);
  auto stub = shop::Users::NewStub(channel);
  stub->Get(context, user, &user);                                 // expect: unlimited-call
  stub->AsyncGet(context, user, queue);                            // expect: unlimited-call
  stub->Watch(context, user);                                      // expect: unlimited-call
  stub->async()->Get(context, &user, &user, [](grpc::Status) {});  // expect: unlimited-call
  any.Get(context, user, &user);                                   // expect: unlimited-call
}
