struct [[vt::downstream("db")]] Client {
  Client();
  int get();
};
[[vt::semaphore_limit(4, "db", 100)]] int load(Client& client) { return client.get(); }
int main() {
  Client client;
  return client.get();  // expect: unlimited-call 'Client::get'
}
