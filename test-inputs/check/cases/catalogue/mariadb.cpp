#include <mariadb/mysql.h>

void use() {
  MYSQL* db = mysql_init(nullptr);
  mysql_options(db, MYSQL_OPT_CONNECT_TIMEOUT, "");
  mysql_real_connect(db, "", "", "", "", 0, "", 0);  // expect: unlimited-call
  mysql_query(db, "");                               // expect: unlimited-call
  mysql_real_query(db, "", 0);                       // expect: unlimited-call
  MYSQL_STMT* statement = mysql_stmt_init(db);
  mysql_stmt_prepare(statement, "", 0);  // expect: unlimited-call
  mysql_stmt_bind_param(statement, nullptr);
  mysql_stmt_execute(statement);  // expect: unlimited-call
  mysql_commit(db);               // expect: unlimited-call
  mysql_real_escape_string(db, nullptr, "", 0);
  mysql_error(db);
  mysql_close(db);
}
