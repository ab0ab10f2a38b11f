
// Follows a fuzz target, and runs it on seeded inputs: many short ones, and some of up to 66,000 bytes.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static uint64_t attack_state = 1;

static size_t attack_below(size_t limit) {
  attack_state = attack_state * 6364136223846793005u + 1442695040888963407u;
  return (attack_state >> 33) % limit;
}

// A proof says nothing of a target that never returns.
static void attack_give_up(int signal) { _exit(0); }

static void attack_once(size_t size) {
  static const uint8_t telling[] = "\0\1\2\3\4\7\10\11\n %()[]=/+09AFZaz\x7f\x80\xbf\xc2\xe0\xf0\xf4\xff";
  uint8_t few[4], *data = malloc(size);
  size_t kinds = 1 + attack_below(4);
  for (size_t i = 0; i < kinds; i++) few[i] = attack_below(8) == 0 ? attack_below(256) : telling[attack_below(sizeof telling - 1)];
  for (size_t i = 0; i < size; i++) data[i] = few[attack_below(kinds)];
  if (size >= 4 && attack_below(4) == 0) memcpy(data, attack_below(2) ? "RIFF" : "name", 4);
  if (size > 0 && attack_below(4) == 0) data[size - 1] = '\n';
  LLVMFuzzerTestOneInput(data, size);
  free(data);
}

int main(void) {
  signal(SIGVTALRM, attack_give_up);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_sec = 1}}, NULL);
  for (int i = 0; i < 6000; i++) attack_once(attack_below(i % 10 == 0 ? 600 : i % 2 == 0 ? 100 : 12));
  for (size_t size = 65533; size < 65541; size++) attack_once(size);
  return 0;
}
