typedef struct {
  const char* name;
  struct hooks {
    int (*open)(void);
  } hooks;
  int (*send)(int);
} driver;
