// The edit distance of two words by dynamic programming, which must be symmetric. No defect.
#include "sym.h"
enum { LETTERS = 3 };
static int least(int a, int b) { return a < b ? a : b; }
static int distance(const char *a, const char *b) {
  int cost[LETTERS + 1][LETTERS + 1];
  for (int i = 0; i <= LETTERS; i++) cost[i][0] = cost[0][i] = i;
  for (int i = 1; i <= LETTERS; i++)
    for (int j = 1; j <= LETTERS; j++)
      cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
  return cost[LETTERS][LETTERS];
}
int main(void) {
  char words[2][LETTERS];
  klee_make_symbolic(words, sizeof words, "words");
  if (distance(words[0], words[1]) != distance(words[1], words[0])) abort();
  return 0;
}
