void *make_and_drop(void);
