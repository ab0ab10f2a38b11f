int is_fuzzing(void), wrapped(void);

static inline int is_magic(int byte) { return byte == MAGIC; }
