// Another program of the project, with a stand-in for the library's function.
#include <stdlib.h>

int is_fuzzing(void) { return 0; }

int main(void) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  abort(); // LLVMFuzzerTestOneInput is only mentioned here, so this is no fuzz target
#endif
  return 0;
}
