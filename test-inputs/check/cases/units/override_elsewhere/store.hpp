struct Store {
  virtual int load() = 0;
};
