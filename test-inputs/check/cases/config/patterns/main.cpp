namespace acme {
inline namespace v2 {
template <class T>
struct Client {
  Client();
  int get();
};
}
}
extern "C" int acme_send();
[[vt::semaphore_limit(4, "db", 100)]] int load() { return acme::Client<int>().get() + acme_send(); }
[[vt::semaphore_limit(8, "http", 100)]] int fetch() {
  acme::Client<char> client;
  client.get();        // expect: unlimited-call a permit of "db"
  return acme_send();  // expect: unlimited-call
}
