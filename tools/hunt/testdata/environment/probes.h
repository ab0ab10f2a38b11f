// Lets one hunt try many functions, each on paths of its own.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static int probes;
static unsigned char chosen;

#define PROBE if (probes == 0 && getrandom(&chosen, 1, 0) != 1) return 0; if (chosen == probes++)
