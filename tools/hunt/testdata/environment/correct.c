// flags: --input-bytes=2
// verdict: exhausted
#include "probes.h"

static int raised;
static void note_signal(int number) { raised = number; }

int main(int argc, char **argv) {
  char bytes[8] = "abc";
  struct stat status;
  FILE *file;
  PROBE { for (int i = 0; i < argc; i++) printf("%s\n", argv[i]); assert(argv[argc] == NULL); }
  PROBE { ssize_t got = read(0, bytes, 7); assert(got >= -1 && got <= 2); }
  PROBE { while (getchar() != EOF) {} assert(feof(stdin) != ferror(stdin)); }
  PROBE { while (!feof(stdin)) fgets(bytes, 8, stdin); }
  PROBE {
    for (ssize_t done = 0, wrote; done < 3; done += wrote) {
      if ((wrote = write(1, bytes + done, 3 - done)) < 0) return 1;
      assert(wrote > 0);
    }
  }
  PROBE { if (puts("a") < 0 || fflush(stdout) != 0) assert(ferror(stdout) && errno == ENOSPC); }
  PROBE { // a seek works on a regular file, and only there
    assert(fstat(0, &status) == 0 && S_ISREG(status.st_mode) == (fseek(stdin, 0, SEEK_END) == 0));
    assert(!S_ISREG(status.st_mode) || ftell(stdin) == status.st_size);
  }
  PROBE {
    if (!(file = fopen("note", "w+")) || fputs("k=v", file) < 0) return 0;
    assert(ftell(file) == 3 && stat("note", &status) == 0 && status.st_size == 0);
    if (fseek(file, 1, SEEK_SET) != 0) return 0;
    assert(fgetc(file) == '=' || ferror(file));
  }
  PROBE {
    if (!(file = fopen("log", "w")) || setvbuf(file, NULL, _IOLBF, 0) != 0 || fputs("a\nb", file) < 0) return 0;
    assert(stat("log", &status) == 0 && status.st_size == 2);
  }
  PROBE {
    int descriptor = open("made", O_WRONLY | O_CREAT | O_EXCL, 0640);
    assert(descriptor < 0 || (fstat(descriptor, &status) == 0 && status.st_mode == (S_IFREG | 0640)));
  }
  PROBE { if (stat("in", &status) == 0 && S_ISDIR(status.st_mode)) assert(!fopen("in", "w") && errno == EISDIR); }
  PROBE { if (argc > 1 && !*argv[1]) assert(!fopen(argv[1], "r") && errno == ENOENT); }
  PROBE { if (argc == 3 && strcmp(argv[1], argv[2]) == 0) assert(access(argv[1], F_OK) == access(argv[2], F_OK)); }
  PROBE {
    assert(getenv("A") == getenv("A"));
    assert(setenv("A", "x", 1) == 0 && strcmp(getenv("A"), "x") == 0);
    assert(unsetenv("A") == 0 && unsetenv("B") == 0 && !getenv("A") && !getenv("B"));
  }
  PROBE { time_t start = time(NULL); sleep(2); assert(time(NULL) - start >= 2); }
  PROBE { assert(clock_gettime(99, &(struct timespec){0}) == -1 && errno == EINVAL); }
  PROBE {
    char *pages = mmap(0, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(mprotect(pages, 4096, PROT_READ | PROT_WRITE) == 0 && ++pages[4095] == 1);
    assert(mprotect(pages, 8192, PROT_READ) == 0 && pages[4095] + pages[4096] == 1 && munmap(pages, 8192) == 0);
  }
  PROBE {
    pthread_rwlock_t lock;
    sem_t semaphore;
    assert(pthread_rwlock_init(&lock, NULL) == 0 && pthread_rwlock_wrlock(&lock) == 0);
    assert(pthread_rwlock_rdlock(&lock) == EDEADLK && pthread_rwlock_trywrlock(&lock) == EBUSY);
    assert(sem_init(&semaphore, 0, 1) == 0 && sem_wait(&semaphore) == 0 && sem_trywait(&semaphore) == -1);
  }
  PROBE { assert(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = note_signal}, NULL) == 0 && raise(SIGUSR1) == 0 && raised == SIGUSR1); }
  PROBE { // a format from the input that has its argument
    if (argc == 2 && strcmp(argv[1], "%d") == 0) printf(argv[1], 1);
  }
  return 0;
}
