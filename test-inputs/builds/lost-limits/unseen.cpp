void query() {}
