#ifdef __cplusplus
[[vt::semaphore_limit(2, "db")]]
#endif
void declared(void);

int semaphore_limit = 2;
