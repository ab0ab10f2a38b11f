// Holds the libc model, loaded from the library named by MODEL, against the
// host's libc on seeded random input.
#include <dlfcn.h>
#include <setjmp.h>
#include <sys/socket.h>

#include "compare.h"

void *model_symbol(const char *name) {
  const char *path = getenv("MODEL");
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void *address = library != NULL ? dlsym(library, name) : NULL;
  Dl_info owner;
  if (address == NULL || !dladdr(address, &owner) || strcmp(owner.dli_fname, path) != 0) {
    fprintf(stderr, "the model does not define %s: %s\n", name, library == NULL ? dlerror() : "");
    exit(1);
  }
  return address;
}

static jmp_buf *expected_stop;
static const char *stop_message;

_Noreturn void model_stopped(const char *message) {
  if (expected_stop == NULL) {
    fprintf(stderr, "the model stopped: %s\n", message);
    exit(1);
  }
  stop_message = message;
  longjmp(*expected_stop, 1);
}

#define STOPS(message, call)                                                                       \
  stop_message = "nothing";                                                                        \
  if (setjmp(stop) == 0) {                                                                         \
    call;                                                                                          \
  }                                                                                                \
  CHECK(strstr(stop_message, message) != NULL, "stopped with %s", stop_message)

void check_stops(void) {
  static jmp_buf stop;
  expected_stop = &stop;
  STOPS("socket", MODEL(socket)(0, 0, 0));
  FILE *file = MODEL(tmpfile)();
  MODEL(fclose)(file);
  STOPS("after fclose", MODEL(fgetc)(file));
}

double random_double(void) {
  static const double edges[] = {0,
                                 1,
                                 0.5,
                                 1.5,
                                 2.5,
                                 2,
                                 10,
                                 0x1p-1074,
                                 0x1p-1022,
                                 0x1p52,
                                 0x1p53,
                                 0x1.fffffffffffffp1023,
                                 0x1.fffffffffffffp-2,
                                 __builtin_inf()};
  double value;
  uint64_t bits = random_bits();
  switch (below(5)) {
  case 0:
    value = ANY_OF(edges);
    break;
  case 1:
    return memcpy(&value, &bits, sizeof value), value;
  case 2:
    value = (double)below(100000) / (double[]){1, 8, 10, 1000}[below(4)];
    break;
  default:
    value = (double)(bits >> 11) / (double)(UINT64_C(1) << (46 + below(14)));
  }
  return below(2) ? value : -value;
}

const group groups[] = {
    {"strings", compare_strings},
    {"ctype", compare_ctype},
    {"strtol", compare_strtol},
    {"strtod", compare_strtod},
    {"printf", compare_printf},
    {"scanf", compare_scanf},
    {"streams", compare_streams},
    {"files", compare_files},
    {"exact-math", compare_exact_math},
    {"rounded-math", compare_rounded_math},
    {"stdlib", compare_stdlib},
    {"calendar", compare_calendar},
    {"getopt", compare_getopt},
    {"multibyte", compare_multibyte},
    {"wide", compare_wide},
    {"patterns", compare_patterns},
    {"long-double", compare_long_double},
    {"stops", check_stops},
    {NULL, NULL},
};
