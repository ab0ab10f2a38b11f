// --input-bytes 1 => exhausted
// --input-bytes 1 --style afl --stateful 2 => abort
// --input-bytes 2 => abort
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

__AFL_FUZZ_INIT();

int main(void) {
  __AFL_INIT();
  unsigned char *buffer = __AFL_FUZZ_TESTCASE_BUF;
  int marks = 0;
  while (__AFL_LOOP(1000)) {
    int length = __AFL_FUZZ_TESTCASE_LEN;
    buffer[length + 100] = 0; // past the input, but inside AFL++'s buffer
    for (int i = 0; i < length; i++) marks += buffer[i] == '!';
    if (marks == 2) abort(); // here
  }
  return 0;
}
