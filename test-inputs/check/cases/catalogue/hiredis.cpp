#include <hiredis/hiredis.h>

void use(void** reply) {
  redisContext* redis = redisConnect("", 0);  // expect: unlimited-call
  freeReplyObject(redisCommand(redis, ""));   // expect: unlimited-call
  redisAppendCommand(redis, "");
  redisGetReply(redis, reply);  // expect: unlimited-call
  redisFree(redis);
}
