// flags: --input-bytes=3
#include "probes.h"

int main(void) {
  char bytes[4] = "abc";
  struct stat status;
  FILE *file;
  int descriptor;
  PROBE { bytes[read(0, bytes, 3)] = 0; } // expect: memory
  PROBE { if (read(0, bytes, 3) == 1) assert(read(0, bytes, 3) <= 0); } // expect: abort
  PROBE { if (read(0, bytes, 1) == 1 && read(0, bytes, 1) < 0) assert(errno != EINTR); } // expect: abort
  PROBE { assert(write(1, bytes, 3) != 2); } // expect: abort
  PROBE { assert(writev(2, &(struct iovec){bytes, 3}, 1) >= 0); } // expect: abort
  PROBE { if ((descriptor = creat("out", 0600)) >= 0) assert(write(descriptor, bytes, 3) != 1); } // expect: abort
  PROBE { if ((descriptor = open("in", O_RDONLY)) >= 0) assert(pread(descriptor, bytes, 1, 0) >= 0); } // expect: abort
  PROBE { if (getchar() == 'a' && getchar() == EOF) assert(feof(stdin)); } // expect: abort
  PROBE { assert(printf("%d\n", 1) == 2); } // expect: abort
  PROBE { if (puts("a") >= 0) assert(fflush(stdout) == 0); } // expect: abort
  PROBE { fputs("a", stderr); assert(!ferror(stderr)); } // expect: abort
  PROBE { if ((file = fopen("out", "w")) && fputs("a", file) >= 0) assert(fclose(file) == 0); } // expect: abort
  PROBE {
    if (!(file = fopen("out", "w")) || fputc('a', file) == EOF || fflush(file) != 0) return 0;
    fputc('b', file);
    assert(fflush(file) == 0); // expect: abort
  }
  PROBE {
    if (!(file = fopen("in", "r")) || fseek(file, 0, SEEK_END) != 0 || ftell(file) != 2) return 0;
    rewind(file);
    assert(fread(bytes, 1, 2, file) == 2); // expect: abort
  }
  PROBE { if (access("in", F_OK) == 0) assert(fopen("in", "r")); } // expect: abort
  PROBE { assert(ftell(stdin) == 0); } // expect: abort
  PROBE { if (fstat(0, &status) == 0) assert(!S_ISFIFO(status.st_mode)); } // expect: abort
  PROBE { assert(!isatty(0) || !isatty(1)); } // expect: abort
  PROBE { if (stat("in", &status) == 0) assert(!S_ISDIR(status.st_mode)); } // expect: abort
  PROBE { if (stat("in", &status) == 0) assert(status.st_mtime != 7 || !(status.st_mode & S_IXOTH)); } // expect: abort
  PROBE { if (getchar() == 'a' && getchar() == 'b') assert(lseek(0, 0, SEEK_CUR) != 3); } // expect: abort
  PROBE {
    FILE *writer = fopen("note", "w");
    if (writer && fputs("k", writer) >= 0 && (file = fopen("note", "r"))) assert(fgetc(file) == 'k' || ferror(file)); // expect: abort
  }
  PROBE {
    struct timespec wall, steady;
    clock_gettime(CLOCK_REALTIME, &wall);
    clock_gettime(CLOCK_MONOTONIC, &steady);
    assert(steady.tv_sec >= wall.tv_sec); // expect: abort
  }
  PROBE { char *value = getenv("A"); if (value) strcpy(bytes + 1, value); } // expect: memory
  PROBE { assert(!getenv("A") || !getenv("B") || !getenv("C")); } // expect: abort
  PROBE { char *path = getenv("CONF"); if (path && (file = fopen(path, "r"))) assert(fgetc(file) != '#'); } // expect: abort
  PROBE { if (fgets(bytes, 4, stdin) && (file = fopen(bytes, "r"))) assert(fgetc(file) != '#'); } // expect: abort
  PROBE { if ((file = fopen("/etc/app.conf", "r"))) fgets(bytes + 2, 4, file); } // expect: memory
  PROBE { close(2); int most = INT32_MAX; most += getchar() == 'x'; } // expect: arith
  PROBE { sigaction(SIGSEGV, &(struct sigaction){.sa_handler = _exit}, NULL); munmap(file = mmap(0, 1, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1); *(char *)file = 0; } // expect: memory
  PROBE { char *page = mmap(0, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); page[1] = page[0]; } // expect: memory
  PROBE {
    char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 4096, 4096, PROT_NONE);
    pages[4095] = 1;
    return pages[4096]; // expect: memory
  }
  PROBE { if ((descriptor = open("in", O_RDONLY)) >= 0) return *(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, descriptor, 0); } // expect: memory
  PROBE { char partly[2]; partly[0] = 0; write(1, partly, 2); } // expect: uninit
  PROBE { while (read(0, bytes, 1) <= 0) puts("again"); } // expect: hang
  PROBE {
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    pthread_rwlock_rdlock(&lock);
    pthread_rwlock_wrlock(&lock); // expect: hang
  }
  return 0;
}
