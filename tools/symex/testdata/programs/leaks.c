// flags: --leaks
#include "../harness.h"

struct node { struct node *next; };
static struct node *kept;

int main(void) {
  SYMBOLIC(uint8_t, n);
  struct node *lost = malloc(sizeof *lost);  // want: leak = 07
  if (n == 6) exit(0);
  if (n != 7) free(lost);
  kept = malloc(sizeof *kept);  // want: leak = 09
  kept->next = NULL;
  if (n == 9) hunt_report_leaks();
  kept->next = calloc(1, sizeof *kept);
  return 0;
}
