// The program runs in an empty folder, and the model starts with no files.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compare.h"

static char our_bytes[64], their_bytes[64];

// Evaluates a call for both, where `file` and `bytes` are each one's own.
#define BOTH(name, ...)                                                                            \
  do {                                                                                             \
    __auto_type file = ours;                                                                       \
    char *bytes = our_bytes;                                                                       \
    long our_result = (long)MODEL(name)(__VA_ARGS__);                                              \
    our_result = our_result == (long)bytes ? 1 : our_result;                                       \
    file = theirs, bytes = their_bytes;                                                            \
    long their_result = (long)name(__VA_ARGS__);                                                   \
    their_result = their_result == (long)bytes ? 1 : their_result;                                 \
    CHECK(our_result == their_result && memcmp(our_bytes, their_bytes, sizeof our_bytes) == 0,     \
          #name " gives %ld, not %ld", our_result, their_result);                                  \
    (void)file;                                                                                    \
  } while (0)

static void compare_line(FILE *ours, FILE *theirs) {
  char *our_line = NULL, *their_line = NULL;
  size_t our_size = 0, their_size = 0;
  ssize_t length = getline(&their_line, &their_size, theirs);
  CHECK(MODEL(getline)(&our_line, &our_size, ours) == length &&
            (length < 0 || strcmp(our_line, their_line) == 0),
        "a line of %zd bytes", length);
  free(our_line);
  free(their_line);
}

static void read_a_little(FILE *ours, FILE *theirs) {
  size_t size = below(9);
  switch (below(5)) {
  case 0:
    BOTH(fread, bytes, 1, size, file);
    break;
  case 1:
    BOTH(fgets, bytes, (int)size + 2, file);
    break;
  case 2:
    compare_line(ours, theirs);
    break;
  default: {
    int c = fgetc(theirs);
    CHECK(MODEL(fgetc)(ours) == c, "%d", c);
    if (size % 2 == 0) {
      BOTH(ungetc, c, file);
    }
  }
  }
}

static void write_a_little(FILE *ours, FILE *theirs) {
  const char *text = random_text("ab\n", 8);
  BOTH(fwrite, text, 1, strlen(text), file);
  BOTH(fprintf, file, "%zu%s", strlen(text), text);
  BOTH(fputc, 'c', file);
}

void compare_streams(void) {
  static const char *const modes[] = {"r", "r", "rb", "w", "a", "r+", "w+", "wx"};
  static const char *const paths[] = {"one", "two"};
  for (int round = 0; round < 1500; round++) {
    const char *mode = ANY_OF(modes), *path = ANY_OF(paths), *other = ANY_OF(paths);
    FILE *ours = MODEL(fopen)(path, mode), *theirs = fopen(path, mode);
    CHECK(ours == NULL ? theirs == NULL && MODEL_ERRNO == errno : theirs != NULL, "%s", mode);
    if (ours == NULL || theirs == NULL) {
      continue;
    }
    for (int step = 0; step < 6; step++) {
      int reads = mode[1] == '+' ? (int)below(2) : mode[0] == 'r';
      for (int i = 0; i < 3; i++) {
        (reads ? read_a_little : write_a_little)(ours, theirs);
      }
      BOTH(ftell, file);
      BOTH(feof, file);
      long offset = (long)below(12) - 4;
      int origin = (int)below(3);
      BOTH(fseek, file, 0, SEEK_CUR);
      BOTH(fseek, file, offset, origin);
    }
    BOTH(ferror, file);
    BOTH(fclose, file);
    if (below(8) == 0) {
      BOTH(remove, other);
    } else if (below(8) == 0) {
      BOTH(rename, other, path);
    }
  }
}

void compare_files(void) {
  static const int flags[] = {O_RDONLY,
                              O_RDWR,
                              O_WRONLY | O_APPEND,
                              O_RDWR | O_CREAT,
                              O_WRONLY | O_CREAT | O_TRUNC,
                              O_RDWR | O_CREAT | O_EXCL};
  for (int round = 0; round < 1500; round++) {
    int how = ANY_OF(flags), ours = MODEL(open)("data", how, 0600),
        theirs = open("data", how, 0600);
    CHECK(ours < 0 ? theirs < 0 && MODEL_ERRNO == errno : theirs >= 0, "flags %o", how);
    if (ours < 0 || theirs < 0) {
      continue;
    }
    for (int step = 0; step < 4; step++) {
      const char *text = random_text("abc", 6);
      size_t size = below(9);
      long offset = (long)below(12) - 4;
      int origin = (int)below(3);
      BOTH(write, file, text, strlen(text));
      BOTH(lseek, file, offset, origin);
      BOTH(read, file, bytes, size);
    }
    struct stat our_status, status;
    CHECK(MODEL(fstat)(ours, &our_status) == fstat(theirs, &status) &&
              our_status.st_size == status.st_size && S_ISREG(our_status.st_mode),
          "a size of %ld", status.st_size);
    if (how == O_RDONLY && status.st_size > 0) {
      void *our_map = MODEL(mmap)(NULL, 4096, PROT_READ, MAP_PRIVATE, ours, 0);
      void *their_map = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, theirs, 0);
      CHECK(memcmp(our_map, their_map, 4096) == 0, "a size of %ld", status.st_size);
      munmap(their_map, 4096);
    }
    BOTH(close, file);
    BOTH(read, file, bytes, 1);
    if (below(8) == 0) {
      BOTH(unlink, "data");
      BOTH(access, "data", R_OK);
    }
  }
}
